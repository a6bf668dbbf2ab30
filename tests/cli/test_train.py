import json
import shutil

import pytest

import workbench
from workbench.classify import model_set
from workbench.errors import Cancelled
from workbench.prints import CLASSES
from workbench.synthesis.samples import sample_path


@pytest.fixture
def labelled(tmp_path):
    """Two folds of one sample a class, and a file that is no image."""
    folder, rows = tmp_path / "prints", ["file,class,card,fold", "broken.png,W,0,0"]
    folder.mkdir()
    (folder / "broken.png").write_bytes(b"not an image")
    for pattern in CLASSES:
        for fold in (0, 1):
            shutil.copy(sample_path(pattern, fold + 1), folder / f"{pattern}{fold}.png")
            rows.append(f"{pattern}{fold}.png,{pattern},{fold},{fold}")
    (folder / "labels.csv").write_text("\n".join(rows))
    return folder


@pytest.fixture
def training(monkeypatch):
    """The training package, set to take seconds."""
    for needed in ("torch", "sklearn", "onnx"):
        pytest.importorskip(needed)
    from workbench.evaluation.training import classifiers

    for module, name, value in (
        (classifiers.network, "_FEWEST_STEPS", 8),
        (classifiers.upright, "_FEWEST_STEPS", 60),
        (classifiers.pnn, "_STEPS", 5),
        (classifiers.trees, "TREES", 3),
        (classifiers.hmm, "_POOL_FRAMES", 1000),
        (classifiers.figures, "_RESAMPLES", 10),
    ):
        monkeypatch.setattr(module, name, value)
    return classifiers


def test_a_labelled_folder_becomes_a_model_set(command, training, labelled, tmp_path):
    status, out, _ = command("train", labelled, "--out", tmp_path / "set", "--seed", 3, "--json")
    *figures, skipped = map(json.loads, out.splitlines())
    assert (status, skipped["file"]) == (1, str(labelled / "broken.png"))
    trained = model_set(tmp_path / "set")
    assert trained.figures["rows"] == figures
    assert (trained.cards_seen, trained.version != model_set().version) == ({"0", "1"}, True)

    for pattern in "LRW":
        result = workbench.classify(
            workbench.analyse(workbench.load(sample_path(pattern))[0]), models=trained.folder
        )
        assert max(result.likelihoods["pnn"], key=result.likelihoods["pnn"].get) == pattern


def test_a_cancelled_run_leaves_nothing(training, labelled, tmp_path):
    def cancel(what, share):
        if what.startswith("Fitting pnn"):
            raise Cancelled

    with pytest.raises(Cancelled):
        training.train_classifiers(labelled, tmp_path / "set", progress=cancel)
    assert not list((tmp_path / "set").iterdir())


def test_a_class_in_one_fold_is_named(command, training, labelled, tmp_path):
    sheet = labelled / "labels.csv"
    sheet.write_text(sheet.read_text().replace("T1.png,T", "T1.png,A"))
    status, _, error = command("train", labelled, "--out", tmp_path / "set")
    assert (status, "lacks: tented arch." in error, (tmp_path / "set").exists()) == (1, True, False)


@pytest.mark.parametrize("part", ["flow", "matcher"])
def test_a_part_names_the_folders_that_it_lacks(command, training, labelled, tmp_path, part):
    labelled.rename(tmp_path / "sd14")
    status, _, error = command("train", tmp_path, "--part", part, "--out", tmp_path / "set")
    assert (status, "uareu" in error.split("lacks")[1], "sd14" in error.split("lacks")[1]) == (1, True, False)


def test_a_missing_folder_is_named(command, tmp_path):
    status, _, error = command("train", tmp_path / "absent")
    assert (status, "absent is not a folder" in error) == (1, True)
