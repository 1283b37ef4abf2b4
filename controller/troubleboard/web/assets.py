"""What the browser loads: the page's files, and the board that it is to draw."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Final, NamedTuple, get_args

import msgspec
from aiohttp import web

from troubleboard.api.remote import UnavailableError
from troubleboard.config.settings import BUILT_IN_THEMES, Language
from troubleboard.errors import reason
from troubleboard.layout.choices import DRAWINGS, MARKS
from troubleboard.layout.geometry import BOARD_SIZE, DIE_FACES, DOME_RADIUS, HOLE_PLACES, PIP_PLACES
from troubleboard.lights import styles
from troubleboard.prompts import catalogues
from troubleboard.rules.holes import COLOURS, HOME, HOME_HOLES, LANE, ROUTE, TRACK
from troubleboard.rules.house_rules import CHOICES, PRESETS, USUAL_POPS, as_word
from troubleboard.sound.output import PAUSE_MS
from troubleboard.table.light_pegs import LONGEST_RUN_MS, RUNNING_STEP_MS, RUNS_AFTER_MS
from troubleboard.themes.theme import theme_named
from troubleboard.web.access import open_to_all
from troubleboard.web.limits import cheap
from troubleboard.web.site import SITE

_PAGE: Final = Path(__file__).with_name("page")

# Not `mimetypes`: Windows may call .js plain text, and browsers then refuse the modules.
_CONTENT_TYPES: Final = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json; charset=utf-8",
    ".svg": "image/svg+xml; charset=utf-8",
}

_OWNERS_FILES: Final = r"(css|js|messages)/.+|\w+\.svg"
# What the guests' page loads. Their port has no other file.
_GUESTS_FILES: Final = (
    r"(messages|js/guest)/.+|\w+\.svg|css/(page|game|board|controls|guest)\.css"
    r"|js/(advice|api|arrows|artwork|board|choices|chooser-marks|connection|dom|finale|light"
    r"|light-pegs|move-picker|names|pegs|plane|remembered|sound|start|state|status|words)\.js"
)

_LEVELS_A_PERIOD: Final = 40
_POPS_A_MINUTE: Final = 10  # a guess at a family's pace


class Asset(NamedTuple):
    read: Callable[[], bytes]
    content_type: str


@cache
def list_assets() -> dict[str, Asset]:
    """Everything that can be fetched, by its path. No request can name any other file."""
    files = {file.relative_to(_PAGE).as_posix(): file for file in _PAGE.rglob("*")}
    files |= {f"messages/{file.name}": file for file in catalogues.FOLDER.glob("*.json")}
    return {
        path: Asset(file.read_bytes, _CONTENT_TYPES[file.suffix])
        for path, file in files.items()
        if file.suffix in _CONTENT_TYPES
    }


def asset_routes(*, simulator: bool) -> list[web.RouteDef]:
    def board(request: web.Request) -> bytes:
        return board_json(simulator, request.app[SITE].game.theme)

    return _routes("index.html", _OWNERS_FILES, board)


def guest_asset_routes() -> list[web.RouteDef]:
    """These need no token, so they are the same on every board. A theme may name a folder."""
    return _routes("guest.html", _GUESTS_FILES, lambda _: board_json(False, "default"))


def _routes(page: str, files: str, board: Callable[[web.Request], bytes]) -> list[web.RouteDef]:
    @open_to_all
    @cheap
    async def send(request: web.Request) -> web.Response:
        if not (asset := list_assets().get(request.match_info.get("file", page))):
            raise web.HTTPNotFound
        try:
            return web.Response(body=asset.read(), headers={"Content-Type": asset.content_type})
        except OSError as error:
            cause = f"the page's file cannot be read ({reason(error)})"
            raise UnavailableError(cause, "install trouble again, and restart it") from None

    @open_to_all
    @cheap
    async def send_board(request: web.Request) -> web.Response:
        return web.Response(body=board(request), headers={"Content-Type": _CONTENT_TYPES[".json"]})

    return [
        web.get("/", send),
        web.get(f"/{{file:{files}}}", send),
        web.get("/board.json", send_board),
    ]


def _languages() -> dict[str, str]:
    """Each catalogue's language, with its name in that language."""
    return {
        file.stem: msgspec.json.decode(file.read_text("utf-8-sig"))["language.name"]
        for file in sorted(catalogues.FOLDER.glob("*.json"))
    }


@lru_cache(maxsize=2)
def board_json(simulator: bool, theme_name: str) -> bytes:
    """The `Board` of page/js/state.js."""
    theme = theme_named(theme_name)
    board = {
        "simulator": simulator,
        "size": BOARD_SIZE,
        "domeRadius": DOME_RADIUS,
        "holes": HOLE_PLACES,
        "pips": PIP_PLACES,
        "faces": DIE_FACES,
        "track": TRACK,
        "seats": [
            {
                "colour": colour,
                "home": HOME[colour],
                "homeHoles": HOME_HOLES[colour],
                "start": ROUTE[colour][0],
                "lastTrackHole": ROUTE[colour][len(TRACK) - 1],
                "lane": LANE[colour],
                "route": ROUTE[colour],
            }
            for colour in COLOURS
        ],
        "presets": {name: rules.as_words() for name, rules in PRESETS.items()},
        "options": {option: list(map(as_word, values)) for option, values in CHOICES.items()},
        "usualMinutes": {
            name: {players: round(pops / _POPS_A_MINUTE) for players, pops in usual.items()}
            for name, usual in USUAL_POPS.items()
        },
        "theme": theme_name,
        "themes": BUILT_IN_THEMES,
        "holeLights": _legend(theme.lights, styles.Role, styles.PassingLight, styles.Flourish),
        "dieLights": _legend(theme.lights, styles.DieLight),
        "notBest": styles.NOT_BEST,
        "run": {"afterMs": RUNS_AFTER_MS, "stepMs": RUNNING_STEP_MS, "longestMs": LONGEST_RUN_MS},
        "marks": MARKS,
        "drawings": DRAWINGS,
        "effects": [name for name, sound in theme.effects.items() if sound],
        "pauseMs": PAUSE_MS,
        "spoken": get_args(Language),
        "languages": _languages(),
    }
    return msgspec.json.encode(board)


def _legend(theme: styles.LightTheme, *kinds: object) -> dict[str, object]:
    phases = [step / _LEVELS_A_PERIOD for step in range(_LEVELS_A_PERIOD)]
    named = {name: theme.styles[name] for kind in kinds for name in get_args(kind)}
    return {
        name: {
            "tint": style.colour and theme.palettes["standard"][style.colour],
            "rhythm": style.rhythm_name,
            "period": style.period_ms,
            "stagger": style.stagger,
            "levels": [round(style.level(phase), 2) for phase in phases],
        }
        for name, style in named.items()
        if style.high
    }
