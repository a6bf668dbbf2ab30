"""Seeded random actions on the real widgets. For a long run: WORKBENCH_ACTIONS=5000 pytest -s THIS_FILE."""

import gc
import os
import random
from collections import Counter
from pathlib import Path
from weakref import ref

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox

import workbench
from workbench.classify import classify
from workbench.layers import skeleton
from workbench.synthesis.samples import sample_paths
from workbench.ui.inspect.verdict import headline

ACTIONS = int(os.environ.get("WORKBENCH_ACTIONS", "150"))
SEED = int(os.environ.get("WORKBENCH_SEED", "1"))
LEFT = Qt.MouseButton.LeftButton
VIEW_KEYS = [
    "+",
    "-",
    "F",
    "0",
    ".",
    ",",
    "Ctrl+]",
    "Ctrl+M",
    "Ctrl+I",
    "Ctrl+B",
    "Ctrl+L",
    "Alt+1",
    "Alt+2",
    "Alt+3",
]
EDIT_KEYS = ["Del", "T", "[", "1", "3", "Left", "Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z"]


class Monkey:
    """Every `do_` method is one kind of action."""

    def __init__(self, window, files):
        self.window, self.session, self.files = window, window.session, files
        self.inspect, self.compare = window.workspace("inspect"), window.workspace("compare")
        self.random = random.Random(SEED)
        self.pick = self.random.choice
        self.checked = Counter()

    def act(self):
        getattr(self, self.pick([name for name in dir(self) if name.startswith("do_")]))()
        if self.window.failures.box:
            self.window.failures.box.hide()
        QTest.qWait(self.pick([0, 0, 0, 5, 30]))

    def press(self, *keys):
        self.window.activateWindow()
        QTest.keySequence(self.window.active_canvas() or self.window, QKeySequence(self.pick(keys)))

    def do_open(self):
        self.window.open_paths(self.random.sample(self.files, self.pick([1, 3])))

    def do_close(self):
        self.press(*["Ctrl+W"] * 9, "Ctrl+Shift+W")

    def do_switch_print(self):
        QTest.mouseClick(self.window.prints.viewport(), LEFT, pos=QPoint(90, self.random.randrange(500)))

    def do_switch_workspace(self):
        self.press(*["Ctrl+1", "Ctrl+2"] * 4, "Ctrl+3", "Ctrl+4", "Ctrl+Shift+A", "Ctrl+Shift+X", "PgDown")

    def do_view(self):
        self.press(*VIEW_KEYS)

    def do_drag(self):
        self.press(*"VEEBBCDRMKPU", "Esc")
        if canvas := self.window.active_canvas():
            start, end = (
                QPoint(self.random.randrange(canvas.width()), self.random.randrange(canvas.height()))
                for _ in "ab"
            )
            QTest.mousePress(canvas, LEFT, pos=start)
            QTest.mouseMove(canvas, end)
            QTest.mouseRelease(canvas, LEFT, pos=end)

    def do_edit_or_undo(self):
        self.press(*EDIT_KEYS)

    def do_cancel_or_resume(self):
        self.press("Ctrl+.", "Ctrl+.", "F5", "Ctrl+F5")

    def do_click(self):
        grid, compare = self.inspect.verdict.grid, self.compare
        groups = (self.inspect.layers.switches, grid.rows, grid.switches, compare.result.switches)
        self.pick(list(self.pick(groups).values())).click()

    def do_slide(self):
        self.inspect.verdict.slider.setValue(self.random.randrange(100))
        axis = self.pick([self.compare.cascade.first, self.compare.cascade.second])
        self.pick(list(axis.lines.values())).setValue(self.random.random())

    def do_choose(self):
        cascade = self.compare.cascade
        boxes = [
            cascade.preset,
            cascade.fusion,
            self.inspect.features.kind,
            *self.inspect.verdict.choices.values(),
        ]
        QTest.keyClick(self.pick(boxes), self.pick([Qt.Key.Key_Up, Qt.Key.Key_Down]))

    def do_panel(self):
        panels, form = self.inspect.panels, self.inspect.parameters
        panels.setCurrentIndex(self.random.randrange(panels.count()))
        editors = [*form.ridges.editors.values(), *form.classify.editors.values()]
        if form.isVisible() and self.random.random() < 0.7:
            keys = [Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, Qt.Key.Key_Space]
            QTest.keyClick(self.pick(editors), self.pick(keys))
        elif form.isVisible():
            form.reset.click()


