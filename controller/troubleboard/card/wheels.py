"""The wheels that a Pi installs from: our own, and its dependencies for each Raspberry Pi OS."""

import base64
import hashlib
import io
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final
from zipfile import ZIP_DEFLATED, ZipFile

from troubleboard.build import SHIPPED_FOLDERS, shipped_folder
from troubleboard.card.files import files_under
from troubleboard.errors import ExplainedError

# Bookworm's and Trixie's. A card does not say which it has.
PYTHONS: Final = ("3.11", "3.13")

_PLATFORMS: Final = ("manylinux2014", *(f"manylinux_2_{glibc}" for glibc in range(17, 37)))
_WHEEL: Final = (
    b"Wheel-Version: 1.0\nGenerator: trouble\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
)


class DownloadError(ExplainedError):
    pass


def wheels() -> dict[str, bytes]:
    """Each by its path in our folder. Raises DownloadError."""
    name, content = own_wheel()
    found = {f"wheels/{name}": content}
    for python in PYTHONS:
        with TemporaryDirectory() as scratch:
            _download(python, Path(scratch))
            found |= files_under(Path(scratch), f"wheels/{python}")
    return found


def _download(python: str, folder: Path) -> None:
    """The versions are listed, since pip would choose them by the laptop's system and Python."""
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    command += ["--no-deps", "--only-binary=:all:", f"--python-version={python}"]
    command += [f"--platform={platform}_aarch64" for platform in _PLATFORMS]
    command += ["--dest", str(folder), "-r", str(Path(__file__).with_name(f"python-{python}.txt"))]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        complaint = done.stderr.strip().rpartition("\n")[2]
        raise DownloadError(
            f"pip could not fetch the Pi's packages ({complaint})",
            "check this computer's network, and that its Python has pip; the card is unchanged",
        )


def own_wheel() -> tuple[str, bytes]:
    """The package that is running, packed again, so that the card needs no checkout to build."""
    installed = distribution("troubleboard")
    stem = f"troubleboard-{installed.version}"
    files = files_under(Path(__file__).parents[1], "troubleboard")
    for name in SHIPPED_FOLDERS:
        files |= files_under(shipped_folder(name), f"troubleboard/{name}")
    for name in "METADATA", "entry_points.txt":
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL
    record = "".join(f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items())
    files[f"{stem}.dist-info/RECORD"] = f"{record}{stem}.dist-info/RECORD,,\n".encode()
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as wheel:
        for name, data in files.items():
            wheel.writestr(name, data)
    return f"{stem}-py3-none-any.whl", packed.getvalue()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
