"""Players at a board with no sensors. They have the dome, and see the colours of the lights."""

from collections import Counter

from support import model
from support.family import Family
from support.hands import board_of
from support.household import colour_of_light
from troubleboard.rules import HouseRules

OFFER_MS, GLANCE_MS, FINALE_MS = 1500, 500, 17_000


class DomePlayers(Family):
    """They seat themselves by the chooser, and keep the game by the model's rules."""

    def __init__(self, table, random, seen=None):
        super().__init__(table, random, *model.random_table(random))
        self.seen, self.in_light = Counter() if seen is None else seen, self.players
        self.computers = random.sample(self.players, random.randrange(len(self.players)))
        table.play("set board.sensor_kind=none computer_pause=24h\nrules default")
        table.play(f"set {' '.join(f'computers.{c}=human' for c in model.ORDER)}\nsetup red blue")
        for colour in self.players:
            if colour in self.computers:
                self.take_choice(f"{colour}=easy")
            elif colour not in ("red", "blue"):
                self.take_choice(f"{colour}=human")
        for colour in sorted({"red", "blue"}.difference(self.players)):
            self.take_choice(f"{colour}=nobody")
        table.play(f"rules {HouseRules(**self.rules)}")

    def take_choice(self, choice):
        state = self.table.play("hold 3.2s")
        while state["selected"] != choice:
            assert state["choices"], f"{choice} was never offered"
            state = self.table.play("wait 2s")
        self.table.play("pop")

    def pop(self, die):
        state = self.table.play(f"wait 600ms\npop {die}\nwait 200ms")
        assert state["rolling"], state["refused"]
        return state

    def watch(self, moves):
        if len(moves) > 1 and self.turn not in self.computers:
            moves = [self.choose_by_the_dome(moves)]
        if self.random.random() < 0.03:
            self.seen["cuts"] += 1
            self.table.play(f"wait {self.random.randrange(3000)}ms\npowercut\npoweron\nwait 500ms")
        move = self.move_shown(self.table.play("wait 3.3s"), moves)
        self.check_the_lights(model.moved(self.board, self.turn, move))
        return move

    def choose_by_the_dome(self, moves):
        """Sometimes the first choice is taken back. Gives the one that stands."""
        if self.random.random() < 0.05:
            first = self.pop_at(self.random.choice(moves), moves)
            board = model.moved(self.board, self.turn, first)
            assert board_of(self.table.play("wait 7s")) == board
            self.take_choice("takeback")
            self.seen["takebacks"] += 1
            self.table.play("wait 1s")
        return self.pop_at(self.random.choice(moves), moves)

    def pop_at(self, move, moves):
        """Pop soon after that move has lit up. The dome may come up when another is lit."""
        self.table.play(f"wait {self.random.randrange(5000)}ms")
        was_lit = True
        for _ in range((len(moves) + 2) * OFFER_MS // GLANCE_MS):
            is_lit = self.is_lit(move, self.table.play(f"wait {GLANCE_MS}ms")["roles"])
            if is_lit and not was_lit:
                reaction, press = self.random.randrange(900), self.random.choice([80, 900, 2500])
                self.table.play(f"wait {reaction}ms\nhold {press}ms")
                self.seen["moves chosen"] += 1
                return move
            was_lit = is_lit
        raise AssertionError(f"{move} is never offered")

    def is_lit(self, move, roles):
        source, target, _ = move
        glowing = [
            hole[:2] if hole[1] == "H" else hole for hole in roles if roles[hole] == "movable"
        ]
        return glowing == [source] and roles.get(target) in ("target", "capture")

    def check_the_lights(self, board):
        """Once all is still, the lights on the track and in Finish are the pegs, and no more."""
        state = self.table.play("wait 1.9s")
        if state["phase"] == "over":
            state = self.table.play(f"wait {FINALE_MS}ms")
        # White is no peg. It shows the way to a win.
        coloured = {h: glow for h, glow in state["glow"].items() if min(glow) < max(glow)}
        lit = {h: colour_of_light(glow) for h, glow in coloured.items() if h[0] != "P"}
        assert state["celebrating"] or {h: c for h, c in lit.items() if h[1] != "H"} == board

    def play_a_game(self):
        self.roll_off()
        state = self.play_to_a_win()
        assert state["alarms"] == 0
        assert state["in_light"] == self.players
        self.seen["moves"] += self.moves_made
