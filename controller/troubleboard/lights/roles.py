"""Which role each hole has. Roles are laid on from the weakest to the strongest."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from troubleboard.game.game import Game
from troubleboard.lights.styles import Role, StyleName
from troubleboard.referee.faults import Outage
from troubleboard.referee.pictures import Difference
from troubleboard.rules import COLOURS, HOLES, Colour, Move, side_of
from troubleboard.rules.holes import HOME_COLOUR, HOME_HOLES, LANE, PLACE, TRACK
from troubleboard.rules.moves import counted_holes
from troubleboard.table.chooser import Menu, choices_in_force
from troubleboard.table.light_pegs import hole_left_by
from troubleboard.table.view import View


class Light(NamedTuple):
    """What one light is doing. `role` names its style, which the theme has."""

    role: StyleName
    colour: Colour | None = None
    order: int = 0
    not_best: bool = False
    since: int = 0  # A role's rhythm keeps time with the clock.


Lights = dict[str, Light]

_light = cache(Light)  # There are few, and looking one up is cheaper than making it.


@lru_cache(maxsize=2)
def assign_roles(view: View) -> Lights:
    """Each lit hole's role. The lights, the voice and the page share it, and must not change it."""
    game, verdict = view.game, view.verdict
    if view.is_off:
        return {}
    if game and view.celebrating:
        return _celebration(game)
    pegs = _peg_lights(game)
    if view.fix:
        pegs = pegs | {hole: _light("peg", c) for hole, c in view.fix.picture.owners.items()}
    lights = {hole: pegs[hole] for hole in view.full}
    for hole, colour in view.light_pegs.items():
        lights[hole] = _light("light", colour)
    if (popper := next_to_pop(view)) and not verdict.capture_by_light:
        lights |= _turn(view, popper)
    for hole in view.faulty_holes:
        lights[hole] = _light("fault", _peg_in_faulty_hole(view, hole))
    for hole in verdict.to_check:
        lights[hole] = _check(view, hole)
    choices = _choices(view, view.menu) if view.menu else {}
    lights |= choices
    if view.fix:
        lights |= _fix(view, view.fix)
    elif view.verdict.lacking:
        for colour in view.verdict.lacking:
            lights |= _wanting(view, colour, view.settings.rules.pegs)
    elif game and game.light_is_to_move:
        # While a move is being saved, the peg has landed and `game` has yet to say so.
        lights |= {} if view.is_saving else _move_in_light(view, game)
    elif game and _wants_hints(view, game) and Outage.LINK not in view.faults:
        lights |= _hints(view, game, view.advice.best)
        for hole in verdict.new_doubts:
            lights[hole] = _check(view, hole)
        for hole, light in choices.items():
            if lights[hole].role in ("path", "check"):
                lights[hole] = light
    return lights | _unseen(view, lights) if view.faulty_holes else lights


@lru_cache(maxsize=1)
def _peg_lights(game: Game | None) -> Lights:
    """The light of a peg in each hole."""
    owners = game.real_owners if game else {}
    return {hole: _light("peg", owners.get(hole) or HOME_COLOUR.get(hole)) for hole in HOLES}


def next_to_pop(view: View) -> Colour | None:
    game = view.game
    if view.verdict.new_game and (game is None or game.phase == "over"):
        return view.verdict.new_game.colours[0]
    return game.turn if game and game.awaits_pop else None


def _turn(view: View, colour: Colour) -> Lights:
    """A Home in light swirls more dimly where it has no peg, so that its pegs can be counted."""
    is_in_light, home = colour in view.in_light, enumerate(HOME_HOLES[colour])
    return {h: _light("turn", colour, n, is_in_light and h not in view.light_pegs) for n, h in home}


def _check(view: View, hole: str) -> Light:
    return _light("check", view.owners.get(hole) or HOME_COLOUR.get(hole))


def _peg_in_faulty_hole(view: View, hole: str) -> Colour | None:
    """The colour of the peg that the game has there. In a Home, that is any that it cannot see."""
    game, colour = view.game, HOME_COLOUR.get(hole)
    if game is None or colour is None:
        return game.owners.get(hole) if game else None
    seen = view.full.intersection(HOME_HOLES[colour]) - view.faulty_holes
    return colour if game.position.at_home(colour) > len(seen) else None


def _wants_hints(view: View, game: Game) -> bool:
    """Without its hints nobody could make a computer's move, or a guest's."""
    roll = (game.open_roll if view.verdict.in_hand else None) or game
    is_anothers = roll.is_computers_turn or (roll.is_guests_turn and not roll.light_is_to_move)
    return view.settings.hints_for(roll.turn) != "none" or is_anothers


