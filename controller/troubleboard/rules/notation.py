"""Reading positions, rolls and house rules from one line of text."""

import re
from collections.abc import Mapping
from typing import Any, Final, NamedTuple, TypeVar

from troubleboard.errors import quoted
from troubleboard.rules.errors import NotationError
from troubleboard.rules.holes import (
    AT_HOME,
    COLOURS,
    HOLES,
    HOME,
    HOME_COLOUR,
    PEGS_EACH,
    PROGRESS,
    ROUTE,
    Colour,
)
from troubleboard.rules.house_rules import CHOICES, DEFAULT, PRESETS, HouseRules, as_word
from troubleboard.rules.position import TURN_COUNTS, Pegs, Position
from troubleboard.rules.sides import check_colours

LONGEST_LINE: Final = 4096
YES_NO: Final = {"yes": True, "no": False, "true": True, "false": False}

_POSITION_KEYS: Final = (*COLOURS, "turn", *TURN_COUNTS)
_PRESET_NAMES: Final = PRESETS | {"standard": DEFAULT}  # as the page calls it
_T = TypeVar("_T")


class Roll(NamedTuple):
    position: Position
    die: int
    rules: HouseRules


def parse_position(text: str) -> Position:
    """Read `red=T5,F4,H,H blue=T8,H,H,H turn=red`."""
    return _position(_known_pairs(text, _POSITION_KEYS))


def parse_rules(text: str, base: HouseRules = DEFAULT) -> HouseRules:
    """Read `overshoot=bounce enter_on=1,6`, which may follow a preset: `classic lane_jumps=no`."""
    first, *rest = text.lower().split(maxsplit=1) or [""]
    if first in _PRESET_NAMES or (first and "=" not in text and first not in HouseRules._fields):
        base, text = parse_preset(first), "".join(rest)
    return _rules(_known_pairs(text, HouseRules._fields), base)


def parse_preset(word: str) -> HouseRules:
    return parse_choice("preset", word, _PRESET_NAMES)


def rules_for(position: Position, rules: HouseRules) -> HouseRules:
    """The rules of a game that begins here, for which the position says how many pegs there are."""
    check_colours(position.colours, rules)
    return rules._replace(pegs=position.pegs_each)


def parse_roll(text: str, base: HouseRules = DEFAULT) -> Roll:
    """Read a position followed by `die=N` and any house rules."""
    pairs = _known_pairs(text, (*_POSITION_KEYS, "die", *HouseRules._fields))
    position = _position(pairs)
    if "die" not in pairs:
        raise NotationError("the roll is missing", "add one, such as die=3")
    die, rules = parse_die(pairs["die"]), _rules(pairs, base)
    if "pegs" in pairs and rules.pegs != position.pegs_each:
        raise NotationError(
            f"the line says pegs={rules.pegs}, but each colour lists {position.pegs_each}",
            "leave out pegs=, since the position says how many there are",
        )
    return Roll(position, die, rules_for(position, rules))


def parse_die(word: str) -> int:
    if word not in ("1", "2", "3", "4", "5", "6"):
        raise NotationError(f"the die cannot show {quoted(word)}", "use 1 to 6")
    return int(word)


def parse_colour(word: str) -> Colour:
    return parse_choice("colour", word, {colour: colour for colour in COLOURS})


def parse_hole(word: str) -> str:
    if word.upper() not in HOLES:
        raise NotationError(
            f"no hole is called {quoted(word)}",
            "use T0 to T27, a Home hole such as RH1, or a Finish slot such as RF4",
        )
    return word.upper()


def parse_hole_or_home(word: str) -> str:
    return word.upper() if word.upper() in HOME.values() else parse_hole(word)


def parse_choice(kind: str, word: str, choices: Mapping[str, _T], look_up: str = "") -> _T:
    if word.lower() not in choices:
        raise NotationError.unknown(kind, word.lower(), filter(None, choices), look_up)
    return choices[word.lower()]


