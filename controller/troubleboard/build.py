"""Which build this is, and what it has come with."""

from functools import cache
from pathlib import Path
from typing import Final
from zlib import crc32

# systemd/install.sh leaves it in the state folder, with the version that would not start.
FAILED_UPGRADE_FILE: Final = "failed-upgrade"
SHIPPED_FOLDERS: Final = ("firmware", "systemd")


@cache
def this_version() -> str:
    from importlib.metadata import version

    return version("troubleboard")


@cache
def this_build() -> str:
    """The version, and a checksum of the source. A wheel and its checkout have the same.

    By it a report is matched with the code that can replay it.
    """
    package, checksum = Path(__file__).parent, 0
    for path in sorted(package.rglob("*.py"), key=Path.as_posix):
        if path.relative_to(package).parts[0] not in SHIPPED_FOLDERS:
            checksum = crc32(path.read_text("utf-8").encode(), checksum)
    return f"{this_version()}+{checksum:08x}"


def shipped_folder(name: str) -> Path:
    """A wheel has each inside the package, and a checkout at its top."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parents[1] / name


def failed_upgrade(folder: Path) -> str | None:
    """The version that the last upgrade brought, if that was undone."""
    try:
        return (folder / FAILED_UPGRADE_FILE).read_text("utf-8", "replace").strip()
    except OSError:
        return None
