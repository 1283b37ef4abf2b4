"""The prompts of a game that goes as it should: what has just happened, and what is to be done."""

from collections.abc import Iterator

from troubleboard.config.times import NEVER
from troubleboard.game import events
from troubleboard.game.game import Game
from troubleboard.game.moments import (
    LONG_WAIT,
    moment_of_last_move,
    pops_without_a_move,
    sixes_in_a_row,
    winning_pops,
)
from troubleboard.prompts.counting import counted_moves, merit_of
from troubleboard.prompts.guests import waiting_for_guest
from troubleboard.prompts.noticing import news_of
from troubleboard.prompts.prompt import Prompt, Values
from troubleboard.prompts.sentences import NAMED_FACES
from troubleboard.rules import Colour, Move, side_of
from troubleboard.rules.barred import why_no_move
from troubleboard.rules.holes import HOME_COLOUR
from troubleboard.table.view import View

_Situation = tuple[str, Values]


def game_prompts(view: View, game: Game) -> Iterator[Prompt]:
    step = view.step
    # A roll with no move says who pops next, and must not hide that they are not there.
    is_away = game.is_guests_turn and game.turn not in view.guests.here
    if is_away and game.phase in ("rolloff", "pop"):
        yield waiting_for_guest(view, game)
    if news := _news(view, game):
        yield Prompt(*news, "news", step)
    # After a fix or the chooser, people need reminding of where they were.
    occasion = (step, view.alarms)
    if game.phase == "move":
        yield from _move_owed(view, game, occasion)
    elif game.phase == "over":
        yield Prompt(*_game_over(view, game), "turn", step)
    elif not is_away:
        if game.is_guests_turn:
            yield waiting_for_guest(view, game)
        yield Prompt(*_next_pop(game), "turn", occasion)
    is_anothers = game.is_computers_turn or game.is_guests_turn or game.light_is_to_move
    if game.phase != "over" and not is_anothers:
        key = "nudge.move" if game.phase == "move" else "nudge.pop"
        if not view.verdict.in_hand and not view.verdict.victim:
            yield Prompt(key, {"player": game.turn}, "nudge", step)


def _news(view: View, game: Game) -> _Situation | None:
    match view.last_step:
        case events.Rolled(colour, die) if game.phase != "move" and view.last_at.rolled != NEVER:
            return _spent_roll(game, colour, die)
        case events.Moved(colour) if game.phase == "over" and colour in game.winners:
            return None  # The finale tells it.
        case events.Moved(colour) if view.celebrating:
            return "placed", {"player": colour}
        case events.Moved(colour) if game.position.has_finished(colour) and game.phase != "over":
            for partner in set(side_of(colour, game.rules)) & set(game.position.unfinished):
                return "finished.halfway", {"seat": colour, "partner": partner, "player": game.turn}
            return "finished", {"seat": colour}
        case events.Moved() if view.last_at.moved != NEVER and game.phase != "over":
            moment = moment_of_last_move(game)
            return news_of(moment, game) if moment else None
        case events.Left(colour):
            return "left", {"player": colour}
        case events.Joined(colour):
            return "joined", {"player": colour}
    return None


def _spent_roll(game: Game, roller: Colour, die: int) -> _Situation:
    """A roll that leaves no move owed: one of the roll-off, or one that no peg could use."""
    values: Values = {"roller": roller, "die": die}
    if game.passed_on is None:
        return "rolled", values
    values |= {"player": game.turn, "faces": list(game.rules.enter_on)}
    if game.barred:
        values |= {"obstacle": "barred", "rule": game.barred[0].rule}
    else:
        values["obstacle"] = why_no_move(game.passed_on, die, game.rules)
    if values["obstacle"] == "home" and values["faces"] not in NAMED_FACES:
        values["obstacle"] = "notOut"
    values["remark"] = _remark_on_no_move(game, roller)
    if roller != game.turn:
        return "noMove.barred" if game.barred else "noMove", values
    if die == 6:
        return "noMove.barred.six" if game.barred else "noMove.six", values
    return "noMove.tries", {**values, "tries": game.rules.tries - game.position.misses}


def _remark_on_no_move(game: Game, roller: Colour) -> str:
    """Whoever has just heard why there is no move need not hear it every time."""
    waited = pops_without_a_move(game, roller)
    if waited == 1:
        return "first"
    if waited % LONG_WAIT == 0:
        return "long"
    return "missedWin" if roller in winning_pops(game) else "again"


def _next_pop(game: Game) -> _Situation:
    values: Values = {"player": game.turn}
    is_computer = game.is_computers_turn
    if game.phase == "rolloff":
        if game.roller is None or game.die is None:
            return "rollOff.first", values
        values |= {"roller": game.roller, "die": game.die}
        if game.tied:
            return "tie.computer" if is_computer else "tie", {**values, "players": list(game.tied)}
        return "rollOff", values
    if game.yet_to_pop and not game.passed and game.last_move is None:
        return "turn.computer.starts" if is_computer else "turn.starts", values
    if winning := winning_pops(game).get(game.turn):
        return "turn.computer.toWin" if is_computer else "turn.toWin", {
            **values,
            "die": winning.die,
        }
    if game.roller == game.turn and (game.die == 6 or game.position.misses):
        if is_computer:
            return "turn.computer.again", values
        return "turn.again.six" if game.die == 6 else "turn.again", values
    if game.places and not is_computer:
        return "turn.forPlaces", {**values, "place": len(game.places) + 1}
    return "turn.computer" if is_computer else "turn", values


