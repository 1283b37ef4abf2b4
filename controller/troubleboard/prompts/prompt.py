"""One thing that people should be told, in no language."""

from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from troubleboard.rules import Colour


class Values(TypedDict, total=False):
    """What fills the blanks of a sentence. A name means the same in every prompt."""

    player: Colour  # who is to act, or has acted
    roller: Colour  # who popped `die`
    victim: Colour  # whose peg `player` has captured
    seat: Colour  # a player who is called by colour
    partner: Colour  # of `seat`
    players: list[Colour]
    winners: list[Colour]
    pair: list[Colour]  # partners who have won
    wins: int  # in the series
    colour: Colour  # of a peg
    colours: list[Colour]
    die: int
    faces: list[int]  # those that bring a peg out of Home
    tries: int  # those that are left
    pegs: int  # for each player
    place: int  # from 1, for the winner
    source: str  # a hole or a Home, as are `target` and `holes`
    target: str
    holes: list[str]
    moves: list[list[str]]  # the source and the target of each
    rule: str  # the house rule that bars a move
    obstacle: str  # why there is no move: an Obstacle, "notOut" or "barred"
    remark: str  # what is worth saying of that: "first", "again", "long" or "missedWin"
    whichPeg: str  # where a peg is: "home", "start", "next", "track" or "finish"
    distance: int  # from its START
    slot: int  # of Finish
    holesOff: int  # in a miscount
    choice: str  # of the chooser, without its seat
    outcome: str  # what `choice` would bring about


class Prompt(NamedTuple):
    """`key` names the situation. A dotted key is a special case of the key before its last dot.

    The rest keeps the voice from repeating itself: a topic is news once for each `occasion`, and
    only its first prompt is. With neither given, a prompt is news once in a game.
    """

    key: str
    values: Values = Values()
    topic: str | None = None
    occasion: object = None


def wider_keys(key: str) -> Iterator[str]:
    """The key, and then each that it is a special case of: "a.b.c", "a.b", "a"."""
    while key:
        yield key
        key = key.rpartition(".")[0]
