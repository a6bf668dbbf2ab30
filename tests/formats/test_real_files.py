"""The public sample files in ../shared/formats give the results that their sources list."""

from dataclasses import replace

import numpy as np
import pytest

import workbench
from workbench.errors import FormatError
from workbench.formats import fingers, load, read
from workbench.formats.positions import codes_of
from workbench.formats.reading import minutiae_for


@pytest.fixture
def folder(shared):
    return shared / "formats"


@pytest.mark.parametrize("name", ["cmp00009", "cmp00010"])
def test_wsq_decodes_to_the_reference(folder, name):
    (found,), (reference,) = load(folder / f"wsq/{name}.wsq"), load(folder / f"wsq/{name}.decoded.png")
    assert np.array_equal(found.pixels, reference.pixels)
    assert found.ppi is None


@pytest.mark.parametrize(
    ("name", "count", "size", "ppi"),
    [
        ("jp2/003_R02_fing-1000-lossy_nist.jp2", 1, (908, 1007), 1000),
        ("an2/type-13-tip-eji-wsq.an2", 5, (344, 370), 500),
        ("an2/type-9-13-9-14-m1.an2", 2, (800, 768), 500),
        ("an2/type9-13.an2k", 1, (191, 357), 500),
        ("an2/latent_with_minutiae.lffs", 1, (777, 1132), 1000),
        ("iso19794-4/twofingers.fir", 2, (250, 250), 500),
        ("templates/iso19794p2v2005-sample.dat", 2, (512, 512), 500),
        ("templates/ansi378v2004-sample.dat", 2, (512, 512), 500),
    ],
)
def test_sizes(folder, name, count, size, ppi):
    prints = load(folder / name)
    assert (len(prints), (prints[0].width, prints[0].height), prints[0].ppi) == (count, size, ppi)


@pytest.mark.parametrize(
    ("name", "positions", "counts"),
    [
        ("type-4-tpcard.an2", [*range(1, 11), 14, 12, 11, 13], [1] * 10 + [4, 1, 1, 4]),
        ("type-4-slaps.an2", [14, 12, 11, 13], [4, 1, 1, 4]),
        ("type-14-amp-nqm-utf8.an2", [15, 13, 14], [2, 4, 3]),  # one finger is missing
    ],
)
def test_positions_and_fingers(folder, name, positions, counts):
    prints = load(folder / "an2" / name)
    assert [codes_of(each.label)[0] for each in prints] == positions
    assert [len(fingers(replace(each, label=""))) for each in prints] == counts
    assert {each.ppi for each in prints} == {500}


def test_a_slaps_fingers_match_their_own_impressions(folder):
    cut = [workbench.analyse(finger) for finger in fingers(load(folder / "mated/a011_13.wsq")[0])]
    plain = [workbench.analyse(load(folder / f"mated/a011p_0{number}.wsq")[0]) for number in range(2, 6)]
    assert [np.argmax([workbench.compare(a, b).score for b in plain]) for a in cut] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("an2/type-9-13-9-14-m1.an2", [48, 48]),
        ("an2/type-9-14-std.an2", [48]),
        ("an2/nist_jp2.an2", [48, 48]),
        ("an2/type9-13.an2k", [28]),
        ("an2/type9-efs.an2k", [60, 35, 68, 37, 54, 48, 53, 59]),
        ("an2/latent_with_minutiae.lffs", [10]),
        ("templates/a001_04p.ist", [68]),
        ("templates/b001_04p.ist", [50]),
        ("templates/iso19794p2v2005-sample.dat", [27, 22]),
        ("templates/iso19794p2v2011-sample.dat", [27, 22]),
        ("templates/ansi378v2004-sample.dat", [27, 22]),
        ("xyt/101_1.xyt", [20]),
    ],
)
def test_minutiae_counts(folder, name, counts):
    assert [len(each.minutiae) for each in load(folder / name)] == counts


@pytest.mark.parametrize(
    ("image", "index", "template"),
    [
        ("an2/type-9-13-9-14-m1.an2", 1, None),
        ("an2/type-9-14-std.an2", 0, None),
        ("an2/type9-13.an2k", 0, None),
        ("an2/latent_with_minutiae.lffs", 0, None),
        ("templates/a001_04p.pgm", 0, "templates/a001_04p.ist"),
        ("mated/a011p_02.wsq", 0, "mated/a011p_02.xyt"),
    ],
)
def test_imported_minutiae_lie_where_the_extractor_finds_them(folder, image, index, template):
    found = load(folder / image)[index]
    given = minutiae_for(found, folder / template) if template else found.minutiae
    own = workbench.analyse(replace(found, minutiae=None)).minutiae
    apart = np.linalg.norm(given.xy[:, None] - own.xy, axis=2)
    near = apart.min(axis=1) < 12 * (found.ppi or 500) / 500
    assert near.mean() >= 0.3
    assert np.median(np.cos(given.angle - own.angle[apart.argmin(axis=1)])[near]) > 0.95


def test_two_templates_of_one_finger_match_by_stage_1(folder):
    a, b = (workbench.analyse(load(folder / f"templates/{name}001_04p.ist")[0]) for name in "ab")
    comparison = workbench.compare(a, b)
    assert (comparison.decision, comparison.stage) == ("accept", 1)


def test_the_latent_prefers_its_mate_to_other_rolled_prints(folder, shared):
    latent, mate = map(workbench.analyse, load(folder / "an2/type-9-13-9-14-m1.an2"))
    others = [workbench.analyse(load(file)[0]) for file in sorted((shared / "data/sd4").glob("*.wsq"))[:10]]
    assert workbench.compare(latent, mate).score > max(workbench.compare(latent, x).score for x in others)


def test_text_and_unhandled_records_are_listed(folder):
    contents = read(folder / "an2/type-14-amp-nqm-utf8.an2")
    assert contents.text["2.003"].endswith("華裔")
    assert contents.skipped == ["a type-2 record (descriptive text)"]
    with pytest.raises(FormatError, match=r"holds no print.*signature"):
        load(folder / "an2/type-8-sig-fax.an2")
