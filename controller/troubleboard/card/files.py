"""Our folder on the card, from which systemd/card/boot.sh installs."""

import hashlib
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Final

from troubleboard.config.file import with_file, within_the_fuse
from troubleboard.config.settings import Config
from troubleboard.config.wiring import with_board_named
from troubleboard.files import save

FOLDER: Final = "troubleboard"
BOARD_FILE: Final = "board"
CONFIG_FILE: Final = "config.toml"
HOSTNAME_FILE: Final = "hostname"
LOG_FILE: Final = "log.txt"

_CHECKSUMS_FILE: Final = "checksums"


def configuration(board_name: str, config_file: Path | None) -> Config:
    """What the installed board will have. Raises InputError."""
    config = with_board_named(Config(), "" if board_name == "own" else board_name)
    return within_the_fuse(with_file(config, config_file) if config_file else config)


def files_under(folder: Path, prefix: str) -> dict[str, bytes]:
    """Each file by its path, but for those that Python and macOS leave."""
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        f"{prefix}/{name.as_posix()}": (folder / name).read_bytes()
        for name in names
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def fill(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace what was to be installed. The Pi installs nothing until the last file is there."""
    (folder / _CHECKSUMS_FILE).unlink(missing_ok=True)
    for name in "systemd", "wheels":
        shutil.rmtree(folder / name, ignore_errors=True)
    # The Pi remembers the checksums, and this makes them new even if nothing else is.
    files = {**files, "preparation": secrets.token_hex(8).encode()}
    for name, content in files.items():
        save(folder / name, content)
    lines = (f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
    save(folder / _CHECKSUMS_FILE, "".join(lines).encode())
