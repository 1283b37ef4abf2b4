"""The key that a browser must hold to control a board whose page is open to the network."""

import hashlib
import re
import secrets
from pathlib import Path
from typing import Final

from troubleboard.files import save

KEY_FILE: Final = "pairing.key"

# No 0, 1, l or o, since the link may be typed. Twenty of these make 100 bits.
_LETTERS: Final = "23456789abcdefghijkmnpqrstuvwxyz"
_LENGTH: Final = 20
_KEY: Final = re.compile(f"[{_LETTERS}]{{{_LENGTH}}}".encode())


def board_id(folder: Path) -> str:
    """What tells this state folder's board from any other on the same computer."""
    return hashlib.sha256(bytes(folder.resolve())).hexdigest()[:12]


def is_key(folder: Path, offered: str) -> bool:
    """The file is read every time, so that a new key takes effect at once."""
    try:
        key = kept_key(folder)
    except OSError:
        return False
    given = offered.encode(errors="replace").lower()
    return key is not None and secrets.compare_digest(key.encode(), given)


def issue_key(folder: Path, *, fresh: bool = False) -> str:
    """The key, kept so that only the folder's owner can read it. Raises OSError."""
    key = None if fresh else kept_key(folder)
    key = key or "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))
    save(folder / KEY_FILE, f"{key}\n".encode(), private=True)
    return key


def kept_key(folder: Path) -> str | None:
    """Raises OSError."""
    try:
        with (folder / KEY_FILE).open("rb") as file:
            key = file.read(2 * _LENGTH).strip()
    except FileNotFoundError:
        return None
    return key.decode() if _KEY.fullmatch(key) else None
