"""A prompt in the voice's words, and every sentence that the voice can come to say.

A wording has blanks, which a prompt's values fill. Some are filled by another entry, which may have
wordings and blanks of its own. A `|` parts a wording into sentences that are recorded one by one,
so that a recording serves many wordings.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, product
from typing import Any, Final, NamedTuple

from troubleboard.prompts.catalogues import Catalogue, load_catalogue
from troubleboard.prompts.prompt import Values, wider_keys
from troubleboard.rules import COLOURS, Colour
from troubleboard.rules.holes import PEGS_EACH, TRACK_LENGTH

# The faces that bring a peg out, for which the voice has recordings.
NAMED_FACES: Final = (*([face] for face in range(1, 7)), [1, 6])

_BLANK: Final = re.compile(r"\{(\w*)\}")

# Blanks that name a player, or else a colour: the value that each is for, and the entries it uses.
_PLAYERS: Final = {
    **{blank: (blank, "seat") for blank in ("player", "roller", "victim")},
    "you": ("player", "you"),
    "caught": ("victim", "you"),
}
_PAINTS: Final = {
    "seat": ("seat", "seat"),
    "playerColour": ("player", "colour"),
    **{blank: ("colour", blank) for blank in ("colour", "peg", "lightColour")},
}
# Blanks that are filled by the entry of their value, and the section that has those entries.
_SECTIONS: Final = {
    "rule": "barred",
    **{b: b for b in ("pegs", "remark", "obstacle", "outcome", "whichPeg", "holesOff", "wins")},
}
# The values that the other blanks can have.
_RANGES: Final[Mapping[str, Sequence[object]]] = {
    "die": range(1, 7),
    "distance": range(2, TRACK_LENGTH),
    "slot": range(1, PEGS_EACH + 1),
    "faces": NAMED_FACES,
    "players": [group for size in (2, 3, 4) for group in combinations(COLOURS, size)],
    "pair": list(combinations(COLOURS, 2)),
    "winners": [group for size in (1, 2) for group in combinations(COLOURS, size)],
    **dict.fromkeys(("player", "roller", "victim", "seat", "colour"), COLOURS),
}
_PARTS: Final = {"and", "or", "nameAndColour", "you", "seat", "colour", "peg", "lightColour"}


class Cast(NamedTuple):
    """What the players are called: by the paint of their seats, unless they have `names`."""

    paint: Callable[[Colour], Colour] = lambda seat: seat
    names: Mapping[Colour, str] = {}


@cache
def entry_for(key: str, by_rhythm: bool = False) -> str | None:
    """The entry that tells a prompt. With `by_rhythm`, one that calls no light by its colour."""
    english = load_catalogue("en")
    entry = next((each for each in wider_keys(key) if each in english), None)
    return f"{entry}.byRhythm" if by_rhythm and f"{entry}.byRhythm" in english else entry


def sentences_for(
    entry: str,
    values: Values,
    catalogue: Catalogue,
    cast: Cast,
    wording_of: Callable[[str], int] = lambda entry: 0,
) -> list[str]:
    """`wording_of` picks the wording of each entry that is used, by a number of any size."""
    parts = map(str.strip, _text_of(entry, values, catalogue, cast, wording_of).split("|"))
    return [part[0].upper() + part[1:] for part in parts if part]


def _text_of(
    entry: str, values: Values, catalogue: Catalogue, cast: Cast, wording_of: Callable[[str], int]
) -> str:
    def filling(blank: re.Match[str]) -> str:
        if inner := _entry_in(blank[1], values):
            return _text_of(inner, values, catalogue, cast, wording_of)
        # A name is a user's text, and parts nothing.
        return _word_for(blank[1], values, catalogue, cast).replace("|", " ")

    wordings = catalogue[entry]
    return _BLANK.sub(filling, wordings[wording_of(entry) % len(wordings)])


def every_sentence(catalogue: Catalogue) -> set[str]:
    """All that its entries can come to, with no names."""
    whole = (text for key in catalogue if not is_only_a_part(key) for text in catalogue[key])
    found = set()
    for template in _templates(whole, catalogue):
        names, with_template = sorted(values_used_by([template])), {**catalogue, "": [template]}
        for chosen in product(*(_RANGES[name] for name in names)):
            values: Any = dict(zip(names, chosen, strict=True))
            if "victim" not in values or values["victim"] != values.get("player"):
                found.update(sentences_for("", values, with_template, Cast()))
    return found


def values_used_by(wordings: Iterable[str]) -> set[str]:
    blanks = (blank for wording in wordings for blank in _BLANK.findall(wording))
    return {(_PLAYERS | _PAINTS).get(blank, (blank,))[0] for blank in blanks}


def is_only_a_part(key: str) -> bool:
    return key.partition(".")[0] in {*_PARTS, *_SECTIONS.values()}


def _templates(wordings: Iterable[str], catalogue: Catalogue) -> Iterator[str]:
    """Each sentence of these wordings, with each inner entry that it can have written out."""
    for part in {part for wording in wordings for part in wording.split("|")}:
        blank = next((b for b in _BLANK.findall(part) if b in _SECTIONS or b == "roll"), None)
        if blank is None:
            yield part
            continue
        section = f"{_SECTIONS.get(blank)}."
        keys = ["rolled"] if blank == "roll" else [k for k in catalogue if k.startswith(section)]
        inner = (part.replace(f"{{{blank}}}", text) for key in keys for text in catalogue[key])
        yield from _templates(inner, catalogue)


def _entry_in(blank: str, values: Mapping[str, object]) -> str | None:
    if blank == "roll":
        return "rolled"
    return f"{_SECTIONS[blank]}.{values[blank]}" if blank in _SECTIONS else None


def _word_for(blank: str, values: Mapping[str, Any], catalogue: Catalogue, cast: Cast) -> str:
    def painted(section: str, seat: Colour) -> str:
        return catalogue[f"{section}.{cast.paint(seat)}"][0]

    def called(section: str, seat: Colour, together: Sequence[Colour] = ()) -> str:
        """A player's name, with the colour if a namesake plays who is not named `together`."""
        name = cast.names.get(seat, "")
        if not any(map(str.isalnum, name)):  # It is all emoji or punctuation.
            return painted(section, seat)
        others = (other for c, other in cast.names.items() if c not in (seat, *together))
        if name.casefold() in map(str.casefold, others):
            return catalogue["nameAndColour"][0].format(name=name, colour=painted("colour", seat))
        return name

    def listed(items: Iterable[object], joint: str) -> str:
        *others, last = dict.fromkeys(map(str, items))
        return catalogue[joint][0].format(others=", ".join(others), last=last) if others else last

    if blank in _PLAYERS:
        return called(_PLAYERS[blank][1], values[_PLAYERS[blank][0]])
    if blank in _PAINTS:
        return painted(_PAINTS[blank][1], values[_PAINTS[blank][0]])
    if blank in ("players", "winners", "pair"):
        seats = sorted(values[blank], key=lambda seat: COLOURS.index(cast.paint(seat)))
        side = () if blank == "players" else seats
        return listed((called("seat", seat, side) for seat in seats), "and")
    return listed(values[blank], "or") if blank == "faces" else str(values[blank])
