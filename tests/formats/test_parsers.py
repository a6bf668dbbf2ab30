"""Round trips, damage, fuzzing and limits, for every format."""

import io
import random
import struct
import subprocess
import sys
import zlib
from contextlib import suppress
from dataclasses import replace

import nistitl
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from workbench import Print, analyse, load
from workbench.errors import FormatError, LimitError
from workbench.formats import load_bytes, read_bytes, xyt
from workbench.formats.writing import FORMATS, encode
from workbench.prints import Minutiae, SingularPoint
from workbench.synthesis.samples import sample_path

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:PIL")

PIXELS = load(sample_path("W", 1))[0].pixels[150:281, 150:291]
MARKED = Print(PIXELS, 500, minutiae=Minutiae.of([(9, 20), (70, 80), (100, 5)], [0.3, 2, 5], [1, 2, 0], 0.5))


def iso_image(edition, data):
    height, width = PIXELS.shape
    if edition == 2005:
        finger = struct.pack(">IB3xBHHx", 14 + len(data), 2, 1, width, height) + data
        length = (32 + len(finger)).to_bytes(6)
        return b"FIR\x00010\0" + length + struct.pack(">4xBB4HBB2x", 1, 2, *[197] * 4, 8, 0) + finger
    body = bytes(15) + struct.pack(">BxB4H2xBHHI", 2, 1, *[500] * 4, 1, width, height, len(data)) + data
    return b"FIR\x00020\0" + struct.pack(">IHBBI", 20 + len(body), 1, 0, 1, 4 + len(body)) + body


def transaction(*records):
    message = nistitl.Message()
    for kind, fields in records:
        record = nistitl.AsciiRecord(kind)
        for number, value in fields.items():
            setattr(record, f"_{number}", value)
        message += record
    return message.NIST


def example(name):
    if name == "wsq":
        pytest.importorskip("_wsq")
    if name == "type 9":
        standard = {2: 1, 12: [["1", "01200340090", "0", "A"], ["2", "02200140190", "0", "B"]]}
        return transaction((9, standard), (9, {2: 2, 137: [[1, 5, 6, 7, 1, 50], [2, 50, 60, 70, 2, 0]]}))
    return iso_image(name, PIXELS.tobytes()) if isinstance(name, int) else encode([MARKED], name)


EXAMPLES = [*FORMATS, 2005, 2011, "type 9"]
minutia = st.tuples(st.floats(0, 140), st.floats(0, 130), st.floats(0, 6.28), st.integers(0, 2))


@pytest.mark.parametrize(("format", "degrees"), [("iso", 0.71), ("ansi", 1.01), ("efs", 0.51), ("xyt", 0.51)])
@given(rows=st.lists(minutia, min_size=1, max_size=7), ppi=st.sampled_from([500, 1000]))
def test_minutiae_return_within_the_formats_rounding(format, degrees, rows, ppi):
    x, y, angle, kind = np.array(rows).T
    written = Minutiae.of(np.column_stack([x, y]), angle, kind)
    data = encode([replace(MARKED, minutiae=written, ppi=ppi)], format)
    if format == "xyt":
        found = xyt.minutiae_of(data, len(PIXELS))
    else:
        (whole,) = load_bytes(data)
        found = whole.minutiae
        assert (whole.ppi, found.kind.tolist()) == (ppi, written.kind.tolist())
    assert found.xy == pytest.approx(written.xy, abs=0.501)
    assert np.degrees(np.abs(np.angle(np.exp(1j * (found.angle - written.angle))))).max() < degrees


def test_efs_is_read_by_another_library():
    data = encode(
        [MARKED], "efs", [[SingularPoint("core", 50, 100, np.pi / 2), SingularPoint("delta", 25, 75)]]
    )
    message = nistitl.Message()
    message.parse(data)
    assert (message[2]._320, message[2]._321) == ([["254", "508", "270"]], [["127", "381"]])
    assert message[2]._331[0] == ["46", "102", "343", "E"]
    assert PIXELS.tobytes() == message[3].DATA


@pytest.mark.parametrize("edition", [2005, 2011])
@pytest.mark.parametrize("compressed", [False, True])
def test_iso_images_are_read_whatever_compression_they_declare(edition, compressed):
    (found,) = load_bytes(iso_image(edition, example("png") if compressed else PIXELS.tobytes()))
    assert np.array_equal(found.pixels, PIXELS)
    assert (found.ppi, found.label) == (500, "right index, rolled")


def test_unhandled_records_and_text_like_a_tag_are_not_fatal():
    image = {2: 1, 4: "ref 14.999:x", 6: 141, 7: 131, 13: 3}
    data = transaction(
        (10, {2: 0, 999: b"\x1d\x1c face"}), (14, image | {999: PIXELS.tobytes()}), (14, image)
    )
    contents = read_bytes(data + b"\r\n")
    assert np.array_equal(contents.prints[0].pixels, PIXELS)
    assert contents.skipped == ["a type-10 record (photograph)", "a type-14 record (no image)"]


