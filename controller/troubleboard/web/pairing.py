"""The keys that let a browser or a program in: the link's key, and one for each phone."""

import hashlib
import re
import secrets
from datetime import UTC, datetime
from pathlib import Path
from typing import Final

import msgspec
from msgspec import Struct

from troubleboard.files import save

KEY_FILE: Final = "pairing.key"
PHONES_FILE: Final = "phones.json"
MOST_PHONES: Final = 100

# No 0, 1, l or o, since the link may be typed. Twenty of these make 100 bits.
_LETTERS: Final = "23456789abcdefghijkmnpqrstuvwxyz"
_LENGTH: Final = 20
_KEY: Final = re.compile(f"[{_LETTERS}]{{{_LENGTH}}}".encode())
# By a word of the User-Agent. An Android phone also calls itself Linux.
_DEVICES: Final = {
    **{name: name for name in ("iPhone", "iPad", "Android", "Windows")},
    **{"Macintosh": "Mac", "CrOS": "Chromebook", "Linux": "Linux"},
}


class Phone(Struct, frozen=True):
    """A paired browser. Its `id` is a digest of its key, and so opens nothing."""

    id: str
    device: str | None
    paired_at: str


def board_id(folder: Path) -> str:
    """What tells this state folder's board from any other on the same computer."""
    return hashlib.sha256(bytes(folder.resolve())).hexdigest()[:12]


def new_key() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))


def is_key(folder: Path, offered: str) -> bool:
    """Whether it is the link's key. The file is read every time, so a new key acts at once."""
    try:
        key = kept_key(folder)
    except OSError:
        return False
    given = offered.encode(errors="replace").lower()
    return key is not None and secrets.compare_digest(key.encode(), given)


def issue_key(folder: Path, *, fresh: bool = False) -> str:
    """The link's key, which only the folder's owner can read. A fresh one unpairs every phone.

    Raises OSError.
    """
    key = (None if fresh else kept_key(folder)) or new_key()
    save(folder / KEY_FILE, f"{key}\n".encode(), private=True)
    if fresh:
        (folder / PHONES_FILE).unlink(missing_ok=True)
    return key


def kept_key(folder: Path) -> str | None:
    """Raises OSError."""
    try:
        with (folder / KEY_FILE).open("rb") as file:
            key = file.read(2 * _LENGTH).strip()
    except FileNotFoundError:
        return None
    return key.decode() if _KEY.fullmatch(key) else None


def digest_of(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def phones(folder: Path) -> list[Phone]:
    """The paired phones, the earliest first. A file that cannot be read pairs none."""
    try:
        return msgspec.json.decode((folder / PHONES_FILE).read_bytes(), type=list[Phone])
    except (OSError, ValueError, msgspec.DecodeError):
        return []


def is_phones_key(folder: Path, offered: str) -> bool:
    return digest_of(offered) in {phone.id for phone in phones(folder)}


def add_phone(folder: Path, user_agent: str) -> str:
    """Pair one more, and return its key. Raises OSError."""
    key, now = new_key(), datetime.now(UTC).isoformat(timespec="seconds")
    device = next((name for word, name in _DEVICES.items() if word in user_agent), None)
    _keep(folder, [*phones(folder), Phone(digest_of(key), device, now)][-MOST_PHONES:])
    return key


def remove_phone(folder: Path, unwanted_id: str) -> None:
    """Raises OSError."""
    _keep(folder, [phone for phone in phones(folder) if phone.id != unwanted_id])


def _keep(folder: Path, paired: list[Phone]) -> None:
    save(folder / PHONES_FILE, msgspec.json.encode(paired), private=True)
