"""Taking out of a request's head what the page never uses, and aiohttp would log an error for."""

from collections.abc import Callable
from typing import Any, Final

from aiohttp import web
from aiohttp.http import RawRequestMessage

# The watchers have no subprotocol, and aiohttp logs a warning for each one that is offered.
_SUBPROTOCOL: Final = "sec-websocket-protocol"

_RequestFactory = Callable[..., web.BaseRequest]


def tidying(make_request: _RequestFactory) -> _RequestFactory:
    """A middleware would be too late: aiohttp reads the target's host, and `Expect`, first."""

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
