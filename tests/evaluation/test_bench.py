import json

import pytest

from workbench.evaluation.bench import SECTIONS, peer
from workbench.evaluation.bench.figures import Figure
from workbench.synthesis.samples import FOLDER


@pytest.mark.parametrize(
    ("value", "higher_is_better", "verdict"),
    [
        (1, False, "target"),
        (3, False, "floor"),
        (5, False, "missed"),
        (1, True, "missed"),
        (4, True, "target"),
    ],
)
def test_a_figure_meets_the_best_goal_that_it_reaches(value, higher_is_better, verdict):
    floor, target = (2, 4) if higher_is_better else (4, 2)
    assert Figure("x", value, "", floor, target, higher_is_better).verdict == verdict


@pytest.mark.parametrize("section", SECTIONS)
def test_every_section_runs(command, section):
    status, out, err = command("bench", "--quick", "--sections", section, "--json")
    assert (status, err) == (0, ""), out
    rows = list(map(json.loads, out.splitlines()))
    assert any(row["value"] for row in rows)
    assert all(row["value"] is not None or row["note"] for row in rows)


def test_without_the_peer_our_own_times_still_show(command, monkeypatch):
    monkeypatch.setattr(peer, "AVAILABLE", False)
    status, out, _ = command("bench", "--quick", "--sections", "core", "--plain", FOLDER, "--rolled", FOLDER)
    assert status == 0
    assert out.count(peer.MISSING) == 4 and "mean of 2 prints" in out
