import json
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import closing
from functools import partial
from random import Random
from typing import Final, cast

import click

from troubleboard.cli._common import BadInputError, explained, rules_option
from troubleboard.computers.own_players import OwnPlayers, PlayerError
from troubleboard.config.keys import parse_player
from troubleboard.game.events import is_own_player
from troubleboard.players import LEVELS, Level
from troubleboard.players.matches import Seat, confidence_interval, seating, winners
from troubleboard.rules import DEFAULT, Colour, HouseRules, Move, Position, legal_moves, side_of
from troubleboard.rules.sides import check_colours

_LEVEL_NAMES: Final[Mapping[str, Level]] = {level: level for level in LEVELS} | {"random": "easy"}


@click.command()
@click.argument("players", nargs=-1)
@click.option(
    "--games", type=click.IntRange(1, 10**9), default=1000, show_default=True, help="How many."
)
@rules_option
@click.option(
    "--seed", type=int, default=0, show_default=True, help="The same seed plays the same games."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as one line of JSON.")
def match(
    players: tuple[str, ...], games: int, rules: HouseRules | None, seed: int, as_json: bool
) -> None:
    """Play computer players against each other.

    \b
    PLAYERS are two to four of easy (or random), normal, strong and module:function:
      trouble match strong normal --games 20000 --rules classic
    With partners=yes they are four, or two who play a side each.
    """
    if not 2 <= len(players) <= 4:
        raise BadInputError(
            f"a match needs 2 to 4 players, not {len(players)}; try: trouble match strong normal"
        )
    rules = rules or DEFAULT
    with explained(), closing(OwnPlayers(seed)) as own_players:
        seats = seating([parse_player(word, "level", _LEVEL_NAMES) for word in players], rules)
        check_colours(seats, rules)
        own_players.admit(seats.values())
        own = {c: partial(_own_move, own_players, p) for c, p in seats.items() if is_own_player(p)}
        playing = cast(dict[Colour, Seat], seats | own)
        results = _with_progress(winners(playing, games, rules, Random(seed)), games)
        wins = Counter(colour for winner in results for colour in side_of(winner, rules))
    if as_json:
        shares = [
            {
                "colour": colour,
                "level": level,
                "wins": wins[colour],
                "share": round(wins[colour] / games, 5),
                "interval": [round(end, 5) for end in confidence_interval(wins[colour], games)],
                **({"failures": 0} if colour in own else {}),
            }
            for colour, level in seats.items()
        ]
        conditions = {"games": games, "seed": seed, "rules": rules.as_words()}
        click.echo(json.dumps({**conditions, "players": shares}))
        return
    click.echo(f"{games:,} game{'s' * (games > 1)}, seed {seed}, {rules}")
    width = max(6, *map(len, seats.values()))
    click.echo(f"{'seat':8}{'player':{width}}{'wins':>10}{'share':>8}  95% interval")
    for colour, level in seats.items():
        won = wins[colour]
        low, high = confidence_interval(won, games)
        click.echo(f"{colour:8}{level:{width}}{won:10,}{won / games:8.1%}  {low:.1%} to {high:.1%}")


def _own_move(
    players: OwnPlayers, name: str, position: Position, die: int, rules: HouseRules
) -> Move | None:
    """A failure ends the match: with a stand-in, the result would be another player's."""
    if not legal_moves(position, die, rules):
        return None
    try:
        return players.choose(name, position, die, rules)
    except PlayerError as error:
        click.echo(error.traceback, err=True, nl=False)
        raise click.ClickException(f"{error}\nThe roll was: {position} die={die}") from None


def _with_progress(results: Iterable[Colour], games: int) -> Iterable[Colour]:
    if not sys.stderr.isatty():
        return results
    from rich.console import Console
    from rich.progress import track

    return track(results, "Playing", total=games, console=Console(stderr=True), transient=True)
