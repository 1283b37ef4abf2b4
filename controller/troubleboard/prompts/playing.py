"""The prompts of a game that goes as it should: what has just happened, and what is to be done."""

from collections.abc import Iterator

from troubleboard.config.times import NEVER
from troubleboard.game import events
from troubleboard.game.game import Game
from troubleboard.prompts.prompt import Prompt, Values
from troubleboard.rules import Colour, Move, side_of
from troubleboard.rules.barred import why_no_move
from troubleboard.rules.holes import HOME_COLOUR
from troubleboard.table.view import View

_Situation = tuple[str, Values]


def game_prompts(view: View, game: Game) -> Iterator[Prompt]:
    # A computer's choice, or a new name, is no reason to say anything again.
    step = len(view.history)
    while isinstance(view.history[step - 1], events.Chose | events.Seated | events.InLight):
        step -= 1
    if news := _news(view, game, view.history[step - 1]):
        yield Prompt(*news, "news", step)
    # After a fix or the chooser, people need reminding of where they were.
    occasion = (step, view.alarms)
    if game.phase == "move":
        yield from _move_owed(view, game, occasion)
    elif game.phase == "over":
        yield Prompt(*_game_over(view, game), "turn", step)
    else:
        yield Prompt(*_next_pop(game), "turn", occasion)


def _news(view: View, game: Game, event: events.Event) -> _Situation | None:
    match event:
        case events.Rolled(colour, die) if game.phase != "move" and view.last_at.rolled != NEVER:
            return _spent_roll(game, colour, die)
        case events.Moved(colour) if view.celebrating and colour in game.winners:
            key = "win.together" if len(game.winners) > 1 else "win"
            return key, {"winners": list(game.winners)}
        case events.Moved(colour) if view.celebrating:
            return "placed", {"player": colour}
        case events.Moved(colour) if game.position.has_finished(colour) and game.phase != "over":
            for partner in set(side_of(colour, game.rules)) & set(game.position.unfinished):
                return "finished.halfway", {"seat": colour, "partner": partner, "player": game.turn}
            return "finished", {"seat": colour}
        case events.Moved(colour, move) if move.captures and view.last_at.captured != NEVER:
            return "captured", {"player": colour, "victim": move.captures}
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
    if roller != game.turn:
        return "noMove.barred" if game.barred else "noMove", values
    if die == 6:
        return "noMove.barred.six" if game.barred else "noMove.six", values
    return "noMove.tries", {**values, "tries": game.rules.tries - game.position.misses}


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
    yield Prompt("rolled.owed", {"roller": game.turn, "die": game.die}, "turn", occasion)
    roll: Values = {"player": game.turn, "die": game.die}
    if move := view.verdict.in_hand:
        yield Prompt("inHand.faultyTarget" if move.target in view.faulty_holes else "inHand", roll)
    if game.light_is_to_move and game.moves:
        yield from _move_in_light(view, game, roll)
    elif game.is_computers_turn:
        key, values = _computers_move(game.chosen and game.by_hand(game.chosen))
        yield Prompt(key, roll | values, "move", occasion)
    elif view.settings.hints_for(game.turn) == "none":
        yield Prompt("move.unaided", roll, "move", occasion)
    else:
        for key, values in _persons_moves(view, game):
            yield Prompt(key, roll | values, "move", occasion)
        if view.verdict.victim:
            yield Prompt("victim", {"colour": view.verdict.victim}, occasion=occasion)
        yield from _all_moves(view, game)
    for _, barred in game.barred:
        if barred and barred.captures:
            yield Prompt("safe", {"colour": barred.captures})


def _all_moves(view: View, game: Game) -> Iterator[Prompt]:
    if (best := view.advice.best) and len(game.moves) > 1:
        yield Prompt("coach", {"source": best.source, "target": best.target})
    yield Prompt("legalMoves", {"moves": [[m.source, m.target] for m in game.moves]})


def _move_in_light(view: View, game: Game, roll: Values) -> Iterator[Prompt]:
    if len(game.moves) == 1:
        yield Prompt("lightMoves", roll)
        return
    # Each player hears once in a game how to choose, and again after a long wait.
    yield Prompt("offered", roll, f"offered.{game.turn}")
    yield Prompt("offered.again", roll, occasion=view.last_at.rolled)
    if view.settings.hints_for(game.turn) != "none":
        yield from _all_moves(view, game)


def _computers_move(move: Move | None) -> _Situation:
    if move is None:
        return "computerThinks", {}
    values: Values = {"source": move.source, "target": move.target}
    if move.captures:
        return "computerMoves.capture", {**values, "colour": move.captures}
    return "computerMoves", values


def _persons_moves(view: View, game: Game) -> Iterator[_Situation]:
    """A capture, if there is one, and then the kind of move."""
    is_forced = len(game.moves) == 1
    captures = {move: move.captures for move in game.moves if move.captures}
    standing = view.full.union(view.faulty_holes, view.light_pegs)
    begun = [
        move for move in captures if move == view.verdict.in_hand or move.target not in standing
    ]
    if captures:
        move = (begun or list(captures))[0]
        key = "capture.begun" if begun else "capture.forced" if is_forced else "capture"
        if captures[move] in game.in_light and key != "capture":
            key = "capture.light"
        yield key, {"colour": captures[move], "target": move.target}
    if any(move.source in HOME_COLOUR for move in game.moves):
        yield "enter" if is_forced else "move.orEnter", {}
    else:
        yield "move", {}
