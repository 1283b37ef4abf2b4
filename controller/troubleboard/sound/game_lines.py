"""What the voice says of the game: the set-up, whose turn, which number, and who has won."""

from collections.abc import Iterator
from typing import Final

from troubleboard.config.times import NEVER
from troubleboard.game import events
from troubleboard.game.game import Game
from troubleboard.rules import Colour, Position
from troubleboard.rules.barred import why_no_move
from troubleboard.rules.holes import HOME_COLOUR
from troubleboard.sound.line import Line, Manner, Names
from troubleboard.table.view import View

_HANDS_AT_REST_MS: Final = 700
_AFTER_CAPTURE_EFFECT_MS: Final = 450
_AFTER_FANFARE_MS: Final = 950
_VICTIM_FORGOTTEN_MS: Final = 3000
# In place of the sentences that tell the player to pop.
_OF_A_COMPUTER: Final = {"turn": "computersTurn", "again": "computerAgain", "tie": "computerTies"}


def game_lines(view: View, names: Names) -> Iterator[Line]:
    game = view.game
    if game is None or view.new_game or view.lacking:
        yield from _setting_up(view, names)
        return
    # A computer's choice, or a new name, is no reason to say anything again.
    step = len(view.history)
    while isinstance(view.history[step - 1], events.Chose | events.Seated):
        step -= 1
    yield from _just_happened(view, game, view.history[step - 1], step, names)
    # After a fix or the chooser, people need reminding of where they were.
    about = (step, view.alarms)
    if game.phase == "move":
        yield from _move_owed(view, game, about, names)
    elif not view.celebrating:
        yield _next_pop(game, about, names) if game.phase != "over" else _over(game, step, names)


def _setting_up(view: View, names: Names) -> Iterator[Line]:
    values = {"pegs": names.words.text(f"pegs.{view.settings.rules.pegs}")}
    if view.new_game and view.fix:
        key = "newOrOld"
    elif view.new_game:
        key, values = "ready", {"players": names.words.listed(map(names.player, view.new_game))}
    else:
        key = "partnersLacking" if view.lacking else "setUp"
    yield Line("turn", (key, *values.values(), view.alarms), key, values, wait_ms=_HANDS_AT_REST_MS)
    if key == "ready" and view.chosen is None:
        yield Line("chooser.tip", None, "chooser.tip", wait_ms=_HANDS_AT_REST_MS)


def _just_happened(
    view: View, game: Game, event: events.Event, step: int, names: Names
) -> Iterator[Line]:
    match event:
        case events.Rolled(colour, die) if game.phase != "move" and view.moments.rolled != NEVER:
            values = {"player": names.player(colour), "die": die}
            manner = Manner.LASTING | _urgency_of_roll(game, colour)
            key, why = _why_no_move(game, game.passed_on, names) if game.passed_on else ("roll", {})
            yield Line("news", step, key, values | why, manner)
        case events.Moved(colour) if view.celebrating:
            has_won = colour in game.winners
            side = game.winners if has_won else (colour,)
            key = "finished" if not has_won else "win" if len(side) == 1 else "winTogether"
            manner = Manner.LASTING | Manner.URGENT
            yield Line(
                "news", step, key, {"player": names.players(side)}, manner, _AFTER_FANFARE_MS
            )
        case events.Moved(colour) if game.position.has_finished(colour) and game.phase != "over":
            yield Line("news", step, "finished", {"player": names.seat(colour)}, Manner.LASTING)
        case events.Moved(colour, move) if move.captures and view.moments.captured != NEVER:
            values = {"player": names.player(colour), "victim": names.player(move.captures)}
            yield Line("news", step, "captured", values, wait_ms=_AFTER_CAPTURE_EFFECT_MS)
        case events.Left(colour):
            yield Line("news", step, "left", {"player": names.player(colour)})
        case events.Joined(colour):
            yield Line("news", step, "joined", {"player": names.player(colour)})


def _urgency_of_roll(game: Game, roller: Colour) -> Manner:
    """A computer pops without listening, so its number waits for the sentence under way."""
    return Manner.PLAIN if roller in game.seating.computers else Manner.URGENT


def _why_no_move(game: Game, position: Position, names: Names) -> tuple[str, dict[str, str]]:
    if game.barred:
        return "noMove.barred", {"why": names.words.text(f"barred.{game.barred[0].rule}")}
    faces = names.words.listed(game.rules.enter_on, "say.or")
    return f"noMove.{why_no_move(position, game.die or 0, game.rules)}", {"faces": faces}


def _move_owed(view: View, game: Game, about: object, names: Names) -> Iterator[Line]:
    values = {"player": names.player(game.turn), "die": game.die}
    yield Line("turn", about, "roll", values, _urgency_of_roll(game, game.turn))
    if game.is_computers_turn and game.chosen:
        victim = game.chosen.captures
        colours = {"colour": names.colour(game.turn), "victim": victim and names.colour(victim)}
        yield Line("move", about, "computerCaptures" if victim else "computerMoves", colours)
    elif game.moves and view.settings.hints_for(game.turn) != "none":
        if all(move.source in HOME_COLOUR for move in game.moves):
            yield Line("move", about, "enter")
        if view.victim:
            colours = {"colour": names.colour(view.victim)}
            yield Line("victim", about, "victim", colours, wait_ms=_VICTIM_FORGOTTEN_MS)


def _next_pop(game: Game, about: object, names: Names) -> Line:
    if game.phase == "rolloff":
        key = "tie" if game.tied else "rollOff"
    elif game.yet_to_pop and not game.passed and game.last_move is None:
        key = "starts"
    elif game.roller == game.turn and (game.die == 6 or game.position.misses):
        key = "again"
    else:
        key = "turn"
    if game.is_computers_turn:
        key = _OF_A_COMPUTER.get(key, key)
    return Line("turn", about, key, {"player": names.player(game.turn)})


def _over(game: Game, step: int, names: Names) -> Line:
    if game.is_walkover:
        return Line("turn", step, "walkover", {"player": names.players(game.winners)})
    if game.can_play_on:
        key = "computerPlaysOn" if game.is_computers_turn else "playOn"
        return Line("turn", step, key, {"player": names.player(game.turn)})
    return Line("turn", step, "rematch")
