"""Who is invited, and who of them is connected. The table is told whenever it has that wrong.

Only a digest of each token is kept, in a file of its own, so no backup or report can hold one.
"""

import asyncio
import logging
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final

import msgspec
from aiohttp import web
from msgspec import Struct

from troubleboard.api.remote import UnavailableError
from troubleboard.files import save
from troubleboard.rules import COLOURS, Colour
from troubleboard.table.commands import Invite, RollCall
from troubleboard.web.pairing import digest_of
from troubleboard.web.site import Site, from_game

FILE_NAME: Final = "invitations.json"
TOKEN: Final = re.compile(r"seat[0-9a-f]{32}")
UNUSED_SECONDS: Final = 30 * 86_400
# A guest is here until so long after their last request, or the end of their last socket.
GRACE_SECONDS: Final = 10
MOST_SOCKETS_EACH: Final = 4

_ROLL_CALL_SECONDS: Final = 0.5
# A use is written down no more often, which spares the card.
_NOTE_USE_SECONDS: Final = 3600

_log = logging.getLogger(__name__)


class Invitation(Struct, frozen=True):
    digest: str
    used_at: float  # on the wall clock


class GuestList:
    """It is for the web server's thread."""

    def __init__(self, site: Site) -> None:
        self._game, self._file = site.game, site.folder / FILE_NAME
        self._invitations: dict[Colour, Invitation] = {}
        self._on_disk: dict[Colour, Invitation] = {}
        self._heard_at: dict[Colour, float] = {}
        self._sockets: dict[Colour, list[asyncio.Transport]] = {colour: [] for colour in COLOURS}
        self._lock = asyncio.Lock()
        self._watch: asyncio.Task[None] | None = None

    async def open(self, _: web.Application) -> None:
        try:
            self._invitations = msgspec.json.decode(
                self._file.read_bytes(), type=dict[Colour, Invitation]
            )
        except FileNotFoundError:
            pass
        except (OSError, ValueError, msgspec.DecodeError):
            _log.warning("%s cannot be read, so its guests must be invited again.", self._file)
        self._on_disk = dict(self._invitations)
        self._keep_watch()

    def seat_of(self, token: str) -> Colour | None:
        digest = digest_of(token)
        return next((c for c, each in self._current().items() if each.digest == digest), None)

    async def invite(self, colour: Colour, name: str) -> str:
        """A new token, which ends any earlier one. Raises OSError and UnavailableError."""
        token = f"seat{secrets.token_hex(16)}"
        async with self._lock:
            self._keep_watch()  # If the file cannot be written, a roll call undoes the rest.
            await from_game(self._game.send(Invite(colour, name)))
            invitations = self._current() | {colour: Invitation(digest_of(token), time.time())}
            await self._save(invitations)
            self._cut_off(colour)
            self._invitations = invitations
        await self._call_the_roll()
        return token

    async def withdraw(self, colour: Colour) -> None:
        """The guest is cut off even if this raises OSError, and saving then catches up."""
        async with self._lock:
            self._cut_off(colour)
            await self._save(self._invitations)
        with suppress(UnavailableError):
            await self._call_the_roll()

    async def greet(self, colour: Colour) -> None:
        """Note a guest's request. Raises UnavailableError."""
        self._heard_at[colour] = time.monotonic()
        if colour not in self._game.view().guests.here:
            await self._call_the_roll()

    @contextmanager
    def connected(self, colour: Colour, transport: asyncio.Transport) -> Iterator[None]:
        """The oldest socket makes room, since a dropped one can take a while to be noticed."""
        sockets = self._sockets[colour]
        sockets.append(transport)
        for oldest in sockets[:-MOST_SOCKETS_EACH]:
            oldest.abort()
        try:
            yield
        finally:
            if transport in sockets:
                sockets.remove(transport)
                self._heard_at[colour] = time.monotonic()

    def _current(self) -> dict[Colour, Invitation]:
        since = time.time() - UNUSED_SECONDS
        return {c: each for c, each in self._invitations.items() if each.used_at > since}

    def _here(self) -> frozenset[Colour]:
        since = time.monotonic() - GRACE_SECONDS
        heard = (colour for colour, at in self._heard_at.items() if at > since)
        return frozenset((*heard, *filter(self._sockets.get, COLOURS)))

    def _cut_off(self, colour: Colour) -> None:
        self._invitations.pop(colour, None)
        self._heard_at.pop(colour, None)
        while self._sockets[colour]:
            self._sockets[colour].pop().abort()

    def _keep_watch(self) -> None:
        if self._watch is None or self._watch.done():
            self._watch = asyncio.create_task(self._follow())

    async def _follow(self) -> None:
        """So the table learns of a lost guest, and a daemon that starts again learns of all."""
        while True:
            with suppress(OSError):
                await self._note_uses()
            with suppress(UnavailableError):
                await self._call_the_roll()
                if not self._invitations and not self._on_disk:
                    return
            await asyncio.sleep(_ROLL_CALL_SECONDS)

    async def _call_the_roll(self) -> None:
        async with self._lock:
            invited, known = frozenset(self._current()), self._game.view().guests
            here = self._here() & invited
            if (invited, here) != (frozenset(known.invited), known.here):
                await from_game(self._game.send(RollCall(invited, here)))

    async def _note_uses(self) -> None:
        async with self._lock:
            for colour in self._invitations.keys() - self._current().keys():
                self._cut_off(colour)
            for colour in self._here().intersection(self._invitations):
                invitation, now = self._invitations[colour], time.time()
                if abs(now - invitation.used_at) > _NOTE_USE_SECONDS:
                    self._invitations[colour] = Invitation(invitation.digest, now)
            await self._save(self._invitations)

    async def _save(self, invitations: dict[Colour, Invitation]) -> None:
        if invitations != self._on_disk:
            text = msgspec.json.encode(invitations)
            await asyncio.to_thread(save, self._file, text, private=True)
            self._on_disk = dict(invitations)


GUEST_LIST: Final = web.AppKey("guests", GuestList)
