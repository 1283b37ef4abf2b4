"""Two players at a virtual Pi. They keep their own account of the game, by the tests' model.

They learn each roll from the page and the die's lights, and hold the board to all that it showed.
"""

import json
import time
import urllib.request
from contextlib import contextmanager, suppress
from copy import deepcopy
from http.client import HTTPException
from random import Random

from support import model
from support.fake_pico import FakePico
from support.hands import board_of, home_holes, move_lines
from troubleboard.layout.wiring import REFERENCE
from virtual_pi.cards import RULES
from virtual_pi.machine import eventually
from virtual_pi.usb import UsbCable

PLAYERS = ["red", "blue"]

_THE_GAME = ("events", "phase", "turn", "die", "pegs", "places")
_HAND_SECONDS = 0.15


@contextmanager
def family_at(pi, folder, wiring=REFERENCE):
    with FakePico(folder, wiring, plugged=False) as pico, UsbCable(pico, pi.pico_socket):
        yield Family(pi, pico)


class Family:
    """`pegs` is the real colour in each hole, and `shown` the game as the page last had it."""

    def __init__(self, pi, pico):
        self.pi, self.pico, self._random = pi, pico, Random(0)
        self.pegs = {hole: colour for colour in PLAYERS for hole in home_holes(colour)}
        self.board, self.shown, self.rolls = {}, None, []
        cookies = urllib.request.HTTPCookieProcessor()
        self._phone = urllib.request.build_opener(urllib.request.ProxyHandler({}), cookies)
        pico.chips.stand(self.pegs)

    def ask(self, path, body=None, key=""):
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {key}"} if key else {}
        data = None if body is None else json.dumps(body).encode()
        return json.loads(self.fetch(path, data, headers, seconds=20))

    def fetch(self, path, data=None, headers=(), seconds=60):
        address = f"http://127.0.0.1:{self.pi.port}{path}"
        request = urllib.request.Request(address, data, dict(headers))
        with self._phone.open(request, timeout=seconds) as response:
            return response.read()

    def pair(self):
        """By the dome and the die alone."""

        def ask_after_a_hold():
            self.press(4)
            time.sleep(1)
            with suppress(OSError, HTTPException):
                return self.ask("/api/pair/ask", {})["ticket"]

        ticket, faces = eventually(ask_after_a_hold, "ticket", pause=10), []
        for _ in range(6):
            time.sleep(2)
            faces.append(eventually(self.pips, "face", 20))
            answer = self.ask("/api/pair/faces", {"ticket": ticket, "faces": faces})
        assert answer["control"]

    def see(self, wanted=lambda state: True, what="calm board", seconds=300):
        """The first state like this that has no fault and no tumbling die."""

        def look():
            with suppress(OSError, HTTPException):
                state = self.last_seen = self.ask("/api/state")
                is_calm = not (state["faults"] or state["rolling"])
                return is_calm and set(state["full"]) == set(self.pegs) and wanted(state) and state

        self.last_seen = None
        try:
            state = eventually(look, what, seconds)
        except AssertionError as error:
            raise AssertionError(f"{error}: {self.pegs}, and {self.last_seen}") from None
        self.shown = {key: state[key] for key in _THE_GAME}
        return state

    def power_on(self):
        self.pico.plug_in()
        self.pi.boot()

    def cut_power(self):
        self.pi.cut_power()
        self.pico.pull_out()

    def expect_nothing_lost(self, may_be_ahead=False):
        """`may_be_ahead` allows for a pop or a move that was made, but not yet shown."""
        before, state = self.shown, self.see()
        if before and not (may_be_ahead and state["events"] > before["events"]):
            assert self.shown == before
        steps = self.ask("/api/moves")["steps"]
        rolls = [step["die"] for step in steps if step.get("die")]
        assert rolls[: len(self.rolls)] == self.rolls
        assert len(rolls) <= len(self.rolls) + may_be_ahead
        self.rolls = rolls
        eventually(self.pico.chips.lights, "lights")

    def press(self, seconds=0.1):
        self.pico.chips.press()
        time.sleep(seconds)
        self.pico.chips.release()

    def pop(self):
        """Again and again if need be, as people do: one is lost whenever the link is."""
        events = self.see()["events"]
        for _ in range(30):
            self.press()
            give_up_at = time.monotonic() + 1
            state = self.see(lambda s, at=give_up_at: s["events"] > events or time.monotonic() > at)
            if state["events"] > events:
                self.rolls.append(state["die"])
                return state
        raise AssertionError(f"the die does not roll: {state}")

    def pop_until_a_move_is_owed(self):
        state = self.see()
        while state["phase"] != "move":
            state = self.pop()
            if state["passed"]:
                assert not model.moves(self.board, state["roller"], state["die"], RULES)
        return state

    def move(self, in_mid_air=lambda: None, on_landing=lambda: None):
        state = self.pop_until_a_move_is_owed()
        colour, moves = state["turn"], model.moves(self.board, state["turn"], state["die"], RULES)
        assert {move["to"][-2:] for move in state["moves"]} == {move[1][-2:] for move in moves}
        eventually(lambda: self.pips() == state["die"], "die on the lights", 60)
        move = self._random.choice(sorted(moves, key=str))
        first, *rest = move_lines(self._random, self.pegs, colour, move)
        self._do(first)
        in_mid_air()
        for line in rest:
            time.sleep(_HAND_SECONDS)
            self._do(line)
        self.board = model.moved(self.board, colour, move)
        on_landing()
        self._see_the_move(colour, state["die"])

    def pips(self):
        return sum(name[0] == "P" for name in self.pico.chips.lights())

    def memory(self):
        return deepcopy((self.pegs, self.board, self.shown, self.rolls))

    def go_back_to(self, memory):
        self.pegs, self.board, self.shown, self.rolls = deepcopy(memory)
        self.pico.chips.stand(self.pegs)

    def _see_the_move(self, colour, die):
        state = self.see(lambda s: s["phase"] != "move", "move", 60)
        assert board_of(state) == self.board
        if state["phase"] != "over":
            assert state["turn"] == model.next_turn(self.board, PLAYERS, colour, die)

    def _do(self, line):
        verb, hole, *colour = line.split()
        self.pico.chips.set_peg(hole, verb == "place")
        self.pegs.pop(hole, None)
        self.pegs |= dict.fromkeys([hole], *colour) if colour else {}
