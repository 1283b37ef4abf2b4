"""A pop that does not roll is answered by a light, and by a notice with its reason."""

from dataclasses import replace

import pytest

from support.page import send
from troubleboard.config.settings import Config
from troubleboard.layout.geometry import DIE_FACES, PIPS
from troubleboard.layout.wiring import REFERENCE, UNUSED
from troubleboard.referee.pops import PopRefusal
from troubleboard.sim.script.replay import Replay
from troubleboard.table.commands import ButtonReleased
from troubleboard.table.listener import Listener
from troubleboard.table.notices import PopRefused

PLAYING = "position red=T5,H,H,H blue=T20,H,H,H turn=red\n"
OWED = PLAYING + "pop 3\nwait 1s\n"
WON = "position red=F4,F3,F2,T27 blue=T3,H,H,H turn=red\npop 1\nlift T27\nplace RF1\nwait 1s\n"
CASES = {
    "wrong_board": (PLAYING + "lift T20", "pop\nwait 200ms"),
    "move_owed": (OWED, "pop"),
    "move_unfinished": (OWED + "lift T5", "pop\nwait 3s"),
    "too_soon": (PLAYING + "pop 3\nwait 200ms", "pop"),
    "celebrating": (WON, "pop"),
    "game_over": (WON + "wait 3s", "pop"),
    "hold_began": (OWED + "lift T5\npop", "press\nwait 400ms\nunplug\nrelease\nreplug"),
    "asleep": (PLAYING + "wait 16min", "pop"),
    "button": (PLAYING + "chatter button\nwait 2s\nheal button\nwait 2s", "pop"),
    "partner_lacking": ("rules partners=yes\nsetup red green blue", "pop"),
}


class Refusals(Listener):
    hears = (PopRefused,)

    def __init__(self, table):
        self.reasons = []
        table.stage.daemon.listeners.add(self)

    def hear(self, notice, view):
        self.reasons.append(notice.reason)


def magenta(state):
    return {name for name, (r, g, b) in state["glow"].items() if r > b > 0 and g == 0}


def test_every_reason_is_tried():
    assert {*CASES, "link"} == set(PopRefusal)


@pytest.mark.parametrize("reason", CASES)
def test_a_pop_that_does_not_roll_is_answered(reason):
    table, (before, pop) = Replay(), CASES[reason]
    events, refusals = table.play(before)["events"], Refusals(table)
    state = table.play(pop)
    assert (refusals.reasons, state["refused"], state["events"]) == ([reason], reason, events)
    assert magenta(state)
    assert magenta(state) <= set(PIPS)
    state = table.play("wait 1s")
    assert (state["refused"], magenta(state)) == (None, set())


def test_a_pop_that_the_cable_cuts_off_is_told():
    table = Replay()
    table.play(OWED + "lift T5\npop")
    refusals = Refusals(table)
    table.play("unplug")
    send(table, ButtonReleased(80))
    assert refusals.reasons == ["link", "link"]


def test_the_press_that_wakes_the_board_does_nothing_else_however_long_it_is():
    table = Replay()
    table.play(PLAYING + "lift T20\nwait 16min\nhold 11s\nexpect faults=- place=T20")
    table.play("place T20\npop 2\nexpect phase=move die=2")


def test_the_die_keeps_its_face_while_it_answers():
    assert magenta(Replay().play(OWED + "pop")) == set(DIE_FACES[3])


def test_with_no_die_lights_the_idle_pegs_answer():
    lights = tuple(UNUSED if name in PIPS else name for name in REFERENCE.lights)
    table = Replay(Config(wiring=replace(REFERENCE, lights=lights)))
    answering = magenta(table.play(OWED + "pop"))
    assert ("T20" in answering, "T5" in answering) == (True, False)


def test_the_clock_jumps_over_a_day_long_hold(monkeypatch):
    table, steps = Replay(), []
    table.play(PLAYING)
    step = table.stage.step
    monkeypatch.setattr(table.stage, "step", lambda *a, **k: (steps.append(a), step(*a, **k)))
    table.play("hold 24h\nexpect faults=button die=-")
    assert len(steps) < 1100
