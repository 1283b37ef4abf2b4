"""Past games for the page's history, played by chance and written straight into a store."""

import random

from troubleboard.game import events
from troubleboard.game.game import apply
from troubleboard.rules import CLASSIC, Position, legal_moves
from troubleboard.store.renewing import create_or_migrate
from troubleboard.store.rows import Entry
from troubleboard.store.schema import FILE_NAME
from troubleboard.store.writing import append, transaction
from troubleboard.table.memory import Memory


def random_game(seed, colours=("red", "blue"), names=None, computers=None):
    """The events of one game, up to its first winner."""
    chance = random.Random(seed)
    history = [events.Started(str(Position.start(colours)), str(CLASSIC))]
    game, event = apply(None, history[0]), events.Seated(names or {}, computers or {})
    while True:
        history.append(event)
        game = apply(game, event)
        if game.places:
            return history
        if game.phase == "move":
            moves = legal_moves(game.position, game.die, game.rules)
            event = events.Moved(game.turn, chance.choice(moves))
        else:
            event = events.Rolled(game.turn, chance.randint(1, 6))


def store_games(folder, games):
    """Add games to a store, and take no snapshot."""
    entries = (Entry("2025-03-09T15:30:00+00:00", event) for game in games for event in game)
    create_or_migrate(folder / FILE_NAME)
    with transaction(folder / FILE_NAME) as reader:
        append(reader, entries, Memory())
