"""Seeded play in which anything may happen: computers, renames, settings, faults and late scans."""

from support import model
from support.hands import arranging_lines, move_lines
from support.page import prefer, send
from troubleboard.rules import COLOURS, HOLES, HouseRules
from troubleboard.table.commands import PlayOn

SETTINGS = {
    **{f"names.{colour}": ["Ana", "Zé # \u2028\ufeff", ""] for colour in COLOURS},
    **{f"computers.{colour}": ["human", "easy", "normal", "strong"] for colour in COLOURS},
    "lights.hints": ["none", "legal", "coach"],
    "lights.brightness": ["0.2", "1"],
    "rules.overshoot": ["stay", "bounce"],
    "rules.pegs": ["1", "2", "4"],
    "rules.partners": ["no", "no", "yes"],
    "times.settle": ["205ms", "300ms"],
    "times.computer_pause": ["0", "1s"],
    "times.sleep": ["0", "5s"],
}


class Chaos:
    """With `light`, some colours are played in light, or all on a board with no sensors."""

    def __init__(self, table, random, light=False):
        self.table, self.random = table, random
        self.players, rules = model.random_table(random)
        board = model.random_board(random, self.players, rules)
        position = model.notation(board, self.players, self.players[0], rules)
        if light:
            some = f"light {' '.join(self.players[1 : random.randint(2, 4)])}"
            table.play(random.choice([some, some, "set board.sensor_kind=none"]))
        table.play(f"rules {HouseRules(**rules)}\nposition {position}")

    def act(self):
        self.random.choices([self._play, self._meddle, self._miss_scans], [6, 3, 1])[0]()

    def _play(self):
        state, pegs = self.table.stage.state(), self.table.stage.pegs.on_board
        role = "lift" if state["lift"] else "place"
        lit = [hole for hole, found in state["roles"].items() if found == role]
        if state[role]:
            lines = [f"{role} {self.random.choice(lit)}" if lit else "hold 3.2s"]
        elif state["phase"] == "move" and state["turn"] in state["in_light"]:
            lines = [f"wait {self.random.randrange(3000)}ms", "pop"]
        elif state["moves"]:
            move = self.random.choice(state["moves"]).values()
            try:
                lines = [*move_lines(self.random, pegs, state["turn"], move), "wait 400ms"]
            except IndexError:  # A Home is not as the game has it.
                lines = ["wait 6s"]
        elif state["phase"] in ("setup", "over"):
            send(self.table, PlayOn())
            pegs_each = int(state["settings"]["rules.pegs"])
            lines = [*arranging_lines(pegs, {}, self.players, pegs_each), "wait 500ms", "pop"]
        else:
            lines = ["wait 1s", "" if state["turn"] in state["computers"] else "pop"]
        self.table.play("\n".join(lines))

    def _meddle(self):
        random = self.random
        hole, key = random.choice(HOLES), random.choice(sorted(SETTINGS))
        if random.random() < 0.5:
            prefer(self.table, {key: random.choice(SETTINGS[key])})
            return
        mishaps = [
            *("undo", "takeback", "pop", "hold 3.1s", "press\nwait 1s\nunplug\nrelease\nreplug"),
            *(f"lift {hole}", f"place {hole}", f"ignore {hole}", f"trust {hole}"),
            f"chatter {hole}\nwait 2s\nheal {hole}",
            "chatter button\nwait 2s\nheal button",
            f"set computers.{random.choice(self.players)}=easy",
            f"pace {random.choice([0, 35, 150])}ms",
        ]
        self.table.play(random.choice([*mishaps * 4, "powercut\npoweron", "abandon"]))

    def _miss_scans(self):
        self.table.advance(self.random.randrange(3000))
        self.table.stage.now += self.random.choice([10, 20, 70, 400])
