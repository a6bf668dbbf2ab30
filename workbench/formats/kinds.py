"""Tell a file's format from its first bytes. Names are not trusted."""

import re
from dataclasses import dataclass
from importlib import import_module

from workbench.formats.entries import Listing

HEAD = 256
"""Bytes that `kind_of` needs."""


@dataclass(frozen=True)
class Kind:
    name: str
    signature: bytes  # a regular expression for the start of the file
    reader: str  # the module whose `listing(data)` reads it, imported on first use
    suffixes: str

    def listing(self, data: bytes) -> Listing:
        return import_module(f"workbench.formats.{self.reader}").listing(data)


KINDS = (
    Kind("WSQ", rb"\xff\xa0\xff", "wsq", ".wsq"),
    Kind("PNG", rb"\x89PNG", "images", ".png"),
    Kind("JPEG", rb"\xff\xd8\xff", "images", ".jpg .jpeg"),
    Kind("TIFF", rb"II[*+]\0|MM\0[*+]", "images", ".tif .tiff"),
    Kind("BMP", rb"BM.{12}[\x0c-\x7c]\0\0\0", "images", ".bmp"),
    Kind("JPEG 2000", rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51", "images", ".jp2 .j2k"),
    Kind("PGM", rb"P[1-6]\s+(#|\d+\s+\d)", "images", ".pgm .pbm .ppm .pnm"),
    Kind("ANSI/NIST", rb"1\.0*1:\d+\x1d", "ansi_nist", ".an2 .an2k .eft .ebts .lffs .lfis .nist"),
    Kind("ISO 19794-4", rb"FIR\0", "iso_images", ".fir"),
    Kind("minutiae template", rb"FMR\0", "templates", ".ist .fmr .iso-fmr .ansi .378 .ansi-fmr"),
    Kind("NBIS xyt", rb"(\xef\xbb\xbf)?\s*(\d+([ \t]+\d+){2,3}[ \t]*[\r\n]\s*){3}", "xyt", ".xyt"),
)
SUFFIXES = {suffix: kind for kind in KINDS for suffix in kind.suffixes.split()}


def kind_of(data: bytes) -> Kind | None:
    return next((kind for kind in KINDS if re.match(kind.signature, data[:HEAD], re.DOTALL)), None)
