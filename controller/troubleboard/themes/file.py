"""A theme's theme.toml: its tables, laid over the default theme's, and checked."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Final, NamedTuple, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct

from troubleboard.config.keys import parse_time
from troubleboard.config.settings import Language
from troubleboard.errors import InputError, quoted
from troubleboard.lights.styles import MOST_FLASHES_A_SECOND, ColourName, LightTheme, Style, Tint
from troubleboard.prompts.catalogues import Catalogue
from troubleboard.themes.sounds import Note

FILE_NAME: Final = "theme.toml"

_LONGEST_PERIOD_MS: Final = 10_000
_Level = Annotated[float, Meta(ge=0, le=1)]
_Rhythm = Annotated[tuple[_Level, ...], Meta(min_length=2, max_length=64)]
_Notes = Annotated[tuple[Note, ...], Meta(max_length=32)]
_Wordings = str | Annotated[list[str], Meta(min_length=1, max_length=32)]
_Tables = Mapping[str, Any]
_T = TypeVar("_T")


class ThemeError(InputError):
    """A theme that cannot be used."""


class ThemeFile(NamedTuple):
    lights: LightTheme
    effects: dict[str, tuple[Note, ...]]
    sentences: dict[str, Catalogue]


class _Light(Struct, forbid_unknown_fields=True):
    rhythm: str
    period: str
    low: _Level
    high: _Level
    colour: ColourName | None = None
    for_nobody: ColourName = "white"
    stagger: _Level = 0


def parsed(default: _Tables, own: _Tables) -> ThemeFile:
    """Raises ThemeError."""
    _check_names("table", own, [*default, "sentences"])
    palettes, lights, effects = (
        _laid_over(default[name], _table(name, own), name)
        for name in ("palettes", "lights", "effects")
    )
    rhythms = {
        name: _checked(f"rhythms.{name}", levels, _Rhythm, "write 2 to 64 levels from 0 to 1")
        for name, levels in (default["rhythms"] | _table("rhythms", own)).items()
    }
    for name, palette in palettes.items():
        _check_names("colour", palette, get_args(ColourName))
        palettes[name] = {c: _tint(f"palettes.{name}.{c}", word) for c, word in palette.items()}
    styles: Any = {name: _style(f"lights.{name}", lights[name], rhythms) for name in lights}
    remedy = "write each note as [start in ms, length in ms, hertz]"
    notes = {name: _checked(f"effects.{name}", effects[name], _Notes, remedy) for name in effects}
    spoken = _table("sentences", own)
    _check_names("language", spoken, get_args(Language))
    sentences = {code: _wordings(_table(code, spoken)) for code in spoken}
    return ThemeFile(LightTheme(palettes, styles), notes, sentences)


def _table(name: str, tables: _Tables) -> dict[str, Any]:
    return _checked(name, tables.get(name, {}), dict[str, Any], f"write [{name}] above its keys")


def _laid_over(default: _Tables, own: _Tables, where: str) -> dict[str, Any]:
    """A table within takes from the default's the keys that it lacks."""
    _check_names(f"name under [{where}]", own, default)
    return {
        name: usual | _table(name, own) if isinstance(usual, dict) else own.get(name, usual)
        for name, usual in default.items()
    }


def _check_names(kind: str, names: Iterable[str], known: Iterable[str]) -> None:
    for name in set(names).difference(known):
        raise ThemeError.unknown(kind, name, known)


def _checked(where: str, value: object, kind: type[_T] | Any, remedy: str) -> _T | Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        reason = str(error).replace("`", "").replace(" - at $.", " in ").partition(" - at ")[0]
        raise ThemeError(f"{where}: {reason}", remedy) from None


def _tint(where: str, word: object) -> Tint:
    if not re.fullmatch("#[0-9a-fA-F]{6}", text := str(word)) or text == "#000000":
        raise ThemeError(f"{where} cannot be {quoted(text)}", 'write a colour such as "#ff8c00"')
    red, green, blue = (level / 255 for level in bytes.fromhex(text[1:]))
    return red, green, blue


def _style(where: str, table: _Tables, rhythms: _Tables) -> Style:
    light = _checked(where, table, _Light, "docs/themes.md lists a light's keys")
    try:
        _check_names("rhythm", [light.rhythm], rhythms)
        period = parse_time(light.period)
    except InputError as error:
        raise ThemeError.at(where, error) from None
    if not 0 < period <= _LONGEST_PERIOD_MS:
        raise ThemeError(f"{where} cannot have that period", "use one of up to 10s")
    low, rhythm = min(light.low, light.high), rhythms[light.rhythm]
    colours = light.colour, light.for_nobody
    style = Style(rhythm, period, low, light.high, *colours, light.stagger, light.rhythm)
    if style.flashes_too_often:
        cause = f"{where} flashes more than {MOST_FLASHES_A_SECOND} times a second"
        raise ThemeError(f"{cause}, which can bring on a seizure", "lengthen its period")
    return style


def _wordings(table: _Tables, start: str = "") -> Catalogue:
    """Without quotes round it, TOML reads a key with dots as tables within tables."""
    found: dict[str, Any] = {}
    for name, value in table.items():
        if isinstance(value, dict):
            found |= _wordings(value, f"{start}{name}.")
        else:
            words = _checked(start + name, value, _Wordings, "write its words in quotes")
            found[start + name] = [words] if isinstance(words, str) else words
    return found
