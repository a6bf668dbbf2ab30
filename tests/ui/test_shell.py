import shutil
from collections import Counter

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDropEvent, QTextDocumentFragment
from PySide6.QtWidgets import QFileDialog, QLabel

import workbench
from workbench.errors import WorkbenchError
from workbench.prints import Minutiae
from workbench.synthesis.samples import sample_path, sample_paths
from workbench.ui import dialogs, scheduler, theme
from workbench.ui.entry import Entry
from workbench.ui.print_list import summary


def test_start_without_paths_opens_the_samples(window, qtbot):
    window.start([])
    qtbot.waitUntil(lambda: bool(window.session.entries), timeout=60_000)
    assert [entry.name for entry in window.session.entries] == [path.name for path in sample_paths()]


def test_damaged_settings_are_reported_and_the_window_works(make_window, settle, tmp_path):
    (tmp_path / "settings").mkdir()
    (tmp_path / "settings" / "settings.json").write_text('{"version": 1, "geo')
    window = make_window()
    window.start([sample_path("W")])
    settle()
    assert "settings could not be read" in window.failures.box.text()
    assert window.session.current.verdict.top == "W"


def test_a_dropped_folder_lists_good_and_bad_files_and_copies_nothing(window, settle, tmp_path):
    shutil.copy(sample_path("W"), tmp_path / "a 指纹.PNG")
    Image.new("L", (300, 300), 255).save(tmp_path / "blank.png")
    (tmp_path / "cut.png").write_bytes(sample_path("W").read_bytes()[:900])
    (tmp_path / "notes.txt").write_text("not a print")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path)])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    drop = QDropEvent(QPointF(), actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
    window.dropEvent(drop)
    settle()
    assert drop.dropAction() == Qt.DropAction.CopyAction
    rows = {entry.name: summary(window.session, entry)[0] for entry in window.session.entries}
    assert rows == {"a 指纹.PNG": "Whorl", "blank.png": "No class", "cut.png": "Unreadable"}
    window.session.select(window.session.entries[1])
    assert "No friction ridges" in window.workspace("inspect").verdict.notes.text()


def test_every_page_of_a_file_is_listed_once(window, settle, tmp_path):
    pages = [Image.open(sample_path(pattern)) for pattern in "LW"]
    pages[0].save(tmp_path / "card.tif", save_all=True, append_images=pages[1:])
    for _ in range(2):
        window.open_paths([tmp_path / "card.tif"])
        settle()
    assert [(entry.name, entry.verdict.top) for entry in window.session.entries] == [
        ("card.tif #1", "L"),
        ("card.tif #2", "W"),
    ]
    assert window.session.entry_for(tmp_path / "card.tif", 1) is window.session.entries[1]


def test_opening_a_file_again_shows_what_it_holds_now(window, settle, tmp_path):
    scan = tmp_path / "scan.png"
    for content, expected in (
        (b"", "Unreadable"),
        (sample_path("L").read_bytes(), "Left loop"),
        (sample_path("W").read_bytes(), "Whorl"),
    ):
        scan.write_bytes(content)
        window.open_paths([scan])
        settle()
        assert summary(window.session, window.session.current)[0] == expected
    assert len(window.session.entries) == 2


def test_a_long_list_reads_only_the_rows_in_view(window, settle):
    read = set()

    def load(number):
        read.add(number)
        raise WorkbenchError("Not a print.")

    window.session.add([Entry(str(n), lambda n=n: load(n)) for n in range(5000)])
    settle()
    assert 5 < len(read) < 20
    window.prints.scrollToBottom()
    settle()
    assert 4999 in read and len(read) < 40


def test_results_leave_memory_and_return_with_their_corrections(window, open_samples, settle, monkeypatch):
    monkeypatch.setattr(scheduler, "MEMORY_BUDGET", 0)
    first, second = open_samples("L3", "W3")
    top = first.verdict.top
    window.session.set_minutiae(first, Minutiae.of([(150, 200)], [1.0]))
    window.session.select(second)
    settle()
    assert first.analysis is None and first.verdict.top == top
    window.session.select(first)
    settle()
    assert first.analysis.minutiae.xy == pytest.approx(np.array([(150, 200)]))


def test_an_image_without_ridges_shows_again_after_leaving_memory(window, open_samples, settle, monkeypatch):
    monkeypatch.setattr(scheduler, "MEMORY_BUDGET", 0)
    blank = window.session.add_print(workbench.Print(np.full((200, 200), 255, np.uint8)))
    window.session.select(*open_samples("W3"))
    settle()
    assert blank.print is None
    window.session.select(blank)
    settle()
    assert blank.print and "No friction ridges" in blank.error


def test_the_adjust_panel_opens_on_screen_and_works_by_keyboard(window, open_samples, qtbot):
    open_samples("W3")
    window.setGeometry(window.screen().availableGeometry())
    qtbot.keyClick(window, Qt.Key.Key_J, Qt.KeyboardModifier.ControlModifier)
    popup = window.workspace("inspect").controls.popup
    assert popup.isVisible() and window.screen().availableGeometry().contains(popup.geometry())
    qtbot.keyClick(popup.focusWidget(), Qt.Key.Key_PageUp)
    assert window.active_canvas().adjustments.describe() == "brightness +0.10"
    popup.close()


def test_a_late_result_never_lands_on_the_next_print(window, settle, qapp):
    first, second = window.session.add_files(str(sample_path(pattern)) for pattern in "LW")
    while first.print is None:
        qapp.processEvents()
    window.session.close([first])
    settle()
    inspect = window.workspace("inspect")
    assert first.analysis is None
    assert (inspect.canvas.entry, inspect.verdict.title.text()) == (second, "Whorl")


def test_cancel_stops_the_analysis_and_f5_resumes_it(window, settle, qtbot):
    (entry,) = window.session.add_files([str(sample_path("W"))])
    window.status.show_progress()
    qtbot.mouseClick(window.status.cancel_button, Qt.MouseButton.LeftButton)
    settle()
    assert entry.analysis is None
    assert window.workspace("inspect").verdict.title.text() == "Cancelled"
    qtbot.keyClick(window, Qt.Key.Key_F5)
    settle()
    assert entry.verdict.top == "W"


def test_the_status_bar_gives_the_cursor_and_the_source_of_the_resolution(window, open_samples, settle):
    (entry,) = open_samples("W1")
    assert window.status.resolution.text() == "500 ppi, from the file"
    window.session.set_ppi(entry, 508.0)
    settle()
    window.active_canvas().point_at((100, 200))
    assert window.status.resolution.text() == "508 ppi, set by you"
    assert window.status.position.text() == "x 100, y 200 px  (5.00, 10.00 mm)"


def test_keys_step_through_prints_and_hide_the_overlays(window, open_samples, qtbot):
    _, second = open_samples("L3", "W3")
    canvas = window.active_canvas()
    qtbot.keyClick(canvas, Qt.Key.Key_PageDown)
    assert canvas.entry is second
    for focused in (canvas, window.prints):
        qtbot.keyPress(focused, Qt.Key.Key_H)
        assert canvas.overlays_hidden
        qtbot.keyRelease(focused, Qt.Key.Key_H)
        assert not canvas.overlays_hidden


def test_all_workspaces_fit_a_laptop_keep_the_focus_and_share_no_shortcut(window, qapp):
    for index in range(window.tabs.count()):
        window.tabs.setCurrentIndex(index)
    assert [each for each in qapp.topLevelWidgets() if each.isVisible()] == [qapp.activeWindow()] == [window]
    keys = Counter(key.toString() for action in window.findChildren(QAction) for key in action.shortcuts())
    assert [key for key, count in keys.items() if count > 1] == []
    assert window.minimumSizeHint().width() <= 1366 and window.minimumSizeHint().height() <= 700


def test_layout_theme_layers_and_recent_files_are_remembered(make_window, settle):
    first = make_window()
    first.open_paths([sample_path("W")])
    first.centralWidget().setSizes([300, 1065])
    first.workspace("inspect").show_layers(["mask"])
    first.settings.set("theme", "dark")
    width = first.prints.width()
    first.close()
    second = make_window()
    assert theme.colours() is theme.DARK
    assert second.prints.width() == width
    assert second.workspace("inspect").layers.switched_on() == ["mask"]
    assert second.opener.recent == [str(sample_path("W"))]


def test_guards_keep_prints_and_the_window_open(window):
    entry = window.session.add_print(workbench.Print(np.zeros((9, 9), np.uint8)))
    window.session.close_guards.append(lambda entries: False)
    window.close_guards.append(lambda: False)
    assert not window.session.close([entry]) and window.session.entries == [entry]
    assert not window.close()


def test_a_name_that_looks_like_markup_stays_text(window, settle):
    name = '<b>"x"</b> & <img src=a>'
    window.session.add_print(workbench.load(sample_path("W", 3))[0], name)
    window.show_workspace("compare")
    window.notify(name)
    window.show_error(name)
    settle()
    holders = [each for each in window.findChildren(QLabel) if name in each.text()]
    assert len(holders) >= 3
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in holders)
    tip = window.prints.prints.index(0).data(Qt.ItemDataRole.ToolTipRole)
    assert name in QTextDocumentFragment.fromHtml(tip).toPlainText()


def test_an_unexpected_error_keeps_the_work_and_logs_no_data(window, open_samples):
    (entry,) = open_samples("W3")
    pixels = repr(entry.print.pixels)
    try:
        raise ValueError(pixels)
    except ValueError as error:
        window.failures.report(error)
    log = window.failures.log.read_text()
    assert "ValueError" in log and "test_shell.py" in log and "array(" not in log
    assert window.failures.box.isVisible() and entry.analysis


@pytest.mark.parametrize(
    ("name", "complaint"), [("print.png", "input"), ("missing/view.png", "Cannot write"), ("view", "")]
)
def test_exporting_a_view(window, settle, tmp_path, monkeypatch, name, complaint):
    original = shutil.copy(sample_path("W", 3), tmp_path / "print.png")
    window.open_paths([original])
    settle()
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), "SVG drawing (*.svg)")
    )
    dialogs.export_view(window, window.active_canvas())
    assert not window.close()
    settle()
    assert original.read_bytes() == sample_path("W", 3).read_bytes()
    if complaint:
        assert complaint in window.failures.box.text()
    else:
        assert b"<svg" in (tmp_path / "view.svg").read_bytes()
