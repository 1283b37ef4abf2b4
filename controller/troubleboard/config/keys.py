"""One setting at a time: its type, and the `section.key=value` words in which people write it."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from operator import attrgetter
from typing import Any, Final, Literal, TypeVar, cast

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from troubleboard.config.settings import Config, MqttSettings, SettingError, TableSettings
from troubleboard.errors import InputError, quoted
from troubleboard.game.events import LEVEL_OR_OWN_PLAYER, is_own_player
from troubleboard.layout.choices import SEAT_PLAYERS
from troubleboard.rules import parse_rules
from troubleboard.rules.notation import YES_NO, parse_choice

LONGEST_TIME: Final = 86_400_000

Section = Literal[
    "board",
    "lights",
    "times",
    "rules",
    "names",
    "computers",
    "people",
    "hints",
    "sound",
    "speaker",
    "web",
    "mqtt",
]

_UNITS: Final = {"ms": 1, "s": 1000, "min": 60_000, "m": 60_000, "h": 3_600_000}
_UNPRINTABLE: Final = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_TIME: Final = re.compile(r"([0-9]{1,9}(?:[.,][0-9]{0,9})?|\.[0-9]{1,9}) ?(ms|s|min|m|h)")
_MAY_HOLD_A_PASSWORD: Final = ("mqtt.password", "mqtt.broker", "mqtt.user")
# These can work a terminal, or turn the rest of a sentence round. The joiners U+200C and U+200D
# are not among them, since emoji, Persian and the scripts of India need those.
_NOT_IN_NAMES: Final = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f]"
)
_USUAL_PLAYERS: Final = {player: player for player in SEAT_PLAYERS}
_SWITCH: Final = YES_NO | {"on": True, "off": False}
# Keys that people expect, and whose names would otherwise lead them to an unrelated setting.
_MEANT: Final = {
    **dict.fromkeys(
        ("mqtt.host", "mqtt.hostname", "mqtt.port", "mqtt.server", "mqtt.address", "mqtt.url"),
        'set mqtt.broker to the host and any port, as in "homeassistant.local:1883"',
    ),
    **dict.fromkeys(("sound.device", "speaker.device"), "the speaker is speaker.alsa_device"),
    **dict.fromkeys(
        ("web.user", "web.password"),
        "phones are let in by pairing, and web.private keeps the others from watching",
    ),
    "board.port": "a Pico's port is board.device, and the page's is web.port",
}
_LOOK_UP: Final = "docs/configuration.md lists them all"
_Settings = TypeVar("_Settings", bound=TableSettings)


class Setting(Struct, frozen=True):
    """A new value for one field of one section. `parse_settings` makes them from words."""

    section: Section
    name: str
    value: bool | int | float | str | tuple[int | str, ...]

    def __post_init__(self) -> None:
        if self.key not in setting_keys():
            raise SettingError.unknown("setting", self.key, setting_keys())

    @property
    def key(self) -> str:
        return f"{self.section}.{self.name}"

    @property
    def is_for_the_table(self) -> bool:
        return self.section in TableSettings.__struct_fields__


def parse_settings(words: Mapping[str, str]) -> tuple[Setting, ...]:
    """Read keys and values. A section that is clear may be left out. Raises SettingError."""
    return tuple(_parse_setting(full_key(key), word) for key, word in words.items())


def own_players_in(settings: Iterable[Setting]) -> list[str]:
    seated = (str(setting.value) for setting in settings if setting.section == "computers")
    return list(filter(is_own_player, seated))


def refuse_own_players(settings: Iterable[Setting]) -> None:
    """Raise SettingError for a `module:function`. The network must never choose code to run."""
    if own_players_in(settings):
        raise SettingError(
            "a module:function cannot be seated from here",
            "use --computer or the configuration, or else easy, normal or strong",
        )


def with_settings(config: _Settings, settings: Iterable[Setting]) -> _Settings:
    for setting in settings:
        section = _with_value(getattr(config, setting.section), setting.name, setting.value)
        config = replace(config, **{setting.section: section})
    return config


def with_words(config: _Settings, words: Mapping[str, str]) -> _Settings:
    """Apply words from a file or a store. Those must open, so a name is mended, not refused."""
    mended = {key: without_controls(key, word) for key, word in words.items()}
    return with_settings(config, parse_settings(mended))


def as_words(config: TableSettings) -> dict[str, str]:
    """Every setting but the wiring, as `parse_settings` reads it."""
    words = {f"rules.{option}": value for option, value in config.rules.as_words().items()}
    for section in config.__struct_fields__:
        if section not in ("rules", "wiring"):
            for name, value in asdict(getattr(config, section)).items():
                words[f"{section}.{name}"] = f"{value}ms" if section == "times" else _word(value)
    return words


@cache
def setting_keys() -> tuple[str, ...]:
    return tuple(as_words(Config()))


def check_not_mistaken(key: str) -> None:
    """Raises SettingError for a key that does not exist, if we know what it was meant for."""
    if key in _MEANT:
        raise SettingError(f"there is no setting {key}", _MEANT[key])


def value_of(config: Config, key: str) -> Any:
    return attrgetter(key)(config)


def parse_time(word: str) -> int:
    """Milliseconds, from `80ms`, `1.5s`, `2min` or `1h`."""
    if word == "0":
        return 0
    match = _TIME.fullmatch(word.lower())
    if not match or re.search(r",[0-9]{3}", word):
        raise SettingError(f"cannot read the time {quoted(word)}", "write it as 80ms, 1.5s or 2min")
    time = round(float(match[1].replace(",", ".")) * _UNITS[match[2]])
    if time > LONGEST_TIME:
        raise SettingError(f"{quoted(word)} is too long", "the limit is 24h")
    return time


def _word(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def full_key(key: str) -> str:
    """The key with its section. Raises SettingError."""
    check_not_mistaken(key)
    keys = setting_keys()
    matches = [full for full in keys if key in (full, full.partition(".")[2])]
    if len(matches) > 1:
        raise SettingError(f"{quoted(key)} could mean {' or '.join(matches)}", "write one in full")
    if key.startswith("wiring."):
        raise SettingError(
            "the wiring is set by `trouble calibrate`, by --set wiring.name=NAME, "
            "or in the file's [wiring]"
        )
    if not matches:
        raise SettingError.unknown("setting", key, keys, _LOOK_UP)
    return matches[0]


def _parse_setting(key: str, word: str) -> Setting:
    section: Any
    section, name = key.split(".")
    refused = f"{key} cannot be {'that' if key in _MAY_HOLD_A_PASSWORD else quoted(word)}"
    try:
        checked = _with_value(getattr(Config(), section), name, _value(section, name, word))
    except InputError as error:
        raise SettingError.at(refused, error) from None
    except msgspec.ValidationError as error:
        reason = str(error).partition(" - at `")[0].replace("`", "")
        raise SettingError(f"{refused}: {reason}") from None
    return Setting(section, name, getattr(checked, name))


def _value(section: Section, name: str, word: str) -> object:
    if without_controls(f"{section}.{name}", word) != word:
        raise SettingError("leave out control characters and direction marks")
    if _UNPRINTABLE.search(word):
        raise SettingError("remove its control character")
    if section == "rules":
        if "=" in word:
            raise SettingError("give each rule a setting of its own")
        return getattr(parse_rules(f"{name}={word}"), name)
    if section == "computers":
        return parse_player(word)
    kind = _field_types(section)[name]
    if section == "times":
        time = parse_time(word)
        if not kind.ge <= time <= kind.le:
            raise SettingError(f"use {kind.ge}ms to {kind.le}ms")
        return time
    if isinstance(kind, msgspec.inspect.LiteralType):
        return parse_choice("value", word, {str(choice).lower(): choice for choice in kind.values})
    if isinstance(kind, msgspec.inspect.BoolType):
        return parse_choice("value", word, YES_NO)
    if isinstance(kind, msgspec.inspect.FloatType | msgspec.inspect.IntType):
        return _number(word, kind)
    if name == "discovery" and word.lower() in _SWITCH:
        return MqttSettings().discovery if _SWITCH[word.lower()] else ""
    if isinstance(kind, msgspec.inspect.TupleType | msgspec.inspect.VarTupleType):
        return word.lower().replace(",", " ").split()
    return word


def _number(word: str, kind: msgspec.inspect.FloatType | msgspec.inspect.IntType) -> float:
    is_whole = isinstance(kind, msgspec.inspect.IntType)
    with suppress(msgspec.ValidationError):
        number: float = msgspec.convert(word, int if is_whole else float, strict=False)
        if cast(float, kind.ge) <= number <= cast(float, kind.le):
            return number
    remedy = f"use a {'whole ' * is_whole}number from {kind.ge:g} to {kind.le:g}"
    raise SettingError(f"{remedy}, such as 0.5 for 50%" if kind.le == 1 else remedy)


@cache
def _field_types(section: Section) -> dict[str, Any]:
    struct: Any = msgspec.inspect.type_info(type(getattr(Config(), section)))
    return {field.name: field.type for field in struct.fields}


def _with_value(section: Any, name: str, value: object) -> object:
    """The section with one field changed. Raises msgspec.ValidationError."""
    is_struct = isinstance(section, Struct)
    fields = asdict(section) | {name: value} if is_struct else [*section._replace(**{name: value})]
    return msgspec.convert(fields, type(section), strict=False)


def without_controls(key: str, word: str) -> str:
    """A setting's value, with no control or direction characters if it is a name."""
    return _NOT_IN_NAMES.sub("", word) if key.startswith("names.") else word


def parse_player(word: str, kind: str = "value", known: Mapping[str, str] = _USUAL_PLAYERS) -> str:
    """Read who takes a seat: a person, a level or a `module:function`. Raises InputError."""
    file, _, function = word.partition(":")
    if file.endswith(".py") or (function and not re.match(LEVEL_OR_OWN_PLAYER, word)):
        module = file.rpartition("/")[2].removesuffix(".py")
        example = f"{module}:{function or 'choose'}"
        raise SettingError(
            "a player of your own is written module:function, with no folder and no .py",
            f"try {example}" if re.match(LEVEL_OR_OWN_PLAYER, example) else "try bold:choose",
        )
    if function:
        return word
    return parse_choice(kind, word, known, look_up=f"use {', '.join(known)}, or module:function")
