"""Something true and kind to say of each player, when a game has been won."""

from collections import Counter
from functools import lru_cache
from itertools import groupby, product
from typing import Final, Literal

from troubleboard.game.game import Game, Pop
from troubleboard.game.moments import enters_finish
from troubleboard.rules import Colour
from troubleboard.rules.holes import HOME

Award = Literal[
    "captures",
    "sixes",
    "wait",
    "comebacks",
    "firstIn",
    "distance",
    "neverCaught",
    "pegIn",
    "oneCapture",
    "stayed",
]

# The most of anything is worth a mention only from this many.
_NOTABLE: Final = 2


@lru_cache(maxsize=1)
def awards(game: Game) -> dict[Colour, Award]:
    """The winners come last. As far as can be, no two players get the same award."""
    players = sorted(game.position.colours, key=game.winners.__contains__)
    earned = _earned(game)
    # Whatever the others get, one of a player's first few awards is still free.
    choices = product(*(enumerate(earned[player][: len(players)]) for player in players))
    best = min(choices, key=lambda way: (-len({a for _, a in way}), sum(n for n, _ in way)))
    return {player: award for player, (_, award) in zip(players, best, strict=True)}


def _earned(game: Game) -> dict[Colour, list[Award]]:
    """All that is true of each player, the most special first."""
    pops = list(game.pops())[::-1]
    moves = [(pop.colour, pop.die, pop.move) for pop in pops if pop.move]
    captures = Counter(colour for colour, _, move in moves if move.captures)
    caught = Counter(move.captures for _, _, move in moves if move.captures)
    arrivals = [colour for colour, _, move in moves if enters_finish(colour, move)]
    steps = Counter[Colour]()
    for colour, die, move in moves:
        steps[colour] += 1 if move.source == HOME[colour] else die
    # A game that was set up half played may have had a peg in Finish before the first that we saw.
    saw_every_arrival = len(arrivals) == sum(hole[1] == "F" for hole in game.owners)
    holders: dict[Award, list[Colour]] = {
        "captures": _alone_at_the_top(captures),
        "sixes": _alone_at_the_top(Counter(pop.colour for pop in pops if pop.die == 6)),
        "wait": _alone_at_the_top(_longest_waits(pops)),
        "comebacks": _alone_at_the_top(caught),
        "firstIn": arrivals[:1] if saw_every_arrival else [],
        "distance": _alone_at_the_top(steps),
        "neverCaught": [colour for colour in steps if colour not in caught],
        "pegIn": arrivals,
        "oneCapture": list(captures),
        "stayed": list(game.position.colours),
    }
    return {c: [award for award in holders if c in holders[award]] for c in game.position.colours}


def _alone_at_the_top(counts: Counter[Colour]) -> list[Colour]:
    most = max([_NOTABLE, *counts.values()])
    leaders = [colour for colour, count in counts.items() if count == most]
    return leaders if len(leaders) == 1 else []


def _longest_waits(pops: list[Pop]) -> Counter[Colour]:
    waits = Counter[Colour]()
    by_player = sorted(pops, key=lambda pop: pop.colour)
    for (colour, has_moved), run in groupby(by_player, lambda pop: (pop.colour, bool(pop.move))):
        if not has_moved:
            waits[colour] = max(waits[colour], len(list(run)))
    return waits
