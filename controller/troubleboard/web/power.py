"""The route that shuts the Pi down."""

import asyncio

from aiohttp import web
from msgspec import Struct

from troubleboard.host.power import power_off
from troubleboard.web.bodies import as_json, read_json


class _Shutdown(Struct, forbid_unknown_fields=True):
    confirm: bool = False


async def shut_down(request: web.Request) -> web.Response:
    if not (await read_json(request, _Shutdown)).confirm:
        raise web.HTTPBadRequest(text='this switches the Pi off; send {"confirm": true}\n')
    if failure := await asyncio.to_thread(power_off, "the page"):
        raise web.HTTPInternalServerError(text=f"{failure}\n")
    return as_json({})