@pytest.mark.parametrize("shape", [(128, 128), (131, 141), (255, 130), (203, 217)])
def test_wsq_pixels_equal_those_of_nists_decoder(shape):
    reference = pytest.importorskip("_wsq")
    data = encode(
        [Print(load(sample_path("W", 1))[0].pixels[100:, 100:][: shape[0], : shape[1]], 1000)], "wsq"
    )
    (found,) = load_bytes(data)
    assert (found.pixels.shape, found.ppi) == (shape, 1000)
    assert found.pixels.tobytes() == reference.decompress(data)[0]


def test_both_xyt_conventions_are_told_apart():
    whole = load(sample_path("L", 1))[0]
    found = analyse(whole).minutiae
    halves = np.rint(-np.degrees(found.angle) / 2) % 180
    m1 = "".join(f"{x:.0f} {y:.0f} {angle:.0f}\n" for (x, y), angle in zip(found.xy, halves, strict=True))
    upper = found.select(np.sin(found.angle) > 0.02)  # all below 180 degrees in the usual convention too
    for data, truth in ((m1.encode(), found), (encode([replace(whole, minutiae=upper)], "xyt"), upper)):
        read = xyt.minutiae_of(data, whole.height)
        assert read.xy == pytest.approx(truth.xy, abs=0.501)
        assert np.cos(read.angle - truth.angle).min() > 0.999


def test_xyt_as_editors_save_it():
    clean = load_bytes(b"10 20 30 40\n50 60 70 80\n", "a.xyt")[0].minutiae
    saved = load_bytes(b"\xef\xbb\xbf# two\r\n 10\t20  30 40 \r\n\r\n50,60,70,80", "a.XYT")[0].minutiae
    assert (saved.xy.tolist(), saved.angle.tolist()) == (clean.xy.tolist(), clean.angle.tolist())
    with pytest.raises(FormatError, match=r"Line 2 .* '50 60 700'"):
        load_bytes(b"10 20 30\n50 60 700\n", "a.xyt")


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name != "xyt"])
def test_a_file_cut_short_is_refused(name, capfd):
    data = example(name)
    for length in (0, 1, 4, 9, 20, len(data) // 3, len(data) // 2, len(data) * 9 // 10):
        with pytest.raises(FormatError):
            load_bytes(data[:length])
    assert capfd.readouterr().err == ""


def test_a_tiff_cut_short_never_loses_pages_silently():
    data = encode([Print(PIXELS[:8, :8], 500)] * 3, "tiff")
    for length in range(8, len(data), 5):
        with suppress(FormatError):
            assert len(load_bytes(data[:length])) == 3


def mutated(data, chance):
    """With a few bytes changed, added or dropped, mostly in the headers."""
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 6])):
        place = chance.randrange(min(len(data), chance.choice([64, 900, len(data)])))
        new = chance.choice([b"\0", b"\xff", b"9", b"-", b"\x1d", b"\x1e", b"\x1f", chance.randbytes(1)])
        data[place : place + chance.choice([1, 1, 1, 1, 0, 2])] = new
    return bytes(data)


@pytest.mark.parametrize("name", EXAMPLES)
def test_fuzzed_files_load_or_are_refused(name):
    data, chance = example(name), random.Random(0)
    loaded = 0
    for _ in range(100):
        with suppress(FormatError, LimitError):
            loaded += len(load_bytes(mutated(data, chance), "a.xyt" * (name == "xyt"))) > 0
    assert loaded < 100
    assert loaded or name == "png"  # whose checksums catch nearly every change


def oversized():
    header = b"IHDR" + struct.pack(">IIB4x", 60_000, 60_000, 8)
    png = example("png")
    wsq_frame = (wsq := example("wsq")).index(b"\xff\xa2\0\x11") + 6
    pages = io.BytesIO()
    page = Image.new("L", (1, 1))
    page.save(pages, "TIFF", save_all=True, append_images=[page] * 1000)
    return {
        "wide.png": png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:],
        "wide.wsq": wsq[:wsq_frame] + b"\xf0\0\xf0\0" + wsq[wsq_frame + 4 :],
        "wide.pgm": b"P5 99999 99999 255 ",
        "pages.tif": pages.getvalue(),
        "many.xyt": b"1 2 3 4\n" * 2001,
        "many.an2": transaction((9, {331: [[1, 2, 3, "E"]] * 2001})),
        "far.an2": transaction((9, {331: [[10**8, 10**8, 3, "E"]]})),
        "records.an2": transaction(*[(2, {})] * 1001),
    }


CAPPED = """
import resource, sys
from workbench import load
from workbench.errors import LimitError
import workbench.formats.wsq
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (200 << 20),) * 2)
for path in sys.argv[1:]:
    try:
        load(path)
    except LimitError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_files_past_a_limit_are_refused_within_a_memory_cap(tmp_path):
    for name, data in oversized().items():
        (tmp_path / name).write_bytes(data)
    with (tmp_path / "huge.png").open("wb") as sparse:
        sparse.truncate(2 << 30)
    files = list(tmp_path.iterdir())
    done = subprocess.run([sys.executable, "-c", CAPPED, *files], capture_output=True, text=True, timeout=120)
    assert done.stderr == ""
    assert ["limit" in line for line in done.stdout.splitlines()] == [True] * len(files)
