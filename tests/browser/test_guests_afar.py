"""Two guests in browsers, behind a tunnel, play a child who is at the board of a real process.

Green has real pegs, which the child moves, and blue plays in light. The model knows the true game.
The guests go only by their pages, and the child only by the lights: it moves any peg that has a
target lit, whoever's turn it is.
"""

import re
import time
from collections import Counter
from contextlib import ExitStack
from random import Random

import pytest

from support import model
from support.browser import PHONE
from support.hands import home_holes, move_lines
from support.process import Sim, eventually
from support.tunnel import DELAY_SECONDS, Tunnel, needs_caddy

PLAYERS = ["red", "green", "blue"]
RULES = model.DEFAULT | {"pegs": 2, "enter_on": (1, 6), "fill_in_order": False}
SETTINGS = ["rules.pegs=2", "rules.enter_on=1,6", "rules.fill_in_order=no"]
SIGHT = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const real = all('[data-peg]:not([data-peg=""])').map((n) => [n.dataset.hole, n.dataset.peg]);
    const light = all("[data-light-peg]").map((n) => [n.dataset.at, n.dataset.lightPeg]);
    return {
        pegs: document.body.dataset.connected === "true" ? [...real, ...light] : [],
        pips: all('[data-light^="P"][opacity="1.00"]').length,
        mayPop: all('#dome[aria-disabled="false"]').length > 0,
        movable: all("[data-move]").map((n) => n.dataset.move),
        words: document.querySelector("#now").innerText,
    };
}"""


def position_of(pegs):
    """With the holes of a Home as one."""
    return Counter((hole[:2] if hole[1] == "H" else hole, colour) for hole, colour in pegs)


class Family:
    def __init__(self, browser, folder, stack, seed):
        self.random, self.board, self.counts = Random(seed), {}, Counter()
        self.tunnel = tunnel = stack.enter_context(Tunnel(folder))
        settings = [*SETTINGS, f"web.guest_port={tunnel.guest_port}", f"web.guest_url={tunnel.url}"]
        self._start = lambda: stack.enter_context(
            Sim(folder / "state", *(word for each in settings for word in ("--set", each)))
        )
        self.sim, self.pages, self.errors = self._start(), {}, []
        for colour, name, locale in ("green", "Tom", "en-GB"), ("blue", "Vovó", "pt-BR"):
            link = self.sim.post("invite", {"colour": colour, "name": name})["link"]
            page = browser.new_page(viewport=PHONE, locale=locale, ignore_https_errors=True)
            stack.callback(page.context.close)
            page.on("pageerror", self.errors.append)
            page.goto(link, wait_until="commit")
            self.pages[colour] = page

    def until(self, condition, meanwhile=None):
        gives_up_at = time.monotonic() + 60
        while not (seen := condition(self.sim.state())):
            assert time.monotonic() < gives_up_at, (self.board, self.sim.state(), self.sights())
            if meanwhile:
                meanwhile()
            self.pages["green"].wait_for_timeout(50)
        return seen

    def sights(self):
        return [page.evaluate(SIGHT) for page in self.pages.values()]

    def agree(self):
        at_home = [(c, RULES["pegs"] - [*self.board.values()].count(c)) for c in PLAYERS]
        truth = position_of([*self.board.items()])
        truth += position_of((home_holes(c)[0], c) for c, count in at_home for _ in range(count))

        def all_see_it(state):
            childs = [*state["sim"]["pegs"].items(), *state["light_pegs"].items()]
            seen = [childs, *(sight["pegs"] for sight in self.sights())]
            return all(position_of(pegs) == truth for pegs in seen)

        self.until(all_see_it)
        self.counts["positions"] += 1

    def tap(self, colour, selector):
        """Twice, and the line may drop before the request arrives, or before its answer does."""
        page = self.pages[colour]
        if box := page.evaluate(
            "s => document.querySelector(s)?.getBoundingClientRect()", selector
        ):
            page.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        if self.random.random() < 0.15:
            page.wait_for_timeout(self.random.uniform(0, 2000 * DELAY_SECONDS))
            self.tunnel.cut()

    def pop(self, colour, die):
        def rolls():
            steps = self.sim.get("moves")["steps"]
            return [(step["colour"], step["die"]) for step in steps if "die" in step]

        def press():
            if self.pages[colour].evaluate(SIGHT)["mayPop"]:
                self.tap(colour, "#dome")

        before = rolls()
        if colour == "red":
            self.until(lambda state: state["roles"].get("RH1") == "turn")
            self.sim.play(f"wait 700ms\npop {die}")
        else:
            self.sim.play(f"die {die}")
        self.until(lambda _: rolls() != before, press if colour != "red" else None)
        assert self.until(lambda state: not state["rolling"] and rolls()) == [
            *before,
            (colour, die),
        ]
        self.until(lambda _: all(sight["pips"] == die for sight in self.sights()))
        self.counts["pops"] += 1

    def move(self, colour, moves):
        wanted, events = self.random.choice(sorted(moves, key=str)), self.sim.state()["events"]
        source, target, victim = wanted

        def choose():
            holes = self.pages[colour].evaluate(SIGHT)["movable"] if colour != "red" else []
            if hole := next((hole for hole in holes if source in (hole, hole[:2])), None):
                self.tap(colour, f'[data-hole="{hole}"]')

        def lit_targets(state):
            return {hole for hole, role in state["roles"].items() if role in ("target", "capture")}

        if colour == "blue":
            self.until(lambda state: state["light_pegs"].get(target) and not state["moves"], choose)
            if victim:
                self.obey_the_lights()
        else:
            lit = self.until(lit_targets, choose)
            assert lit == ({move[1] for move in moves} if colour == "red" else {target})
            pegs = self.sim.state()["sim"]["pegs"]
            self.sim.play("\n".join(move_lines(self.random, pegs, colour, wanted)))
            self.until(lambda state: state["events"] > events and not state["moves"])
        self.board = model.moved(self.board, colour, wanted)
        self.counts["choices of guests"] += colour != "red" and len(moves) > 1
        self.counts["captures"] += bool(victim)

    def obey_the_lights(self):
        roles = self.until(lambda state: "place" in state["roles"].values() and state["roles"])
        holes = {role: hole for hole, role in roles.items()}
        self.sim.play(f"lift {holes['lift']}\nplace {holes['place']}")

    def knock_a_peg(self):
        pegs = self.sim.state()["sim"]["pegs"]
        self.sim.play(f"lift {self.random.choice(sorted(pegs))}\nplace YF1")
        told = re.compile("putting its pegs right|arrumando os pinos")
        self.until(lambda _: all(told.search(sight["words"]) for sight in self.sights()))
        assert not any(sight["mayPop"] for sight in self.sights())
        self.obey_the_lights()
        self.counts["fixes"] += 1

    def restart(self):
        self.sim.process.kill()
        eventually(lambda: not any(sight["pegs"] for sight in self.sights()))
        assert "The board does not answer" in self.sights()[0]["words"]
        self.sim = self._start()
        self.counts["restarts"] += 1
        self.agree()

    def play(self, turn, dice, knocks):
        """The board is killed when a guest first has to choose."""
        for number, die in enumerate(dice):
            self.agree()
            if number in knocks:
                self.knock_a_peg()
                self.agree()
            self.pop(turn, die)
            if moves := model.moves(self.board, turn, die, RULES):
                if turn != "red" and len(moves) > 1 and not self.counts["restarts"]:
                    self.restart()
                self.move(turn, moves)
            if model.has_finished(self.board, turn, RULES):
                break
            turn = model.next_pop(self.board, PLAYERS, turn, (die, None), RULES)[0]
        self.agree()
        name = {"red": "Red|Vermelho", "green": "Tom", "blue": "Vovó"}[turn]
        won = re.compile(f"({name}) (wins|venceu)")
        self.until(lambda _: all(won.search(sight["words"]) for sight in self.sights()))
        assert self.sim.get("games")["games"][0]["names"] == {"green": "Tom", "blue": "Vovó"}
        assert self.errors == []
        assert self.counts["restarts"]
        assert self.tunnel.cuts
        print(dict(self.counts), self.tunnel.cuts, "connections dropped")


@needs_caddy
def test_the_end_of_a_game(browser, tmp_path):
    with ExitStack() as stack:
        family = Family(browser, tmp_path, stack, seed=1)
        family.board = {"T27": "red", "RF4": "red", "T9": "green", "T17": "green"}
        family.board |= {"T22": "blue", "T3": "blue"}
        family.sim.play(
            f"light blue\nposition {model.notation(family.board, PLAYERS, 'green', RULES)}"
        )
        family.agree()
        family.tunnel.cut()
        family.play("green", [2, 2, 1], knocks={1})


@needs_caddy
@pytest.mark.long
def test_a_whole_game(browser, tmp_path):
    with ExitStack() as stack:
        family = Family(browser, tmp_path, stack, seed=2)
        family.sim.play("setup red green")
        for colour, die in zip(PLAYERS, (2, 5, 3), strict=True):
            family.pop(colour, die)
        family.play("green", iter(lambda: family.random.randint(1, 6), 0), knocks={7, 30})
