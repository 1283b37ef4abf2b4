"""How much of the server one visitor may have: connections, and requests a second."""

import asyncio
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Final
from weakref import WeakSet

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from troubleboard.web.guard import is_forwarded, is_from_the_network

MOST_CONNECTIONS: Final = 200
MOST_CONNECTIONS_EACH: Final = 100
SILENCE_SECONDS: Final = 15

# A file or the state costs 1; whatever makes work for the game or the disk costs more.
BURST: Final = 600
REFILL_A_SECOND: Final = 100
COSTLY: Final = 10

# A thread that is never idle keeps Python's lock from the scans. So even a refusal takes its turn.
_BETWEEN_REFUSALS_SECONDS: Final = 0.005
_BETWEEN_CONNECTIONS_SECONDS: Final = 0.002

_MOST_VISITORS: Final = 1024
_CHEAP: Final[set[Handler]] = set()


class Allowance:
    """A token bucket for each visitor."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._buckets: dict[object, tuple[float, float]] = {}

    def spend(self, visitor: object, cost: int) -> bool:
        now = self._clock()
        left, then = self._buckets.pop(visitor, (BURST, now))
        left = min(left + (now - then) * REFILL_A_SECOND, BURST)
        self._buckets[visitor] = (left - cost if left >= cost else left, now)
        if len(self._buckets) > _MOST_VISITORS:
            del self._buckets[next(iter(self._buckets))]
        return left >= cost


def cheap(handler: Handler) -> Handler:
    """Mark a route that makes no work for the game or the store."""
    _CHEAP.add(handler)
    return handler


def _address_of(request: web.Request) -> object:
    """A proxy's visitors must not use up the allowance of the computer that it runs on."""
    return request.remote, is_forwarded(request)


def limit_rate(visitor_of: Callable[[web.Request], object] = _address_of) -> Middleware:
    allowance, queue = Allowance(), asyncio.Lock()

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        is_cheap = request.match_info.handler in _CHEAP
        cost = int(is_from_the_network(request)) if is_cheap else COSTLY
        if not allowance.spend(visitor_of(request), cost):
            async with queue:
                if request.transport:  # Or else those who have hung up would pile up.
                    await asyncio.sleep(_BETWEEN_REFUSALS_SECONDS)
            # Not raised, since each exception would leave a cycle for the collector.
            return web.Response(
                status=429, text="too many requests; wait a second\n", headers={"Retry-After": "1"}
            )
        return await handler(request)

    return check


class ConnectionLimit:
    """Lets in only so many connections, and drops those that ask for nothing."""

    def __init__(self) -> None:
        self._have_asked: WeakSet[asyncio.BaseTransport] = WeakSet()

    @web.middleware
    async def note_request(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.transport:
            self._have_asked.add(request.transport)
        return await handler(request)

    async def accept(self, port_socket: socket.socket, server: web.Server) -> None:
        """Let connections in, one at a time, until this is cancelled."""
        loop = asyncio.get_running_loop()
        port_socket.setblocking(False)
        while True:
            with suppress(OSError):
                line, (visitor, *_) = await loop.sock_accept(port_socket)
                inside = [_visitor(each.transport) for each in server.connections if each.transport]
                is_greedy = inside.count(visitor) >= MOST_CONNECTIONS_EACH
                if is_greedy or len(inside) >= MOST_CONNECTIONS:
                    line.close()
                else:
                    transport, _ = await loop.connect_accepted_socket(server, line)
                    loop.call_later(SILENCE_SECONDS, self._drop_if_silent, transport)
            await asyncio.sleep(_BETWEEN_CONNECTIONS_SECONDS)

    def _drop_if_silent(self, transport: asyncio.Transport) -> None:
        if transport not in self._have_asked and not transport.is_closing():
            transport.abort()


def _visitor(transport: asyncio.BaseTransport) -> object:
    return (transport.get_extra_info("peername") or [None])[0]