def _game_over(view: View, game: Game) -> _Situation:
    values: Values = {"winners": list(game.winners)}
    if view.verdict.is_rematch or not (view.next_game.has_sensors or game.can_play_on):
        return "rematch.ready", values
    if not view.next_game.has_sensors:
        return "playOn.dome", values
    if game.is_walkover:
        return "walkover", values
    if game.can_play_on:
        key = "playOn.computer" if game.is_computers_turn else "playOn"
        return key, {**values, "player": game.turn}
    if len(game.places) > len(game.winners):
        return "rematch.placed", {**values, "players": list(game.places)}
    return "rematch", values


def _move_owed(view: View, game: Game, occasion: object) -> Iterator[Prompt]:
    assert game.die
    sixes = sixes_in_a_row(game)
    key = "rolled.owed.sixAgain" if sixes > 1 else "rolled.owed.six" if sixes else "rolled.owed"
    yield Prompt(key, {"roller": game.turn, "die": game.die}, "turn", occasion)
    roll: Values = {"player": game.turn, "die": game.die}
    if move := view.verdict.in_hand:
        yield Prompt("inHand.faultyTarget" if move.target in view.faulty_holes else "inHand", roll)
    if game.guest_is_to_choose:
        yield waiting_for_guest(view, game)
    elif game.light_is_to_move and game.moves:
        yield from _move_in_light(view, game, roll)
    elif game.is_computers_turn:
        key, values = _computers_move(view, game.chosen and game.by_hand(game.chosen))
        yield Prompt(key, roll | values, "move", occasion)
    elif game.is_guests_turn:
        _, values = _computers_move(view, game.real_moves[0])
        key = "guestMoves.capture" if "colour" in values else "guestMoves"
        yield Prompt(key, roll | values, "move", occasion)
    elif view.settings.hints_for(game.turn) == "none":
        yield Prompt("move.unaided", roll, "move", occasion)
    else:
        for key, values in _persons_moves(view, game):
            yield Prompt(key, roll | values, "move", occasion)
        if view.verdict.victim:
            yield Prompt("victim", {"colour": view.verdict.victim}, occasion=occasion)
        yield from _all_moves(view, game)
    if view.settings.sound.voice == "counting" and not view.verdict.in_hand:
        yield from counted_moves(view, game, occasion)
    for _, barred in game.barred:
        if barred and barred.captures:
            yield Prompt("safe", {"colour": barred.captures})


def _all_moves(view: View, game: Game) -> Iterator[Prompt]:
    if (best := view.advice.best) and len(game.moves) > 1:
        merit = merit_of(best, game)
        key = f"coach.{merit}" if merit else "coach"
        yield Prompt(key, {"source": best.source, "target": best.target}, "coach", view.step)
    yield Prompt("legalMoves", {"moves": [[m.source, m.target] for m in game.moves]})


def _move_in_light(view: View, game: Game, roll: Values) -> Iterator[Prompt]:
    if len(game.moves) == 1:
        if victim := game.moves[0].captures:
            yield Prompt("lightMoves.capture", {**roll, "colour": victim})
        else:
            yield Prompt("lightMoves", roll)
        return
    # Each player hears once in a game how to choose, and again after a long wait.
    yield Prompt("offered", roll, f"offered.{game.turn}")
    yield Prompt("offered.again", roll, occasion=view.last_at.rolled)
    if view.settings.hints_for(game.turn) != "none":
        yield from _all_moves(view, game)


def _has_begun(view: View, capture: Move) -> bool:
    standing = view.full.union(view.faulty_holes, view.light_pegs)
    return capture == view.verdict.in_hand or capture.target not in standing


def _computers_move(view: View, move: Move | None) -> _Situation:
    if move is None:
        return "computerThinks", {}
    values: Values = {"source": move.source, "target": move.target}
    if move.captures and (view.verdict.victim or not _has_begun(view, move)):
        return "computerMoves.capture", {**values, "colour": move.captures}
    return "computerMoves", values


def _persons_moves(view: View, game: Game) -> Iterator[_Situation]:
    """A capture, if there is one, and then the kind of move."""
    is_forced = len(game.moves) == 1
    captures = {move: move.captures for move in game.moves if move.captures}
    begun = [move for move in captures if _has_begun(view, move)]
    if captures:
        move = (begun or list(captures))[0]
        key = "capture.begun" if begun else "capture.forced" if is_forced else "capture"
        if begun and not view.verdict.victim:
            key = "capture.victimHome"
        if captures[move] in game.in_light and key != "capture":
            key = "capture.light"
        yield key, {"colour": captures[move], "target": move.target}
    if any(move.source in HOME_COLOUR for move in game.moves):
        yield "enter" if is_forced else "move.orEnter", {}
    else:
        yield "move", {}
