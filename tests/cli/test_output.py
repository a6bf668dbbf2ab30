import csv
import io
import json

import pytest

from workbench.cli.output import write_rows

ROWS = [
    {"file": "a.png", "shares": {"L": 0.25}, "set": ["L", "W"], "shift": -1.5},
    {"file": "b.png", "error": "The file is empty."},
    {"file": "longer.png", "shares": {"L": None}, "set": [], "shift": 2},
]
COLUMNS = ["file", "shares.L", "set", "shift"]


def test_json_holds_each_row_whole(capsys):
    assert write_rows(ROWS, "json", COLUMNS) == 1
    assert list(map(json.loads, capsys.readouterr().out.splitlines())) == ROWS
    assert write_rows(ROWS[:1], "json", COLUMNS) == 0


def test_a_sheet_is_flat_and_keeps_negative_numbers(capsys):
    assert write_rows(ROWS, "csv", COLUMNS) == 1
    assert capsys.readouterr().out.splitlines() == [
        "file,shares.L,set,shift,error",
        "a.png,0.25,L; W,-1.5,",
        "b.png,,,,The file is empty.",
        "longer.png,,,2,",
    ]


def test_a_table_is_aligned_around_its_errors(capsys):
    assert write_rows(ROWS, "table", COLUMNS) == 1
    assert capsys.readouterr().out.splitlines() == [
        "file        shares.L  set   shift",
        "a.png       0.25      L; W  -1.5",
        "b.png: error: The file is empty.",
        "longer.png  -               2",
    ]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\r=1"])
def test_a_name_never_becomes_a_formula(capsys, name):
    write_rows([{"file": name}], "csv", ["file"])
    assert list(csv.reader(io.StringIO(capsys.readouterr().out, newline="")))[1] == [f"'{name}", ""]


@pytest.mark.parametrize("name", ['<b>"x", y</b>', "two\nlines", "指纹 é"])
def test_other_names_come_back_from_a_sheet_as_they_are(capsys, name):
    write_rows([{"file": name}], "csv", ["file"])
    assert list(csv.reader(io.StringIO(capsys.readouterr().out)))[1] == [name, ""]


def test_a_name_cannot_steer_the_terminal(capsys):
    write_rows([{"file": "a\x1b[2J\nb"}], "table", ["file"])
    assert capsys.readouterr().out.splitlines()[1:] == ["a\\x1b[2J\\nb"]
