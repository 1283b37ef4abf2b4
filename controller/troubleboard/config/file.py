"""The TOML configuration file, however an editor saved it."""

import logging
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Final

from msgspec.structs import replace

from troubleboard.config.keys import (
    check_not_mistaken,
    setting_keys,
    value_of,
    with_words,
    without_controls,
)
from troubleboard.config.settings import Config
from troubleboard.config.wiring import WIRING_KEYS, doubt_about, with_board_named, with_wiring
from troubleboard.errors import InputError, quoted
from troubleboard.files import as_text, without_marks
from troubleboard.layout.wiring import WS2812B_MA
from troubleboard.rules.notation import parse_preset

FILE_NAME: Final = "config.toml"
INSTALLER_FILE_NAME: Final = "installer.toml"
LARGEST_FILE: Final = 65_536
LONGEST_LINE: Final = 1000

# The time that tomllib takes grows with the square of the number of a key's parts.
_KEY_OF_MANY_PARTS: Final = re.compile(r"(?:[^#=.]*\.){8}")
_TYPOGRAPHY: Final = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0", '"""\'\' ')

_log = logging.getLogger(__name__)


class ConfigFileError(InputError):
    """A configuration file that cannot be used."""


def with_file(config: Config, path: Path, is_wiring_named: bool = False) -> Config:
    """Apply a file, over the installer's choices if they lie beside it. Raises ConfigFileError.

    `is_wiring_named` says that `config` has a named wiring which outranks the file's `wiring.name`.
    """
    installers = path.parent / INSTALLER_FILE_NAME
    if path != installers and may_exist(installers):
        config = with_file(config, installers, is_wiring_named)
    try:
        return with_toml(config, read_limited(path), is_wiring_named)
    except InputError as error:
        raise ConfigFileError.at(path, error) from None


def may_exist(path: Path) -> bool:
    """True for a file in a closed folder too, so that reading it says what is wrong."""
    try:
        return path.exists()
    except OSError:
        return True


def read_limited(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        remedy = "run this with sudo" if isinstance(error, PermissionError) else "check the name"
        raise ConfigFileError(f"{error.strerror}", remedy) from None
    if len(data) > LARGEST_FILE:
        raise ConfigFileError(f"it is over {LARGEST_FILE // 1024} KiB", "is it the right file?")
    return data


def with_toml(config: Config, data: bytes, is_wiring_named: bool = False) -> Config:
    sections = _tidied(parse_toml(data))
    # The wiring goes first, since its name brings settings that the other sections may override.
    for section, table in sorted(sections.items(), key=lambda item: item[0] != "wiring"):
        if not isinstance(table, dict):
            raise _misplaced(None, section)
        if section not in Config.__struct_fields__:
            raise ConfigFileError.unknown("section", section, Config.__struct_fields__)
        values = _tidied(table)
        if section == "rules" and "preset" in values:
            config = replace(
                config, rules=parse_preset(_word("rules.preset", values.pop("preset")))
            )
        for name in values:
            check_not_mistaken(f"{section}.{name}")
            if f"{section}.{name}" not in _all_keys():
                raise _misplaced(section, name)
        if section == "wiring":
            board_name = values.pop("name", "")
            config = config if is_wiring_named else with_board_named(config, board_name)
            config = replace(config, wiring=with_wiring(config.wiring, values))
            if "lights" in values and (doubt := doubt_about(config.wiring.lights)):
                _log.warning("%s", doubt)
        else:
            keyed = {f"{section}.{name}": value for name, value in values.items()}
            config = with_owners_words(config, {key: _word(key, keyed[key]) for key in keyed})
    return config


def with_owners_words(config: Config, words: Mapping[str, str]) -> Config:
    """`with_words`, and a warning for each name that it mends."""
    config = with_words(config, words)
    for key, word in words.items():
        if without_controls(key, word) != word:
            _log.warning(
                "%s: dropped the control characters and direction marks in %s; retype the name",
                key,
                quoted(word),
            )
    return config


def within_the_fuse(config: Config) -> Config:
    """Hold the limiter to what a board's fuse allows. Nothing is refused, so that it starts."""
    if (most := config.most_ma) is None:
        return config
    look = config.lights
    held = {"budget_ma": min(look.budget_ma, most), "pixel_ma": max(look.pixel_ma, WS2812B_MA)}
    for key, value in held.items():
        if value != (wanted := getattr(look, key)):
            _log.warning(
                "lights.%s is held to %d, since this board's fuse does not allow %d",
                key,
                value,
                wanted,
            )
    return replace(config, lights=replace(look, **held))


def _lines(data: bytes) -> list[str]:
    lines = re.split(r"\r\n?|\n", without_marks(as_text(data)))
    for number, line in enumerate(lines, start=1):
        if len(line) > LONGEST_LINE:
            raise ConfigFileError(
                f"line {number} is over {LONGEST_LINE} characters long", "split it"
            )
        if _KEY_OF_MANY_PARTS.match(line):
            raise ConfigFileError(f"line {number} names no setting", "is it the right file?")
    return lines


def parse_toml(data: bytes) -> dict[str, object]:
    """Raises InputError."""
    lines = _lines(data)
    text = "\n".join(lines) + "\n"
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(text.translate(_TYPOGRAPHY))
    except RecursionError:
        raise ConfigFileError("its brackets nest too deeply", "is it the right file?") from None
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), lines) from None


