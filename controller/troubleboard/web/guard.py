"""Telling where a request comes from, and keeping other web sites out.

A web site can make a browser send requests to any address, and a proxy's arrive from loopback.
"""

import re
import socket
from collections.abc import Callable
from ipaddress import ip_address
from typing import Any, Final

from aiohttp import HttpVersion11, web
from aiohttp.http import RawRequestMessage
from aiohttp.typedefs import Handler

from troubleboard.web.site import SITE

_HOST: Final = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d{1,5})?")
_PRIVATE_DOMAINS: Final = ("", ".local", ".lan", ".home", ".home.arpa", ".internal")
# Part of the name of a header that a proxy or a tunnel adds. Browsers send none of them.
_PROXY_HEADER: Final = re.compile(
    r"forwarded|^via$|[-_]ip$|^(cdn-loop|cf-|tailscale-|ngrok-|x-envoy-|x-original-|x-ingress-)",
    re.IGNORECASE,
)
_HEADERS: Final = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# The watchers have no subprotocol, and aiohttp logs a warning for each one that is offered.
_SUBPROTOCOL: Final = "sec-websocket-protocol"

RequestFactory = Callable[..., web.BaseRequest]


def is_forwarded(request: web.Request) -> bool:
    """Whether a proxy sent it. nginx adds no header unless told to, but it speaks HTTP/1.0."""
    return request.version < HttpVersion11 or any(map(_PROXY_HEADER.search, request.headers))


def is_from_the_network(request: web.Request) -> bool:
    return request.app[SITE].needs_pairing or is_forwarded(request)


def is_own_host(header: str, reached_at: str, *, on_network: bool) -> bool:
    """Whether a Host header names this computer in a way that no outsider's DNS can imitate.

    `reached_at` is the address at which the connection arrived. The port is not compared, so that
    a tunnel from another port works.
    """
    match = _HOST.fullmatch(header.lower())
    if not match:
        return False
    name = match["ipv6"] or match["name"].removesuffix(".")
    try:
        address = ip_address(name)
    except ValueError:
        return name == "localhost" or (on_network and name in _own_names())
    return address.is_loopback or address == ip_address(reached_at.partition("%")[0])


def _own_names() -> list[str]:
    name = socket.gethostname().lower()
    return [name, *(name.partition(".")[0] + domain for domain in _PRIVATE_DOMAINS)]


@web.middleware
async def refuse_foreigners(request: web.Request, handler: Handler) -> web.StreamResponse:
    host = request.headers.get("Host", "").lower()
    reached_at = (request.get_extra_info("sockname") or ["127.0.0.1"])[0]
    if not is_own_host(host, reached_at, on_network=is_from_the_network(request)):
        raise web.HTTPForbidden(text="unknown Host; use the address that trouble printed\n")
    if request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
        raise web.HTTPForbidden(text="foreign Origin; only the board's own page may ask\n")
    return await handler(request)


async def add_safety_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def tidying(make_request: RequestFactory) -> RequestFactory:
    """Take out of each request's head what the page never uses, and aiohttp would log an error for.

    A middleware would be too late: aiohttp reads the target's host, and `Expect`, first.
    """

    def make_tidy_request(message: RawRequestMessage, *connection: Any) -> web.BaseRequest:
        if message.url.absolute:  # Its host may not decode, and only the Host header counts.
            message = message._replace(url=message.url.relative())
        request = make_request(message, *connection)
        # aiohttp quotes a header that it refuses, and cannot encode stray bytes.
        headers = [
            (name, value.encode("ascii", "replace").decode())
            for name, value in request.headers.items()
            if name.lower() != _SUBPROTOCOL
        ]
        is_tidy = headers == list(request.headers.items())
        return request if is_tidy else request.clone(headers=headers)

    return make_tidy_request
