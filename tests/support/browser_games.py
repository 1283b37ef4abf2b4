"""Past games for the page's history, played by chance and written straight into a store."""

import random
from contextlib import closing

from troubleboard.game import events
from troubleboard.game.game import apply
from troubleboard.rules import CLASSIC, Position, legal_moves
from troubleboard.store.database import FILE_NAME, Database
from troubleboard.store.rows import Entry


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
    with closing(Database(folder / FILE_NAME)) as database:
        database.write((Entry("2025-03-09T15:30:00+00:00", e) for game in games for e in game), {})
