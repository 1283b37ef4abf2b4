import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Final

import click

from troubleboard.cli import _common
from troubleboard.game.people import Player
from troubleboard.game.words import in_words
from troubleboard.rules import Colour
from troubleboard.store.errors import DamagedError, StoreError, loss_in_words
from troubleboard.store.games import StoredGame, StoredGames, open_stored_games

_OUTCOMES: Final = {
    "won": "{} won",
    "walkover": "{} won by walkover",
    "playing": "no winner yet",
    "abandoned": "no winner",
}


@click.command()
@click.argument("number", type=int, required=False)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--sim", "simulator", is_flag=True, help="Read the simulator's games.")
@_common.state_dir_option
def games(number: int | None, as_json: bool, simulator: bool, state_dir: Path | None) -> None:
    """List the saved games, or print game NUMBER move by move."""
    folder = state_dir or _common.default_state_dir(simulator)
    with _common.explained(StoreError), open_stored_games(folder) as stored:
        if stored.damage:
            click.echo(f"The store is damaged ({stored.damage}); run `trouble doctor`.", err=True)
        if number is None and as_json:
            click.echo(json.dumps([saved.summary() for saved in _readable(stored)]))
        elif not stored:
            hint = "" if simulator or state_dir else " For the simulator's, add --sim."
            if number is not None:
                raise _common.BadInputError(f"{folder} has no games.{hint}")
            click.echo(f"{folder} has no games.{hint}")
        elif number is None:
            for saved in _readable(stored):
                click.echo(_headline(saved))
        elif not 1 <= number <= len(stored):
            raise _common.BadInputError(f"there is no game {number}; use 1 to {len(stored)}")
        elif as_json:
            click.echo(json.dumps(_game(stored, number).as_json()))
        else:
            saved = _game(stored, number)
            click.echo(_headline(saved))
            for (at, event), game in zip(saved.entries, saved.games, strict=True):
                click.echo(f"{_local(at, '%H:%M:%S')}  {in_words(event, game)}")


def _game(stored: StoredGames, number: int) -> StoredGame:
    saved = stored.game(number)
    if saved.damaged_from:
        click.echo(f"Warning: {loss_in_words(number, saved.damaged_from)}.", err=True)
    return saved


def _readable(stored: StoredGames) -> Iterator[StoredGame]:
    for number in range(1, len(stored) + 1):
        try:
            yield _game(stored, number)
        except DamagedError as error:
            click.echo(f"Game {number} cannot be read: {error}", err=True)


def _headline(saved: StoredGame) -> str:
    last, played_by = saved.games[-1], saved.played_by
    result = _OUTCOMES[saved.outcome].format(" and ".join(last.winners))
    if others := last.places[len(last.winners) :]:
        result += f", then {', '.join(others)}"
    if saved.damaged_from:
        result += f" (damaged from event {saved.damaged_from})"
    started = _local(saved.entries[0].at, "%Y-%m-%d %H:%M")
    players = ", ".join(
        _seat(colour, played_by) + " in light" * (colour in last.in_light)
        for colour in saved.players
    )
    return f"{saved.number:>4}  {started}  {players}: {result}"


def _seat(colour: Colour, players: list[Player]) -> str:
    def called(player: Player) -> str:
        words = [
            player.name and repr(player.name),
            player.computer and f"{player.computer} computer",
        ]
        return ", ".join(filter(None, words))

    names = [called(player) for player in players if player.colour == colour]
    return f"{colour} ({', then '.join(n or 'no name' for n in names)})" if any(names) else colour


def _local(at: str, pattern: str) -> str:
    try:
        return datetime.fromisoformat(at).astimezone().strftime(pattern)
    except (ValueError, OverflowError):
        return "?"
