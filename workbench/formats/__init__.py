"""Files to records and back: images, ANSI/NIST transactions and minutiae templates."""

from workbench.formats.finding import find_files
from workbench.formats.output import atomic_output, write_output
from workbench.formats.reading import Contents, file_bytes, load, load_bytes, read, read_bytes
from workbench.formats.slaps import Finger, fingers

__all__ = [
    "Contents",
    "Finger",
    "atomic_output",
    "file_bytes",
    "find_files",
    "fingers",
    "load",
    "load_bytes",
    "read",
    "read_bytes",
    "write_output",
]