def _choices(view: View, menu: Menu) -> Lights:
    bright = {menu.selected} if menu.selected else choices_in_force(view.next_game, view.game)
    return {hole: _light("choice", not_best=c not in bright) for c, hole in menu.holes.items()}


def _in_order(role: Role, colour: Colour | None, holes: Iterable[str]) -> Lights:
    return {hole: _light(role, colour, order) for order, hole in enumerate(holes)}


def _celebration(game: Game) -> Lights:
    winner = game.roller
    lights = dict.fromkeys(HOLES, _light("win", winner)) | _in_order("win", winner, TRACK)
    for colour in COLOURS:
        shown = colour if winner and colour in side_of(winner, game.rules) else winner
        lights |= _in_order("win", shown, LANE[colour] + HOME_HOLES[colour])
    return lights


def _hints(view: View, game: Game, best: Move | None) -> Lights:
    roll = game.open_roll if view.verdict.in_hand else game
    if roll is None or roll.die is None:
        return {}
    # While a guest chooses, only the peg on offer is lit. A target would ask hands to move it.
    is_open = roll.guest_is_to_choose and not view.verdict.in_hand
    colour, moves = roll.turn, [m for m in roll.moves if m == view.offered or not is_open]
    lights: Lights = {}
    if view.verdict.in_hand:
        lights |= _in_order("path", colour, counted_holes(colour, view.verdict.in_hand, roll.die))
    for move in moves:
        light = _light("movable", colour, not_best=best not in (None, move))
        is_entry = move.source in HOME_COLOUR
        pegs = view.full.intersection(HOME_HOLES[colour]) if is_entry else [move.source]
        lights |= dict.fromkeys(pegs, light)
    for move in [view.verdict.in_hand] if view.verdict.in_hand else () if is_open else moves:
        role: Role = "capture" if move.captures else "target"
        lights[move.target] = _light(role, colour, not_best=best not in (None, move))
    if view.verdict.victim:
        lights |= _wanting(view, view.verdict.victim, game.rules.pegs)
    return lights


def _move_in_light(view: View, game: Game) -> Lights:
    """The one move that is offered or about to be made. With no hints, only which peg it is."""
    move = view.offered or (game.moves[0] if len(game.moves) == 1 else None)
    if move is None or game.die is None or view.rolling or view.menu:
        return {}
    colour, not_best = game.turn, bool(view.offered) and view.advice.best not in (None, move)
    lights: Lights = {}
    if _wants_hints(view, game):
        way = counted_holes(colour, move, game.die) if view.offered else ()
        lights = _in_order("path", colour, (hole for hole in way if hole not in view.light_pegs))
        if not view.walk or view.steps < len(view.walk.holes) - 1:
            role: Role = "capture" if move.captures else "target"
            lights[move.target] = _light(role, colour, not_best=not_best)
    if not view.walk:
        lights[hole_left_by(move, game)] = _light("movable", colour, not_best=not_best)
    return lights


def _wanting(view: View, colour: Colour, pegs: int) -> Lights:
    """Any free hole of a Home will do, but no more are lit than its pegs could fill."""
    free = [hole for hole in HOME_HOLES[colour] if hole not in view.full]
    room = pegs - (len(HOME_HOLES[colour]) - len(free))
    return dict.fromkeys(free[: max(room, 1)], _light("place", colour))


def _fix(view: View, fix: Difference) -> Lights:
    lights = {hole: _light("place", fix.picture.owners[hole]) for hole in fix.place}
    lights |= dict.fromkeys(fix.lift | fix.strays, _light("lift"))
    for colour, surplus in fix.home_surplus.items():
        if surplus < 0:
            lights |= _wanting(view, colour, fix.picture.pegs)
        elif fix.picture.new_game:
            standing = [hole for hole in HOME_HOLES[colour] if hole in view.full]
            lights |= dict.fromkeys(standing[fix.picture.homes[colour] :], _light("lift"))
        else:
            # The stray is among those that came last; lifting any other could swap two colours.
            pegs = view.full.intersection(HOME_HOLES[colour]) - fix.strays
            lights |= dict.fromkeys(pegs & view.verdict.touched or pegs, _light("lift"))
    return lights


def _unseen(view: View, others: Lights) -> Lights:
    """What a fix asks of the faulty holes."""
    places = view.verdict.unseen_places
    wanted = {hole: places[PLACE[hole]] for hole in view.faulty_holes if PLACE[hole] in places}
    lights = {h: _light("place", c) for h, c in wanted.items() if others[h].role != "lift"}
    return lights | dict.fromkeys(view.verdict.unseen_lifts, _light("lift"))
