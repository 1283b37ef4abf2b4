"""The name of this build, by which a report is matched with the code that can replay it."""

from functools import cache
from importlib.metadata import version
from pathlib import Path
from zlib import crc32


@cache
def this_build() -> str:
    """The version, and a checksum of the source. A wheel and its checkout have the same."""
    package, checksum = Path(__file__).parent, 0
    for path in sorted(package.rglob("*.py"), key=Path.as_posix):
        if not path.is_relative_to(package / "firmware"):
            checksum = crc32(path.read_text("utf-8").encode(), checksum)
    return f"{version('troubleboard')}+{checksum:08x}"
