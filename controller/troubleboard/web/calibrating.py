"""The routes by which the page calibrates the lights of a running board."""

import asyncio
from collections.abc import Callable
from typing import Final

from aiohttp import web
from msgspec import Struct

from troubleboard.errors import InputError
from troubleboard.host.light_calibration import LightCalibration, Progress
from troubleboard.layout.light_order import PLACES, LightOrder
from troubleboard.layout.wiring import UNUSED
from troubleboard.web.site import SITE, Nothing, as_json, from_game, read_json, refused, writing

_REFUSALS: Final = {
    "simulator": "the simulator's lights need no calibration",
    "lights_are_configured": "the configuration would override it; remove wiring.name and "
    "wiring.lights from that, or run the installer with --board own, and restart",
    "not_calibrating": "no calibration is under way; start one",
    "nothing_named": "no pixel has been named; name one, or stop",
}

routes = web.RouteTableDef()


class _Start(Struct, forbid_unknown_fields=True):
    carry_on: bool = False


class _Pixel(Struct, forbid_unknown_fields=True):
    name: str


@routes.get("/api/calibration")
async def describe(request: web.Request) -> web.Response:
    return as_json(await _progress(request))


@routes.post("/api/calibration/start")
async def start(request: web.Request) -> web.Response:
    carry_on = (await read_json(request, _Start)).carry_on
    if refusal := (await _progress(request)).unavailable:
        raise _refused(refusal)
    return as_json(await _progress(request, lambda calibration: calibration.start(carry_on)))


@routes.post("/api/calibration/name")
async def name_pixel(request: web.Request) -> web.Response:
    name = (await read_json(request, _Pixel)).name.strip().upper()
    if name != UNUSED and name not in PLACES:
        raise InputError("that names no hole or pip", f"write T5, RH1 or P4, or {UNUSED} for none")
    return as_json(await _answer(request, lambda order: order.name_pixel(name)))


@routes.post("/api/calibration/back")
async def go_back(request: web.Request) -> web.Response:
    await read_json(request, Nothing)
    return as_json(await _answer(request, LightOrder.go_back))


@routes.post("/api/calibration/wait")
async def wait(request: web.Request) -> web.Response:
    await read_json(request, Nothing)
    return as_json(await _answer(request))


@routes.post("/api/calibration/stop")
async def stop(request: web.Request) -> web.Response:
    await read_json(request, Nothing)
    return as_json(await _progress(request, LightCalibration.stop))


@routes.post("/api/calibration/save")
async def save(request: web.Request) -> web.Response:
    await read_json(request, Nothing)
    site, progress = request.app[SITE], await _answer(request)
    lights = LightOrder(list(progress.lights), progress.most_pixels).lights
    if not (lights and (calibration := site.backstage.calibration)):
        raise _refused("nothing_named")
    with writing("the calibration"):
        await asyncio.to_thread(calibration.save_file, site.folder, lights)
    return as_json(await _progress(request, lambda calibration: calibration.adopt(lights)))


async def _progress(
    request: web.Request, job: Callable[[LightCalibration], None] = lambda calibration: None
) -> Progress:
    """How the calibration stands, once the loop has done this job."""
    calibration = request.app[SITE].backstage.calibration
    return (
        await from_game(calibration.call(job)) if calibration else Progress(unavailable="simulator")
    )


async def _answer(
    request: web.Request, change: Callable[[LightOrder], None] = lambda order: None
) -> Progress:
    """Change the order of a calibration that is under way. Any answer keeps it going."""

    def job(calibration: LightCalibration) -> None:
        if calibration.is_running:
            change(calibration.order)
            calibration.go_on()

    progress = await _progress(request, job)
    if progress.pixel is None:
        raise _refused("not_calibrating")
    return progress


def _refused(refusal: str) -> web.HTTPConflict:
    return refused(refusal, _REFUSALS[refusal])