def parse_pegs(colour: Colour, text: str) -> Pegs:
    names = text.upper().split(",")
    if not text or len(names) > PEGS_EACH:
        raise NotationError(
            f"{colour} needs 1 to 4 pegs, not {len(names) if text else 0}",
            f"write H for each one at Home, as in {colour}=T5,H,H,H",
        )
    return tuple(sorted((_progress(colour, name) for name in names), reverse=True))


def parse_pairs(text: str) -> dict[str, str]:
    """Split `a=1 b = 2, 3` into keys, in lower case, and their values."""
    if len(text) > LONGEST_LINE:
        raise NotationError(f"the line is over {LONGEST_LINE} characters long", "shorten it")
    pairs: dict[str, str] = {}
    for word in re.sub(r" ?([=,]) ?", r"\1", " ".join(text.split())).split():
        key, equals, value = word.partition("=")
        if not key or not equals or "=" in value:
            raise NotationError(
                f"cannot read {quoted(word)}", "write KEY=VALUE, with spaces between"
            )
        if key.lower() in pairs:
            raise NotationError(f"{quoted(key)} is given twice", "remove one")
        pairs[key.lower()] = value
    return pairs


def _known_pairs(text: str, keys: tuple[str, ...]) -> dict[str, str]:
    pairs = parse_pairs(text)
    for key in pairs:
        if key not in keys:
            raise NotationError.unknown("key", key, keys)
    return pairs


def _progress(colour: Colour, name: str) -> int:
    if name == "H" or HOME_COLOUR.get(name) == colour:
        return AT_HOME
    hole = colour[0].upper() + name if name.startswith("F") else name
    if hole not in PROGRESS[colour]:
        raise NotationError(
            f"a {colour} peg cannot stand on {quoted(name)}", "use T0 to T27, F1 to F4, or H"
        )
    return PROGRESS[colour][hole]


def _position(pairs: Mapping[str, str]) -> Position:
    seats = tuple(parse_pegs(c, pairs[c]) if c in pairs else () for c in COLOURS)
    playing = [colour for colour in COLOURS if colour in pairs]
    if len(playing) < 2:
        raise NotationError("a game needs two colours or more, as in red=H,H,H,H blue=T8,H,H,H")
    _check_same_number(seats)
    if "turn" not in pairs:
        raise NotationError("the turn is missing", f"add one, such as turn={playing[0]}")
    turn = parse_colour(pairs["turn"])
    if turn not in playing:
        raise NotationError(f"{turn} has the turn but no pegs", f"use one of {', '.join(playing)}")
    holes = [ROUTE[c][p] for c, pegs in zip(COLOURS, seats, strict=True) for p in pegs if p >= 0]
    for hole in holes:
        if holes.count(hole) > 1:
            raise NotationError(f"two pegs stand on {hole}", "move one of them")
    counts = {str(count): count for count in range(3)}
    so_far = (parse_choice(f"{key} value", pairs.get(key, "0"), counts) for key in TURN_COUNTS)
    return Position(seats, turn, *so_far)


def _check_same_number(seats: tuple[Pegs, ...]) -> None:
    counts = {colour: len(pegs) for colour, pegs in zip(COLOURS, seats, strict=True) if pegs}
    fewest, most = min(counts, key=counts.__getitem__), max(counts, key=counts.__getitem__)
    if counts[fewest] != counts[most]:
        raise NotationError(
            f"{fewest} needs {counts[most]} pegs, not {counts[fewest]}, to match {most}",
            "give every colour the same number of pegs, with H for each one at Home",
        )


def _rules(pairs: Mapping[str, str], base: HouseRules) -> HouseRules:
    return base._replace(**{key: _option(key, pairs[key]) for key in pairs if key in base._fields})


def _option(option: str, word: str) -> Any:
    if option == "enter_on":
        return _faces(word)
    values = CHOICES[option]
    words = YES_NO if isinstance(values[0], bool) else {as_word(value): value for value in values}
    return parse_choice(f"{option} value", word, words)


def _faces(text: str) -> tuple[int, ...]:
    try:
        return tuple(sorted({parse_die(word) for word in text.split(",")}))
    except NotationError as error:
        raise NotationError(
            f"enter_on: {error.cause}", f"{error.remedy}, as in enter_on=1,6"
        ) from None
