"""The prompts for putting things right: the next step of a fix, and a pop that came too soon."""

from collections.abc import Iterator, Mapping
from typing import Final

from troubleboard.game import events
from troubleboard.prompts.counting import counted_fix
from troubleboard.prompts.prompt import Prompt, Values
from troubleboard.referee.pictures import Difference
from troubleboard.referee.pops import PopRefusal
from troubleboard.rules import COLOURS, Colour
from troubleboard.rules.holes import HOME, HOME_COLOUR, HOME_HOLES
from troubleboard.table.view import View

_GOING_BACK: Final = (events.Undone, events.TakenBack, events.Resumed)
_REFUSED_FOR_A_FIX: Final = (PopRefusal.WRONG_BOARD, PopRefusal.MOVE_UNFINISHED)
_REFUSED_FOR_THE_PEGS: Final = (
    *_REFUSED_FOR_A_FIX,
    PopRefusal.GAME_OVER,
    PopRefusal.PARTNER_LACKING,
)


def fix_prompts(view: View, fix: Difference) -> Iterator[Prompt]:
    mover = view.game.roller if view.game and view.verdict.hold_counts_a_move else None
    if mover and view.is_holding:
        # Nothing else is told, so that this comes before the move counts.
        yield Prompt("countingMove", {"colour": mover}, occasion=view.held_since)
        return
    if view.is_going_off:
        yield Prompt("beforeOff", occasion=view.alarms)
    if view.history and isinstance(view.history[-1], _GOING_BACK):
        is_resumed = events.Resumed() in view.history[-2:]
        yield Prompt("back.resumed" if is_resumed else "back", {}, "back", len(view.history))
    lift, wanted = fix.to_lift, {**fix.to_place, **view.verdict.unseen_places}
    # A hole asks for its peg only once the wrong one has left it. A Home may have room for both.
    roomy = {HOME[colour] for colour, holes in HOME_HOLES.items() if not view.full >= set(holes)}
    asked = {hole: colour for hole, colour in wanted.items() if hole not in lift or hole in roomy}
    key, values = _bringing(asked, lift) if asked else _lifting(fix, wanted)
    # A step is news once for its colour, however many pegs it moves. Several colours are one step.
    colours = frozenset(asked.values())
    occasion = (view.alarms, "many" if len(colours) > 1 else colours, key == "fix.lift.spare")
    if view.game and (capture := view.verdict.capture_by_light) and capture.captures:
        # As the news of that move, so that the capture is not told again afterwards.
        attacker, victim = view.game.owners[capture.target], capture.captures
        values = {"player": attacker, "victim": victim, "colour": victim, "source": capture.target}
        yield Prompt("fix.captured", values, "news", len(view.history))
    else:
        if len(colours) > 1:
            yield Prompt("fix.many", {}, "fix", occasion)
        elif key == "fix.move" and view.settings.sound.voice == "counting":
            yield from counted_fix(values["colour"], values["source"], values["target"], occasion)
        yield Prompt(key, values, "fix", occasion)
    if (len(lift) > 1 or len(wanted) > 1) and not view.verdict.lacking:
        yield Prompt("moreFixes")
    if mover:
        yield Prompt("countsMove", {"colour": mover}, occasion=view.alarms)
    elif fix.wrong == 1 and view.verdict.hold_helps:
        key = "hold.insisted" if _refusal_since_the_roll(view) in _REFUSED_FOR_A_FIX else "hold"
        yield Prompt(key, occasion=(view.alarms, view.full))


def refusal_prompts(view: View) -> Iterator[Prompt]:
    """Why a pop did not roll. However often a child pops, that is news once for each roll."""
    game, reason = view.game, _refusal_since_the_roll(view)
    if view.rolling or reason is None:
        return
    if reason is PopRefusal.MOVE_OWED:
        if game and game.phase == "move" and not game.light_is_to_move and not view.fix:
            yield Prompt("moveOwed", {"colour": game.turn}, occasion=view.last_at.rolled)
    elif view.refusals.in_a_row and view.last_at.refused >= view.last_at.changed:
        if reason is PopRefusal.ASLEEP:
            yield Prompt("refused.asleep")
        elif reason in _REFUSED_FOR_THE_PEGS:
            yield Prompt("refused")


def doubt_prompts(view: View) -> Iterator[Prompt]:
    """The colour that belongs in each hole whose peg is only guessed at."""
    belonging = {view.owners.get(hole) or HOME_COLOUR.get(hole) for hole in view.verdict.guesses}
    for colour in COLOURS:
        if colour in belonging:
            yield Prompt("doubt", {"colour": colour}, f"doubt.{colour}", view.last_at.doubted)


def _refusal_since_the_roll(view: View) -> PopRefusal | None:
    return view.refusals.last if view.last_at.refused > view.last_at.rolled else None


def _lifting(fix: Difference, wanted: Mapping[str, Colour]) -> tuple[str, Values]:
    """The step while no hole asks for a peg."""
    for hole, colour in wanted.items():
        return "fix.lift.swap", {"source": hole, "target": hole, "colour": colour}
    if fix.picture.new_game and not fix.lift:
        return "fix.lift.spare", {"source": fix.to_lift[0], "pegs": fix.picture.pegs}
    return "fix.lift", {"source": fix.to_lift[0]}


def _bringing(asked: Mapping[str, Colour], lift: list[str]) -> tuple[str, Values]:
    """The step that fills one of the holes that ask for a peg."""
    vacant = {hole: colour for hole, colour in asked.items() if hole not in lift}
    target, colour = next(iter((vacant or asked).items()))
    values: Values = {"target": target, "colour": colour}
    if not lift:
        return "fix.place", values
    if source := _peg_that_fits(list(vacant.values()), lift) if vacant else target:
        return "fix.move", {"source": source, **values}
    return "fix.move.byColour", values


def _peg_that_fits(colours: list[Colour], lift: list[str]) -> str | None:
    """Where there is a peg to lift that must have the one colour that the vacant holes want.

    Sensors cannot see colour, and an arrow from the wrong peg would swap two for good.
    """
    pegs = [hole for hole in lift if HOME_COLOUR.get(hole, colours[0]) == colours[0]]
    return pegs[0] if len(set(colours)) == 1 and 0 < len(pegs) <= len(colours) else None
