"""What each address answers, and who may ask. See docs/http.md."""

from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from troubleboard.api.remote import Remote, ScriptPlayer
from troubleboard.boards import machine
from troubleboard.web.access import Access
from troubleboard.web.assets import load_assets
from troubleboard.web.bodies import explain_errors
from troubleboard.web.controls import Controls, Scripts
from troubleboard.web.effects import EFFECT_PATHS, send_effect
from troubleboard.web.guard import IS_OPEN, add_safety_headers, refuse_foreigners
from troubleboard.web.limits import limit_rate
from troubleboard.web.power import shut_down
from troubleboard.web.stored_games import StoredGameRoutes
from troubleboard.web.watching import Watching


def make_app(
    game: Remote,
    player: ScriptPlayer | None,
    folder: Path,
    *,
    on_network: bool,
    pair_command: str = "trouble pair",
) -> web.Application:
    can_shut_down = player is None and machine.is_pi()
    access = Access(folder, pair_command, can_shut_down=can_shut_down)
    watching, stored = Watching(game), StoredGameRoutes(folder)
    controls = Controls(game, stored)
    assets = load_assets(simulator=player is not None)

    async def send_asset(request: web.Request) -> web.Response:
        asset = assets[request.path]
        return web.Response(body=asset.body, content_type=asset.content_type, charset="utf-8")

    def control(path: str, handler: Handler) -> web.RouteDef:
        async def guarded(request: web.Request) -> web.StreamResponse:
            access.require_control(request)
            return await handler(request)

        return web.post(path, guarded)

    cheap = [
        *(web.get(path, send_asset) for path in assets),
        *(web.get(path, send_effect) for path in EFFECT_PATHS),
        web.get("/api/access", access.describe),
        web.get("/api/state", watching.state),
        web.get("/api/watch", watching.watch),
        web.get("/api/events", watching.events, allow_head=False),
        web.get("/api/moves", watching.moves),
        *([control("/api/sim", Scripts(player).play)] if player else []),
    ]
    costly = [
        web.get("/api/report", watching.report),
        web.get("/api/games", stored.games),
        web.get("/api/games/{number}", stored.game),
        web.get("/api/statistics", stored.statistics),
        web.post("/api/pair", access.pair),
        control("/api/undo", controls.undo),
        control("/api/takeback", controls.takeback),
        control("/api/games/{number}/resume", controls.resume),
        control("/api/pop", controls.pop),
        control("/api/play-on", controls.play_on),
        control("/api/new-game", controls.new_game),
        control("/api/settings", controls.settings),
        control("/api/next-game", controls.next_game),
        control("/api/seats", controls.seats),
        control("/api/trust", controls.trust),
        control("/api/ignore", controls.ignore),
        *([control("/api/shutdown", shut_down)] if can_shut_down else []),
    ]
    cheap_paths = {route.path for route in cheap}
    app = web.Application(
        middlewares=[
            refuse_foreigners,
            limit_rate(cheap_paths.__contains__),
            explain_errors,
        ]
    )
    app[IS_OPEN] = on_network
    app.add_routes([*cheap, *costly])
    app.on_response_prepare.append(add_safety_headers)
    app.on_cleanup.append(stored.close)
    return app
