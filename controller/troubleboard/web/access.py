"""Who may control the game: anyone while the page is on loopback, and otherwise the paired."""

from pathlib import Path
from typing import Final

from aiohttp import web
from msgspec import Struct

from troubleboard.web.bodies import as_json, read_json
from troubleboard.web.pairing import board_id, is_key

# Browsers send a host's cookies to all its ports, so each board adds its own id to this name.
# The bare name is still read, for browsers that an earlier release paired.
COOKIE: Final = "troubleboard"

# The longest that browsers allow. Each visit starts it again.
_COOKIE_SECONDS: Final = 400 * 86_400


class _Pairing(Struct, forbid_unknown_fields=True):
    key: str


class Access:
    def __init__(self, folder: Path, *, on_network: bool, can_shut_down: bool) -> None:
        self._folder, self._id = folder, board_id(folder)
        self._cookie = f"{COOKIE}-{self._id}"
        self._on_network = on_network
        self._can_shut_down = can_shut_down

    def require_control(self, request: web.Request) -> None:
        if self._on_network and self._held_key(request) is None:
            raise web.HTTPForbidden(text="not paired; run `trouble pair` and open its link\n")

    async def describe(self, request: web.Request) -> web.Response:
        return self._answer(self._held_key(request))

    async def pair(self, request: web.Request) -> web.Response:
        key = (await read_json(request, _Pairing)).key
        if not is_key(self._folder, key):
            raise web.HTTPForbidden(text="that key is wrong or revoked; run `trouble pair` again\n")
        return self._answer(key)

    def _held_key(self, request: web.Request) -> str | None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        cookies = [request.cookies.get(name) for name in (self._cookie, COOKIE)]
        offered = [token.strip()] if scheme.lower() == "bearer" else cookies
        return next((key for key in offered if key and is_key(self._folder, key)), None)

    def _answer(self, key: str | None) -> web.Response:
        response = as_json(
            {
                "control": key is not None or not self._on_network,
                "network": self._on_network,
                "shutdown": self._can_shut_down,
                "board": self._id,
            }
        )
        if key:
            response.set_cookie(
                self._cookie, key, max_age=_COOKIE_SECONDS, httponly=True, samesite="Strict"
            )
        return response
