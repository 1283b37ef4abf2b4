"""The routes that pair a browser, by a link or by the dome, and that list and remove the paired."""

from typing import Annotated, Final

from aiohttp import web
from msgspec import Meta, Struct
from msgspec.structs import asdict

from troubleboard.game.events import Die
from troubleboard.host.dome_pairing import FACES
from troubleboard.web import access, pairing
from troubleboard.web.access import for_owners, open_to_all
from troubleboard.web.limits import cheap
from troubleboard.web.site import SITE, Nothing, as_json, from_game, read_json, refused, writing

routes: Final = web.RouteTableDef()
simulator_routes: Final = web.RouteTableDef()


class _Link(Struct, forbid_unknown_fields=True):
    key: str


class _Taps(Struct, forbid_unknown_fields=True):
    ticket: str
    faces: Annotated[list[Die], Meta(max_length=FACES)]


class _Unwanted(Struct, forbid_unknown_fields=True):
    id: str


@routes.get("/api/access")
@open_to_all
@cheap
async def describe(request: web.Request) -> web.Response:
    return await access.access_answer(request, access.held_key(request))


@routes.post("/api/pair")
@open_to_all
async def pair_by_link(request: web.Request) -> web.Response:
    site, key = request.app[SITE], (await read_json(request, _Link)).key
    if not pairing.is_key(site.folder, key):
        raise access.refusal(site, "that key is wrong or revoked")
    return await access.access_answer(request, access.held_key(request) or key)


@routes.post("/api/pair/ask")
@open_to_all
async def ask_to_pair(request: web.Request) -> web.Response:
    await read_json(request, Nothing)
    site = request.app[SITE]
    return as_json({"ticket": await from_game(site.game.call(site.backstage.pairing.begin))})


@routes.post("/api/pair/faces")
@open_to_all
async def tap_faces(request: web.Request) -> web.Response:
    site, taps = request.app[SITE], await read_json(request, _Taps)
    dome = site.backstage.pairing
    outcome, tries = await from_game(
        site.game.call(lambda daemon: (dome.tap(taps.ticket, taps.faces, daemon.now), dome.tries))
    )
    if outcome == "ended":
        raise refused("pairing_ended", "that pairing has ended; open the chooser, and ask again")
    if outcome != "paired":
        return as_json({"wrong": outcome == "wrong", "tries": tries})
    with writing("the new key"):
        return await access.access_answer(request, await access.new_phones_key(request))


@simulator_routes.get("/api/sim/face")
@for_owners
@cheap
async def send_face(request: web.Request) -> web.Response:
    """Whoever controls the simulator is at its table, and has no other die to look at."""
    site = request.app[SITE]
    return as_json({"face": await from_game(site.game.call(lambda _: site.backstage.pairing.face))})


@routes.get("/api/phones")
@for_owners
@cheap
async def send_phones(request: web.Request) -> web.Response:
    return _listed(request)


@routes.post("/api/phones/remove")
async def remove_phone(request: web.Request) -> web.Response:
    unwanted = await read_json(request, _Unwanted)
    with writing("the list of phones"):
        await access.change_phones(request, pairing.remove_phone, unwanted.id)
    return _listed(request)


def _listed(request: web.Request) -> web.Response:
    own_id = pairing.digest_of(access.held_key(request) or "")
    paired = pairing.phones(request.app[SITE].folder)
    return as_json({"phones": [asdict(each) | {"this": each.id == own_id} for each in paired]})
