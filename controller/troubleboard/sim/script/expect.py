"""A script's `expect` line: reading it, and checking it against the state."""

from typing import Final, get_args

from troubleboard.api.state import State
from troubleboard.errors import InputError, quoted
from troubleboard.lights.styles import Role
from troubleboard.referee.faults import Outage
from troubleboard.rules import COLOURS, HOLES, Position
from troubleboard.rules.notation import (
    parse_choice,
    parse_colour,
    parse_die,
    parse_hole_or_home,
    parse_pairs,
    parse_pegs,
)

Expectation = dict[str, list[str]]

_PHASES: Final = ("setup", "rolloff", "pop", "move", "over")
_KEYS: Final = ("phase", "turn", "die", *COLOURS, "lift", "place", "faults", "places", "alarms")
_UNORDERED: Final = ("lift", "place", "faults")


def parse_expectation(text: str) -> Expectation:
    pairs = parse_pairs(text)
    if not pairs:
        raise InputError("expect needs something to check, as in: expect phase=pop turn=red")
    expectation = {}
    for key, value in pairs.items():
        key = key.upper() if key.upper() in HOLES else key
        if key not in (*_KEYS, *HOLES):
            raise InputError.unknown("key", key, (*_KEYS, "a hole"))
        expectation[key] = [] if value == "-" else _values(key, value)
    return expectation


def check(expectation: Expectation, state: State) -> None:
    """Compare the state with what is expected. Raises AssertionError, with every difference."""
    failures = [
        f"{key}={_written(wanted)}, but it is {_written(found)}"
        for key, wanted in expectation.items()
        if (found := _found(key, state)) != wanted
    ]
    if failures:
        raise AssertionError(f"expected {'; '.join(failures)}")


def _written(values: list[str]) -> str:
    return ",".join(values) or "-"


def _values(key: str, text: str) -> list[str]:
    words = text.lower().split(",")
    if key in COLOURS:
        colour = parse_colour(key)
        return (
            Position.start([colour]).with_pegs(colour, parse_pegs(colour, text)).peg_names(colour)
        )
    if key in _UNORDERED:
        others = list(map(str, Outage)) if key == "faults" else ()
        return sorted({word if word in others else parse_hole_or_home(word) for word in words})
    if key == "places":
        return [parse_colour(word) for word in words]
    if key == "turn":
        return [parse_colour(text)]
    if key == "die":
        return [str(parse_die(text))]
    if key == "alarms":
        if not (text.isascii() and text.isdigit() and len(text) < 10):
            raise InputError(f"alarms cannot be {quoted(text)}", "use a count, such as alarms=0")
        return [str(int(text))]
    kind, names = ("phase", _PHASES) if key == "phase" else ("role", get_args(Role))
    return [parse_choice(kind, text, {name: name for name in names})]


def _found(key: str, state: State) -> list[str]:
    if key in COLOURS:
        return state["pegs"].get(parse_colour(key), [])
    value = state["roles"].get(key) if key in HOLES else state.get(key)
    if isinstance(value, list):
        return sorted(value) if key in _UNORDERED else value
    return [] if value is None else [str(value)]
