"""What the browser loads: the page's files, and the board that it is to draw."""

from collections.abc import Iterable
from pathlib import Path
from typing import Final, NamedTuple, get_args

import msgspec

from troubleboard.config.settings import Language
from troubleboard.layout.choices import DRAWINGS, MARKS
from troubleboard.layout.geometry import BOARD_SIZE, DIE_FACES, DOME_RADIUS, HOLE_PLACES, PIP_PLACES
from troubleboard.lights import styles
from troubleboard.prompts import catalogues
from troubleboard.rules.holes import COLOURS, HOME, HOME_HOLES, LANE, ROUTE, TRACK
from troubleboard.rules.house_rules import CHOICES, PRESETS, USUAL_POPS, as_word
from troubleboard.sound.effects import EFFECTS

_PAGE: Final = Path(__file__).with_name("page")

# Not `mimetypes`: Windows may call .js plain text, and browsers then refuse the modules.
_CONTENT_TYPES: Final = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

_LEVELS_A_PERIOD: Final = 40
_POPS_A_MINUTE: Final = 10  # a guess at a family's pace


class Asset(NamedTuple):
    body: bytes
    content_type: str


def load_assets(*, simulator: bool) -> dict[str, Asset]:
    """Everything that can be fetched, by its path. No request ever reaches the file system."""
    assets = {
        f"/{file.relative_to(_PAGE).as_posix()}": Asset(file.read_bytes(), content_type)
        for suffix, content_type in _CONTENT_TYPES.items()
        for file in _PAGE.rglob(f"*{suffix}")
    }
    for file in catalogues.FOLDER.glob("*.json"):
        assets[f"/messages/{file.name}"] = Asset(file.read_bytes(), "application/json")
    assets["/"] = assets.pop("/index.html")
    board = _board(simulator) | {"languages": _languages(assets)}
    assets["/board.json"] = Asset(msgspec.json.encode(board), "application/json")
    return assets


def _languages(assets: dict[str, Asset]) -> dict[str, str]:
    """Each catalogue's language, with its name in that language."""
    return {
        Path(path).stem: msgspec.json.decode(asset.body.decode("utf-8-sig"))["language.name"]
        for path, asset in sorted(assets.items())
        if path.startswith("/messages/")
    }


def _board(simulator: bool) -> dict[str, object]:
    return {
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
            }
            for colour in COLOURS
        ],
        "presets": {name: rules.as_words() for name, rules in PRESETS.items()},
        "options": {option: list(map(as_word, values)) for option, values in CHOICES.items()},
        "usualMinutes": {
            name: {players: round(pops / _POPS_A_MINUTE) for players, pops in usual.items()}
            for name, usual in USUAL_POPS.items()
        },
        "holeLights": _legend([*styles.ROLE_STYLES.items(), *styles.EFFECT_STYLES.items()]),
        "dieLights": _legend(styles.DIE_STYLES.items()),
        "notBest": styles.NOT_BEST,
        "marks": MARKS,
        "drawings": DRAWINGS,
        "effects": list(EFFECTS),
        "spoken": get_args(Language),
    }


def _legend(named: Iterable[tuple[str, styles.Style]]) -> dict[str, object]:
    phases = [step / _LEVELS_A_PERIOD for step in range(_LEVELS_A_PERIOD)]
    return {
        name: {
            "tint": style.tint,
            "period": style.period_ms,
            "stagger": style.stagger,
            "levels": [round(style.level(phase), 2) for phase in phases],
        }
        for name, style in named
    }
