"""The routes that back the games up, restore them and forget them."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Annotated, Final, TypeVar

from aiohttp import web
from msgspec import Meta, Struct, field

from troubleboard.config.keys import parse_settings
from troubleboard.config.wiring import MOST_PIXELS
from troubleboard.files import replacing
from troubleboard.store import backups, forgetting
from troubleboard.store.backups import BackupError
from troubleboard.store.folder import locked, transfer_file
from troubleboard.web.access import for_owners
from troubleboard.web.controls import tidied
from troubleboard.web.site import (
    REFUSAL_HEADER,
    SITE,
    Nothing,
    as_json,
    body_parts,
    read_json,
    refused,
    writing,
)
from troubleboard.web.stored_games import READER, number_in

TRANSFER_LOCK: Final = web.AppKey("transfer", asyncio.Lock)

_PART: Final = 256 * 1024
# A download that nobody reads must not keep every other transfer waiting.
_PATIENCE_SECONDS: Final = 60
_T = TypeVar("_T")

routes: Final = web.RouteTableDef()


class _Game(Struct, forbid_unknown_fields=True):
    started: str | None


class _Sure(Struct, forbid_unknown_fields=True):
    confirm: bool = False


class _Renaming(Struct, forbid_unknown_fields=True):
    old: str = field(name="from")
    new: Annotated[str, Meta(pattern=r"\S")] = field(name="to")


@routes.get("/api/backup", allow_head=False)
@for_owners
async def send_backup(request: web.Request) -> web.StreamResponse:
    async with _transfer(request) as path:
        with writing("the backup"):
            await asyncio.to_thread(backups.write_backup, request.app[SITE].folder, path)
        name = f'attachment; filename="trouble-{date.today()}.backup"'
        response = web.StreamResponse(
            headers={"Content-Type": backups.CONTENT_TYPE, "Content-Disposition": name}
        )
        response.content_length = path.stat().st_size
        response.force_close()
        with path.open("rb") as file, suppress(ConnectionError, TimeoutError):
            await response.prepare(request)
            while part := await asyncio.to_thread(file.read, _PART):
                await asyncio.wait_for(response.write(part), _PATIENCE_SECONDS)
    return response


@routes.post("/api/restore")
async def restore(request: web.Request) -> web.Response:
    parts = body_parts(request, backups.CONTENT_TYPE)
    if request.content_length is None:
        raise web.HTTPLengthRequired(text="send Content-Length\n")
    if request.content_length > backups.LARGEST:
        raise _refusal_of(BackupError("oversized"))
    async with _transfer(request) as path:
        with writing("the backup"), replacing(path, synced=False) as draft:
            async for part in parts:
                await asyncio.to_thread(draft.write, part)
        return await _restore(request, path)


@routes.get("/api/replaced")
@for_owners
async def send_replaced(request: web.Request) -> web.Response:
    found = await asyncio.to_thread(backups.replaced_in, request.app[SITE].folder)
    return as_json({"replaced": [each._asdict() for each in found], "largest": backups.LARGEST})


@routes.post("/api/replaced/{number}/restore")
async def restore_replaced(request: web.Request) -> web.Response:
    await read_json(request, Nothing)
    kept = backups.replaced_path(request.app[SITE].folder, number_in(request))
    async with _transfer(request) as path:
        if not kept.exists():
            raise web.HTTPNotFound(text="there is no such copy; see /api/replaced\n")
        with writing("the backup"):
            await asyncio.to_thread(backups.copy_in, kept, path)
        answer = await _restore(request, path)
        kept.unlink()
        return answer


@routes.post("/api/games/{number}/delete")
async def delete_game(request: web.Request) -> web.Response:
    game, number = await read_json(request, _Game), number_in(request)
    return await _forget(request, lambda at: forgetting.delete_game(at, number, game.started))


@routes.post("/api/games/delete")
async def delete_all_games(request: web.Request) -> web.Response:
    if not (await read_json(request, _Sure)).confirm:
        raise web.HTTPBadRequest(text='this deletes every game; send {"confirm": true}\n')
    return await _forget(request, forgetting.delete_all_games)


@routes.post("/api/players/rename")
async def rename_player(request: web.Request) -> web.Response:
    names = await read_json(request, _Renaming)
    parse_settings({"names.red": (new := tidied(names.new))})
    return await _forget(request, lambda at: forgetting.rename_player(at, names.old, new))


@asynccontextmanager
async def _transfer(request: web.Request) -> AsyncIterator[Path]:
    async with request.app[TRANSFER_LOCK]:
        with transfer_file(request.app[SITE].folder) as path:
            yield path


async def _restore(request: web.Request, path: Path) -> web.Response:
    try:
        with writing("the backup"):
            await asyncio.to_thread(backups.check_backup, path)
    except BackupError as error:
        raise _refusal_of(error) from None
    calibration = request.app[SITE].backstage.calibration
    most_pixels = calibration.order.most_pixels if calibration else MOST_PIXELS
    restored = await _in_recess(request, lambda at: backups.restore(at, path, most_pixels))
    return as_json(restored._asdict())


def _refusal_of(error: BackupError) -> web.HTTPException:
    text, named = f"{error}\n", {REFUSAL_HEADER: f"backup_{error.flaw}"}
    if error.flaw == "oversized":
        return web.HTTPRequestEntityTooLarge(backups.LARGEST, 0, text=text, headers=named)
    return web.HTTPBadRequest(text=text, headers=named)


async def _forget(request: web.Request, change: Callable[[Path], None]) -> web.Response:
    async with request.app[TRANSFER_LOCK]:  # A backup on its way holds the games too.
        try:
            await _in_recess(request, change)
        except forgetting.ChangedError:
            raise refused("history_changed", "History no longer has that; look again") from None
    return as_json({})


async def _in_recess(request: web.Request, change: Callable[[Path], _T]) -> _T:
    site = request.app[SITE]

    def job() -> _T:
        with site.backstage.recess.taken(), locked(site.folder):
            return change(site.folder)

    with writing("the games"):
        return await request.app[READER].change(job)
