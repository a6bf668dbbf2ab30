import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.errors import WorkbenchError
from workbench.evaluation.datasets import read_dataset, read_datasets
from workbench.evaluation.metrics import finger_numbers
from workbench.evaluation.sheets import class_letter


def folder_of(root, *names, sheet=None):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    if sheet is not None:
        (root / "Labels.CSV").write_bytes(sheet if isinstance(sheet, bytes) else sheet.encode())
    return root


@pytest.mark.parametrize(
    "sheet",
    [
        "file,class,alt_class,ppi,fold\na.png,L,T,5.00E+02,1\né b.png,W,,569.5,2\nTotal,,,1069.5,3",
        "\ufeffFile;Class;Alt class;PPI;Fold\r\n\r\n"
        "a.png;left loop;Tented Arch;500;1\r\n;;;;\r\né b.png;w;;569,5;2",
        "sep=;\nMy prints\n\n"
        "class;file;ppi;alt-class;fold;\nl;A.PNG;500.0;t;1.0;\nWhorl;e\u0301 b;569.5;N/A;2;\n",
        "file\tclass\talt_class\tdpi\tfold\tnote\r"
        '" a.png "\tL \tT\t500 dpi\t1\t"x\ty"\r.\\é b.png\tW\t-\t569.5\t2\r',
    ],
)
def test_sheets_as_people_save_them(tmp_path, sheet):
    entries = read_dataset(folder_of(tmp_path, "a.png", "é b.png", "unlisted.png", sheet=sheet)).entries
    assert [(e.path.name, e.label, e.alt_label, e.ppi, e.fold) for e in entries] == [
        ("a.png", "L", "T", 500, 1),
        ("é b.png", "W", "", 569.5, 2),
    ]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("", "needs a row of headings"),
        ("file,class\n", "lists no prints"),
        ("file,class\na.png,loop\n", "line 2: 'loop' is not a class"),
        ("file,class\n\na.png,ulnar loop\n", "line 3: 'ulnar loop' is not a class"),
        ("file,class\na.png,L\na.png,R\n", "listed twice"),
        ("file,class\n,L\n", "not named"),
        ("file,class\na,L\n", "could be"),
        ("file,class,label\na.png,L,R\n", "two columns"),
        ("file,class\na.png,L,R\n", "more cells than headings"),
        ('file,class\n"a.png,L\nb.png,R\n', "not a CSV sheet"),
        ("file;class;ppi\na.png;L;1.000\n", "plain number"),
        ("file,class,ppi\na.png,L,5\n", "ppi must be"),
        ("file,class,fold\na.png,L,1.5\n", "whole number"),
        ("file,class\né.png,L\n".encode("cp1252"), "UTF-8"),
        ("file,class\na.png,L\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_an_ambiguous_sheet_names_the_cause(tmp_path, sheet, cause):
    with pytest.raises(WorkbenchError, match=cause):
        read_dataset(folder_of(tmp_path, "a.png", "a.tif", sheet=sheet))


@given(st.lists(st.sampled_from([*',;\t"\n\r\0/\\. ', "a.png", "L", "500", "..", "é", "-1", "9" * 400])))
def test_any_sheet_gives_entries_or_a_message(tmp_path_factory, pieces):
    folder = folder_of(
        tmp_path_factory.mktemp("set"), "a.png", sheet="file,class,ppi,fold\n" + "".join(pieces)
    )
    try:
        assert read_dataset(folder).entries
    except WorkbenchError as error:
        assert "Labels.CSV" in str(error)


def test_class_names():
    names = ["Arches", "tented_arch", "Left loops", "RIGHT-LOOP", "whorls", "scar", "loops", "ws"]
    assert [class_letter(name) for name in names] == ["A", "T", "L", "R", "W", "S", None, None]


def test_folders_named_by_class_among_clutter(tmp_path):
    folder_of(tmp_path, "Left loop/a.PNG", "W/more/b.tif", "W/Thumbs.db", "W/._b.tif", "notes.txt", "c.png")
    [dataset] = read_datasets(tmp_path)
    assert {e.path.name: e.label for e in dataset.entries} == {"a.PNG": "L", "b.tif": "W", "c.png": ""}


def test_sd4_notes_and_names(tmp_path):
    folder_of(tmp_path, "figs_0/f0005_03.png", "figs_0/s0005_03.png", "figs_1/f0300_01.png")
    for name in ("f0005_03", "s0005_03"):
        (tmp_path / f"figs_0/{name}.txt").write_text(
            f"Gender: M\nClass: T\nHistory: {name}.pct TA a0591.pct\n"
        )
    [dataset] = read_datasets(tmp_path)
    first, second, other = dataset.entries
    assert (first.label, first.alt_label, first.card) == ("T", "A", "sd4-059")
    assert first.identity == second.identity != other.identity
    assert first.fold == second.fold


def test_each_fvc_folder_is_its_own_set(tmp_path):
    folder_of(
        tmp_path, *(f"{db}/{f}_{i}.tif" for db in ("DB1", "DB2") for f in (101, 102) for i in (1, 2, 3))
    )
    assert [(d.name, len(set(finger_numbers(d.entries)))) for d in read_datasets(tmp_path)] == [
        ("DB1", 2),
        ("DB2", 2),
    ]
    assert len(set(finger_numbers(read_dataset(tmp_path).entries))) == 4


def test_names_tell_fingers_only_within_a_class_folder(tmp_path):
    folder_of(tmp_path, "L/finger1_1.png", "L/finger1_2.png", "W/finger1_1.png", "W/img_1.png", "W/img_2.png")
    assert finger_numbers(read_dataset(tmp_path).entries).tolist() == [0, 0, 1, 2, 3]


def test_one_finger_number_of_two_people_is_two_fingers(tmp_path):
    folder_of(tmp_path, "012_3_1.wsq", "012_3_2.wsq", "013_3_1.wsq")
    assert finger_numbers(read_dataset(tmp_path).entries).tolist() == [0, 0, 1]
    folder_of(tmp_path, sheet="file,person,finger\n012_3_1.wsq,a,3\n012_3_2.wsq,b,3\n013_3_1.wsq,B,3\n")
    assert finger_numbers(read_dataset(tmp_path).entries).tolist() == [0, 1, 1]