def _syntax_error(message: str, lines: list[str]) -> ConfigFileError:
    place = re.search(r"\(at line (\d+), column \d+\)$", message)
    if not place:
        return ConfigFileError("it ends inside a list or a quotation", "close that")
    text = lines[int(place[1]) - 1].strip()
    name = _tidy_name(re.split(r"[^\w-]", text)[0])
    keys = [key for key in setting_keys() if key.endswith(f".{name}")]
    # Any other line may hold a password, or be the rest of one.
    headings = [line for line in lines[: int(place[1])] if line.lstrip().startswith("[")]
    is_harmless = keys and "mqtt" not in " ".join(headings[-1:] + keys).lower()
    line = f"line {place[1]}, {quoted(text)}" if is_harmless else f"line {place[1]}"
    if message.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        return ConfigFileError(f"{line}, repeats an earlier key or section", "keep one")
    if keys and isinstance(value_of(Config(), keys[0]), bool):
        remedy = f"write {name} = true or {name} = false, in lower case"
    else:
        remedy = (
            "write [section] or key = value, with true and false in lower case, "
            'a point in numbers (0.5) and quotes round words and times ("300ms")'
        )
    return ConfigFileError(f"cannot read {line}", remedy)


def _tidied(table: Mapping[str, object]) -> dict[str, object]:
    tidy: dict[str, object] = {}
    for key, value in table.items():
        name = _tidy_name(key)
        if name in tidy:
            raise ConfigFileError(f"{quoted(key)} is given twice", "keep one")
        tidy[name] = value
    return tidy


def _tidy_name(key: str) -> str:
    return key.lower().replace("-", "_")


def _all_keys() -> list[str]:
    return [*setting_keys(), "rules.preset", *(f"wiring.{name}" for name in WIRING_KEYS)]


def _misplaced(section: str | None, name: str) -> ConfigFileError:
    homes = [f"[{key.partition('.')[0]}]" for key in _all_keys() if key.endswith(f".{name}")]
    if name in Config.__struct_fields__ and section is None and not homes:
        return ConfigFileError(f"{name} is a section", f"write [{name}], with its keys below it")
    if homes:
        return ConfigFileError(
            f"{quoted(name)} belongs under {' or '.join(homes)}", "move it there"
        )
    near = [key for key in _all_keys() if section is None or key.startswith(f"{section}.")]
    kind = f"[{section}] setting" if section else "setting"
    return ConfigFileError.unknown(kind, name, (key.partition(".")[2] for key in near))


def _word(key: str, value: object) -> str:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str | int | float) for item in items):
        raise ConfigFileError(f"{key} must be a number, true, false, or words in quotes")
    # The text would be "true". Only `discovery` is a switch as well.
    is_text = key == "rules.preset" or isinstance(value_of(Config(), key), str)
    if is_text and key != "mqtt.discovery" and any(isinstance(item, bool) for item in items):
        raise ConfigFileError(
            f"{key} takes words, and not true or false", "put them in quotes, or leave it out"
        )
    return ",".join(str(item).lower() if isinstance(item, bool) else str(item) for item in items)
