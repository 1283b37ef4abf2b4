"""Who may control the game: the paired, and this computer while the page is not on the network."""

from pathlib import Path
from typing import Final

from aiohttp import web
from msgspec import Struct

from troubleboard.web.bodies import as_json, read_json
from troubleboard.web.guard import is_from_the_network
from troubleboard.web.pairing import board_id, is_key

# Browsers send a host's cookies to all its ports, so each board adds its own id to this name.
# The bare name is still read, for browsers that an earlier release paired.
COOKIE: Final = "troubleboard"

# The longest that browsers allow. Each visit starts it again.
_COOKIE_SECONDS: Final = 400 * 86_400


class _Pairing(Struct, forbid_unknown_fields=True):
    key: str


class Access:
    def __init__(self, folder: Path, pair_command: str, *, can_shut_down: bool) -> None:
        self._folder, self._id = folder, board_id(folder)
        self._cookie = f"{COOKIE}-{self._id}"
        self._pair_command = pair_command
        self._can_shut_down = can_shut_down

    def require_control(self, request: web.Request) -> None:
        if is_from_the_network(request) and self._held_key(request) is None:
            raise self._refusal("not paired")

    async def describe(self, request: web.Request) -> web.Response:
        return self._answer(request, self._held_key(request))

    async def pair(self, request: web.Request) -> web.Response:
        key = (await read_json(request, _Pairing)).key
        if not is_key(self._folder, key):
            raise self._refusal("that key is wrong or revoked")
        return self._answer(request, key)

    def _refusal(self, cause: str) -> web.HTTPForbidden:
        return web.HTTPForbidden(text=f"{cause}; run `{self._pair_command}` and open its link\n")

    def _held_key(self, request: web.Request) -> str | None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        cookies = [request.cookies.get(name) for name in (self._cookie, COOKIE)]
        offered = [token.strip()] if scheme.lower() == "bearer" else cookies
        return next((key for key in offered if key and is_key(self._folder, key)), None)

    def _answer(self, request: web.Request, key: str | None) -> web.Response:
        on_network = is_from_the_network(request)
        response = as_json(
            {
                "control": key is not None or not on_network,
                "network": on_network,
                "shutdown": self._can_shut_down,
                "board": self._id,
                "pair_command": self._pair_command,
            }
        )
        if key:
            response.set_cookie(
                self._cookie, key, max_age=_COOKIE_SECONDS, httponly=True, samesite="Strict"
            )
        return response
