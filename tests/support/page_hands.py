"""Hands and eyes on the simulator's page. They stand in for a table, and take its script lines."""

from itertools import count
from typing import NamedTuple

from support.browser import UNCOVERED, until
from troubleboard.sim.script.parsing import parse_script

_LOOKS = count()
WAYS = ("dragging", "clicks", "keyboard")

_ANSWERED = (
    """async () => { await (await import(`${location.origin}/js/api.js`)).allAnswered(); }"""
)
_LOOK = until(
    'document.querySelector("#caption").textContent === given',
    then="""[
        document.querySelector("#sentence").textContent,
        ...["data-peg", "aria-label"].map((name) => Object.fromEntries(
            [...document.querySelectorAll("#board .hole")].map(
                (hole) => [hole.dataset.hole, hole.getAttribute(name)]))),
        [...document.querySelectorAll("#hand button")].map((peg) => peg.dataset.colour),
        document.querySelector("#board [data-arrow]")?.dataset.arrow.split(" ") ?? [],
    ]""",
)
_MIDDLE = until(
    "document.querySelector(given)?.getClientRects().length",
    then="""(() => {
        const node = document.querySelector(given);
        node.scrollIntoView({ block: "nearest" });
        const { x, y, width, height } = node.getBoundingClientRect();
        return [x + width / 2, y + height / 2];
    })()""",
)
_LIT = ("can move", "can be captured", "a peg can land here", "lift this peg", "put a peg here")


class Sight(NamedTuple):
    sentence: str
    pegs: dict
    labels: dict
    hand: list
    arrow: list  # where it starts, if that is a hole, and where it points

    def lit(self, *meanings):
        return [hole for hole, label in self.labels.items() if label.endswith(meanings or _LIT)]


class PageHands:
    def __init__(self, screen, table, way):
        self.screen, self.table, self.way = screen, table, way
        self.stage = table.stage
        self._is_dragging = False

    def look(self, *lines):
        """What the page shows once these lines have been played. A caption marks that frame."""
        caption = str(next(_LOOKS))
        self.screen.run(_ANSWERED)
        self.table.act(*lines, f"# {caption}")
        return Sight(*self.screen.run(_LOOK, caption))

    def play(self, script):
        self.perform(parse_script(script.encode()))
        return self.stage.state()

    def perform(self, lines):
        for line in lines:
            self.screen.run(_ANSWERED)
            match line.verb, *line.arguments:
                case "lift", hole:
                    self.lift(hole)
                case "place", hole, colour:
                    self.place(hole, colour, on_purpose=True)
                case "pop", *die:
                    self.pop(*die)
                case "hold", time:
                    self.pop(held=time)
                case ("takeback",):
                    self.look()
                    self.press("#undo")
                case _:
                    self.table.perform([line])
        self.screen.run(_ANSWERED)

    def lift(self, hole):
        self._let_go()
        self.look()
        if self.way == "dragging":
            self._point_at(f'#board [data-hole="{hole}"] .bore')
            self.screen.down()
            self._is_dragging = True
        else:
            self._press_hole(hole)

    def place(self, hole, colour, on_purpose=False):
        """Somebody who is told which peg to put down presses the hole, and trusts the page."""
        in_hand = f'#hand [data-colour="{colour}"]'
        if self.way != "dragging":
            if on_purpose and self.look().hand and self._might_get_another(hole, colour):
                self.press(in_hand)
            return self._press_hole(hole)
        if self._dragged() != colour or self.stage.pegs.hand[-1][1] == hole:
            self._let_go()
            self.look()
            self._point_at(in_hand)
            self.screen.down()
        self._point_at(f'#board [data-hole="{hole}"] .bore')
        self._is_dragging = False
        return self.screen.up()

    def pop(self, die=None, held=0):
        self._let_go()
        if self.way == "keyboard":
            self.screen.key_down("Space")
        else:
            self._point_at("#board .dome .well")
            self.screen.down()
        self.screen.run(_ANSWERED)
        self.table.act(f"wait {held}ms")
        self.table.next_die = die
        self.screen.key_up("Space") if self.way == "keyboard" else self.screen.up()

    def press(self, selector):
        self._let_go()
        self.screen.run(UNCOVERED)
        if self.way == "keyboard":
            self.screen.run(_MIDDLE, selector)
            self.screen.run("(selector) => document.querySelector(selector).focus()", selector)
            self._type("Enter")
        else:
            self._click(selector)

    def _might_get_another(self, hole, colour):
        """With one colour in hand, a press on another's hole may be taken for backing out."""
        is_alone = {held for held, _ in self.stage.pegs.hand} <= {colour}
        return not is_alone or any(each != hole for each in self.table.state()["sim"]["swapped"])

    def _dragged(self):
        self.screen.run(_ANSWERED)
        return self.stage.pegs.hand[-1][0] if self._is_dragging else None

    def _let_go(self):
        """Beside the board, which leaves the peg in the hand."""
        if self._is_dragging:
            self._point_at("h1")
            self.screen.up()
        self._is_dragging = False

    def _press_hole(self, hole):
        if self.way != "keyboard":
            return self._click(f'#board [data-hole="{hole}"] .bore')
        sight = self.look()
        holes, here = self.screen.run(
            """() => {
                document.querySelector('#board .hole[tabindex="0"]').focus();
                const holes = [...document.querySelectorAll("#board .hole")];
                return [holes.map((h) => h.dataset.hole), holes.indexOf(document.activeElement)];
            }"""
        )
        for _ in sight.lit() if hole in sight.lit() else ():
            if holes[here] == hole:
                break
            self._type("ArrowDown")
            here = holes.index(self.screen.run("() => document.activeElement.dataset.hole"))
        steps = (holes.index(hole) - here + len(holes) // 2) % len(holes) - len(holes) // 2
        for _ in range(abs(steps)):
            self._type("ArrowRight" if steps > 0 else "ArrowLeft")
        return self._type("Enter")

    def _point_at(self, selector):
        self.screen.move(*self.screen.run(_MIDDLE, selector))

    def _click(self, selector):
        self._point_at(selector)
        self.screen.down()
        self.screen.up()

    def _type(self, key):
        self.screen.key_down(key)
        self.screen.key_up(key)