def assert_on_the_right_prints(monkey):
    session, measured = monkey.session, monkey.compare.measured
    assert monkey.inspect.canvas.entry is session.current
    assert tuple(canvas.entry for canvas in monkey.compare.canvases) == session.pair
    if monkey.compare.comparison:
        assert measured.analyses == tuple(entry.analysis for entry in session.pair)
    for entry in session.entries:
        assert entry.analysis is None or entry.analysis.print.path == entry.path


def assert_up_to_date(monkey):
    """What the window shows is what a fresh computation gives."""
    session, entry, options = monkey.session, monkey.session.current, monkey.session.options
    if entry and not entry.error:
        monkey.checked.update(["verdicts"] + ["edited prints"] * (entry.minutiae is not None))
        assert entry.analysis.parameters == options.ridges
        fresh = classify(entry.analysis, options.classify, session.decision)
        assert monkey.inspect.verdict.title.text() == headline(fresh)[0]
        assert monkey.inspect.verdict.grid.posterior.verdict.posterior == fresh.posterior
        for shown in monkey.inspect.canvas.shapes("skeleton"):
            assert np.array_equal(shown.rgba, skeleton.LAYER.draw(entry.analysis, None)[0].rgba)
    if monkey.compare.comparison:
        monkey.checked["comparisons"] += 1
        fresh = workbench.compare(*(each.analysis for each in session.pair), session.cascade)
        assert (monkey.compare.comparison.score, monkey.compare.comparison.decision) == (
            fresh.score,
            fresh.decision,
        )


def footprint(window, qapp):
    """Qt objects, and resident megabytes where the system tells."""
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    memory = Path("/proc/self/statm")
    pages = int(memory.read_text().split()[1]) if memory.exists() else 0
    return len(window.findChildren(QObject)), pages * 4096 // 1_000_000


def test_random_actions_leave_no_stale_result_and_no_growth(window, settle, qapp, tmp_path, monkeypatch):
    (tmp_path / "empty.wsq").touch()
    (tmp_path / "blank.pgm").write_bytes(b"P5 200 200 255\n" + bytes(200 * 200))
    monkey = Monkey(
        window, [*sample_paths(), *(tmp_path / name for name in ("empty.wsq", "blank.pgm", "gone.png"))]
    )
    monkeypatch.setattr(QMessageBox, "exec", lambda box: monkey.pick(box.buttons()).click())
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: ("", ""))
    monkeypatch.setattr(QInputDialog, "getDouble", lambda *_: (10.0, True))
    window.open_paths(sample_paths()[:1])
    monkey.inspect.panels.setCurrentWidget(monkey.inspect.features)
    monkey.inspect.features.show_kind(
        "vertical-fiducials"
    )  # its plot is built on first use, which is no leak
    settle()
    footprints, analyses = [], []
    window.session.entry_changed.connect(
        lambda entry: entry.analysis and analyses.append(ref(entry.analysis))
    )
    for count in range(1, ACTIONS + 1):
        monkey.act()
        assert_on_the_right_prints(monkey)
        if count % 10 == 0:
            window.session.select(window.session.current)  # ends a cancel
            settle()
            assert_up_to_date(monkey)
        if count % max(50, ACTIONS // 10) == 0:
            window.session.close_guards, guards = [], window.session.close_guards
            window.session.close(window.session.entries)
            window.session.close_guards = guards
            for index in reversed(range(window.tabs.count())):  # a hidden workspace catches up when shown
                window.tabs.setCurrentIndex(index)
            settle()
            footprints.append(footprint(window, qapp))
            assert not [each for each in analyses if each() is not None], "a closed print stays in memory"
    print(f"Checked {dict(monkey.checked)}. Qt objects and MB with no print open: {footprints}")
    assert monkey.checked["verdicts"] and monkey.checked["comparisons"]
    (objects, megabytes), (last_objects, last_megabytes) = footprints[len(footprints) // 3], footprints[-1]
    if ACTIONS >= 2000:  # a shorter run is still building panels and filling caches
        assert last_objects <= objects + 20
        assert last_megabytes <= megabytes + 40
