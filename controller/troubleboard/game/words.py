"""An event as one line of English, for the log and for `trouble games`."""

from typing import Final

from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import Game

_WHY_NOT: Final = {
    "safe_start": ": a peg is safe on its own START",
    "three_sixes": ": a third 6 in a row is not played",
}


def in_words(event: Event, game: Game | None) -> str:
    """One line for an event, given the game that it led to."""
    match event:
        case events.Started(position, rules, _):
            return f"new game: {position} {rules}"
        case events.Seated(names, computers, guests):
            seats = [f"{colour} is {name!r}" for colour, name in names.items()]
            seats += [f"{colour} is the computer ({level})" for colour, level in computers.items()]
            seats += [f"{colour} is a guest's" for colour in guests]
            return ", ".join(seats) or "no seat has a name or a computer"
        case events.InLight(colours):
            return f"in light: {', '.join(colours)}"
        case events.Rolled(colour, die):
            if not game or not game.passed:
                return f"{colour} pops {die}"
            why = next((_WHY_NOT[rule] for rule, _ in game.barred if rule in _WHY_NOT), "")
            return f"{colour} pops {die} and cannot move{why}"
        case events.Chose(move):
            chooser = game.turn if game and not game.is_computers_turn else "the computer"
            return f"{chooser} chooses {move}"
        case events.Moved(colour, move):
            words = f"{colour} moves {move.source} to {move.target}"
            if game and (place := game.place_of(colour)):
                return f"{words} and takes place {place}"
            if game and game.position.has_finished(colour):
                return f"{words} and has finished"
            return words + (f", capturing {move.captures}" if move.captures else "")
        case events.Retracted():
            return "the peg goes back"
        case events.Undone():
            return "undo"
        case events.TakenBack():
            return "takeback"
        case events.Restored():
            return "the board shows the earlier position"
        case events.Left(colour):
            return f"{colour} leaves"
        case events.Joined(colour):
            return f"{colour} joins"
        case events.Abandoned():
            return "the game is put away"
        case events.Resumed():
            return "the game is resumed"
