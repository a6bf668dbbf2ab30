"""info, classify, compare and render give the promised fields, and the Python API's values."""

import csv
import io
from dataclasses import replace
from itertools import combinations, product
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import workbench
from workbench.cli import compare
from workbench.match import default_cascade
from workbench.prints import CLASSES


def analysed(path):
    return workbench.analyse(workbench.load(path)[0])


def test_info(rows, here):
    (row,) = rows("info", "./w1.png")
    expected = {"file": "./w1.png", "index": 0, "width": 512, "height": 512, "ppi": 500, "ppi_source": "file"}
    assert row.items() >= expected.items()
    assert row["minutiae"] == len(analysed("w1.png").minutiae) > 20
    assert 0.3 < row["quality"] <= 1
    assert rows("info", "w1.png", "--ppi", "600")[0].items() >= {"ppi": 600, "ppi_source": "user"}.items()


def test_classify(rows, here):
    found = rows("classify", ".")
    assert [(row["file"], row["class"]) for row in found] == [
        ("./l1.png", "L"),
        ("./w1.png", "W"),
        ("./w2.png", "W"),
    ]
    result = workbench.classify(analysed("l1.png"))
    assert (found[0]["posterior"], found[0]["likelihoods"]) == (result.posterior, result.likelihoods)
    assert found[0]["backoff"][0] == "L"
    assert all(tuple(values) == CLASSES for values in found[0]["likelihoods"].values())


def test_priors_and_switches_move_the_posterior_and_not_the_likelihoods(rows, here):
    options = [], ["--use", "pnn"], ["--use", "pnn", "--priors", "uniform"]
    usual, natural, uniform = (rows("classify", "l1.png", *more)[0] for more in options)
    assert usual["likelihoods"] == natural["likelihoods"] == uniform["likelihoods"]
    assert usual["posterior"] != natural["posterior"]
    assert uniform["posterior"]["T"] > natural["posterior"]["T"]


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_compare_gives_every_pair_as_python_does(rows, here, preset):
    files = ["w1.png", "l1.png", "w2.png"]
    found = rows("compare", *files, "--preset", preset)
    assert [(row["a"], row["b"]) for row in found] == list(combinations(files, 2))
    for row in found:
        result = workbench.compare(analysed(row["a"]), analysed(row["b"]), preset=preset)
        fields = {name: getattr(result, name) for name in ("ms", "mo", "score", "stage", "decision", "fmr")}
        assert {name: row[name] for name in fields} == pytest.approx(fields)
    assert found[1]["score"] > max(found[0]["score"], found[2]["score"])


def test_compare_against_goes_on_past_a_bad_file(rows, here):
    error, *found = rows("compare", "w1.png", "gone.png", "--against", "w2.png", "l1.png", status=1)
    assert set(error) == {"file", "error"}
    assert [(row["a"], row["b"], row["decision"]) for row in found] == [
        ("w1.png", "w2.png", "accept"),
        ("w1.png", "l1.png", "reject"),
    ]


def test_thresholds_send_a_pair_to_stage_two(rows, here):
    (row,) = rows("compare", "w1.png", "w2.png", "--low", 0, "--high", 1, "--fusion", "sum", "--threshold", 1)
    cascade = replace(default_cascade(fusion="sum"), low=0.0, high=1.0, threshold=1.0)
    assert (row["stage"], row["decision"]) == (2, "reject")
    assert row["mo"] == pytest.approx(workbench.compare(analysed("w1.png"), analysed("w2.png"), cascade).mo)


@pytest.mark.parametrize(("words", "cause"), [("w1.png", "only one print"), (". --low .9 --high .1", "TL")])
def test_compare_refuses_what_has_no_answer(command, here, words, cause):
    status, _, err = command("compare", *words.split())
    assert status == 1 and cause in err


@given(st.integers(0, 120), st.integers(0, 120))
def test_chunks_hold_each_pair_once_and_in_order(first, second):
    def pairs(*arguments):
        return [tuple(pair) for chunk in compare._pair_chunks(*arguments) for pair in chunk.tolist()]

    assert pairs(first, None) == list(combinations(range(first), 2))
    assert pairs(first + second, first) == list(product(range(first), range(first, first + second)))


@pytest.mark.parametrize("name", ["info", "classify", "compare"])
def test_table_and_sheet_have_a_line_a_row_whatever_the_jobs(command, here, name):
    status, table, _ = command(name, ".", "--jobs", 1)
    assert (status, len(table.splitlines())) == (0, 4)
    assert command(name, ".", "--jobs", 3)[1] == table
    sheet = list(csv.DictReader(io.StringIO(command(name, ".", "--csv")[1])))
    assert [row["error"] for row in sheet] == ["", "", ""]
    assert "./l1.png" in sheet[0].values()


def test_render_png(command, here):
    layers = "skeleton,fiducials,turning-points,triangles"
    assert command("render", "w1.png", "--out", "all.PNG", "--layers", layers, "--scale", 2)[0] == 0
    assert command("render", "w1.png", "--out", "none.png", "--layers", "none")[0] == 0
    assert np.array_equal(Image.open("none.png").convert("L"), Image.open("w1.png"))
    assert command("render", "w1.png", "--out", "pale.png", "--layers", "none", "--fade", 0.5)[0] == 0
    assert np.asarray(Image.open("pale.png")).min() >= 127
    picture = np.asarray(Image.open("all.PNG"))
    assert picture.shape == (1024, 1024, 3)
    assert (np.ptp(picture, axis=2) > 50).mean() > 0.1


def test_render_svg(command, here):
    assert command("render", "w1.png", "--out", "w.svg", "--layers", "skeleton,triangles")[0] == 0
    assert [part.tag.partition("}")[2] for part in ElementTree.parse("w.svg").getroot()] == [
        "image",
        "image",
        "path",
    ]
