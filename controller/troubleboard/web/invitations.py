"""The routes by which an owner invites a guest, and withdraws the invitation."""

from typing import Final

from aiohttp import web
from msgspec import Struct

from troubleboard.config.keys import parse_settings
from troubleboard.rules.notation import parse_colour
from troubleboard.web.addresses import is_loopback, network_names
from troubleboard.web.controls import SAVING_SECONDS, tidied
from troubleboard.web.guest_list import GUEST_LIST
from troubleboard.web.site import SITE, as_json, read_json, until_saved, writing

routes: Final = web.RouteTableDef()


class _Seat(Struct, forbid_unknown_fields=True):
    colour: str


class _Guest(_Seat):
    name: str = ""


@routes.post("/api/invite")
async def invite(request: web.Request) -> web.Response:
    import segno

    site, guest = request.app[SITE], await read_json(request, _Guest)
    colour = parse_colour(guest.colour)
    (name,) = parse_settings({f"names.{colour}": tidied(guest.name)})
    with writing("the invitation"):
        token = await request.app[GUEST_LIST].invite(colour, str(name.value))
    await until_saved(site.game, SAVING_SECONDS)
    home, reach = _home_address(request)
    link = f"{site.guest_url.rstrip('/') or home}/#seat={token}"
    return as_json(
        {
            "link": link,
            "home_link": f"{home}/#seat={token}",
            "reach": "anywhere" if site.guest_url else reach,
            "qr": ["".join(map(str, row)) for row in segno.make_qr(link).matrix_iter()],
        }
    )


@routes.post("/api/invite/withdraw")
async def withdraw(request: web.Request) -> web.Response:
    colour = parse_colour((await read_json(request, _Seat)).colour)
    with writing("the guest is cut off, but that"):
        await request.app[GUEST_LIST].withdraw(colour)
    return as_json({})


def _home_address(request: web.Request) -> tuple[str, str]:
    """The ordinary page's address as another browser would need it, and how far that reaches."""
    if not is_loopback(request.url.host or ""):
        return f"http://{request.host}", "home"
    if request.app[SITE].needs_pairing:
        return f"http://{network_names('0.0.0.0')[0]}:{request.url.port}", "home"
    return f"http://{request.host}", "computer"
