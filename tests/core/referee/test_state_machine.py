"""Hands, pops, undo, faults and cuts in any mix, against a model that knows nothing of sensors."""

from random import Random

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from support import model
from support.hands import arranging_lines, board_of, move_lines
from troubleboard.rules import HOLES, HouseRules
from troubleboard.sim.script.replay import Replay

seeds = st.integers(0, 10**6)


class Table(RuleBasedStateMachine):
    @initialize(seed=seeds)
    def stand_a_position(self, seed):
        self.random = random = Random(seed)
        self.players, self.rules = model.random_table(random)
        self.board, self.turn = (
            model.random_board(random, self.players, self.rules),
            self.players[0],
        )
        self.owed, self.pops = None, ()
        self.earlier, self.sealed, self.broken = [], True, None
        self.table = Replay(seed=seed)
        position = model.notation(self.board, self.players, self.turn, self.rules)
        self.play(f"rules {HouseRules(**self.rules)}", f"position {position}")

    def play(self, *lines):
        return self.table.play("\n".join(lines))

    @property
    def pegs(self):
        return self.table.stage.pegs.on_board

    @property
    def is_won(self):
        return any(model.winners(self.board, colour, self.rules) for colour in self.players)

    def moves(self):
        return sorted(model.moves(self.board, self.turn, self.owed, self.rules, self.pops), key=str)

    def end_the_roll(self, move):
        self.turn, self.pops = model.next_pop(
            self.board, self.players, self.turn, (self.owed, move), self.rules, self.pops
        )
        self.owed = None

    def arrange(self):
        self.play(*arranging_lines(self.pegs, self.board, self.players, self.rules["pegs"]))
        # Pegs that were in the air together are doubtful, and a fix asks for them.
        roles = self.play("wait 100ms")["roles"]
        for hole in [hole for hole, role in roles.items() if role == "lift" and hole in self.pegs]:
            self.play(f"lift {hole}", f"place {hole} {self.pegs[hole]}")

    def touches_the_broken_sensor(self, board):
        return self.broken is not None and board.get(self.broken) != self.board.get(self.broken)

    @precondition(lambda self: not self.is_won)
    @rule(die=st.integers(1, 6))
    def pop(self, die):
        self.play("wait 700ms", f"pop {die}")
        if self.owed is None:
            self.owed, self.sealed = die, True
            if not self.moves():
                self.end_the_roll(None)

    @precondition(lambda self: self.owed)
    @rule(mishap=st.sampled_from([("", ""), ("powercut", "poweron"), ("unplug", "replug")]))
    def move(self, mishap):
        move = self.random.choice(self.moves())
        lines = move_lines(self.random, self.pegs, self.turn, move)
        begins, ends = sorted(self.random.choices(range(len(lines) + 1), k=2))
        self.play(*lines[:begins], mishap[0], *lines[begins:ends], mishap[1], *lines[ends:])
        if move[1] == self.broken:
            self.play("hold 3.2s")
        self.earlier.append((self.board, self.turn, self.owed, self.pops))
        self.board = model.moved(self.board, self.turn, move)
        self.sealed = model.has_finished(self.board, self.turn, self.rules)
        self.end_the_roll(move)

    @precondition(lambda self: not self.sealed)
    @rule()
    def think_again(self):
        needs_a_hold = self.touches_the_broken_sensor(self.earlier[-1][0])
        (self.board, self.turn, self.owed, self.pops), self.sealed = self.earlier.pop(), True
        self.arrange()
        if needs_a_hold:
            self.play("hold 3.2s")

    @precondition(lambda self: self.earlier)
    @rule(times=st.integers(1, 3), cut=st.booleans())
    def undo(self, times, cut):
        for _ in range(times):
            self.play("undo")
            if self.earlier:
                self.board, self.turn, self.owed, self.pops = self.earlier.pop()
        self.sealed = True
        if cut:
            self.play("powercut", "poweron")
        self.arrange()

    @precondition(lambda self: not self.is_won)
    @rule(wait=st.sampled_from(["0ms", "2s", "7s"]))
    def add_a_stray_peg_and_take_it_away(self, wait):
        hole = self.random.choice([h for h in HOLES if h not in self.pegs and h[1] != "H"])
        if self.broken is None:
            self.play(f"place {hole}", f"wait {wait}", f"lift {hole}")

    @rule()
    def cut_the_power(self):
        self.play("powercut", "poweron")

    @precondition(lambda self: self.broken is None and self.owed is None and self.sealed)
    @precondition(lambda self: not self.is_won)
    @rule(chatters=st.booleans())
    def break_a_sensor(self, chatters):
        # A dead sensor under a colour's only peg looks like a player who has left.
        holes = (h for h in HOLES if h[1] != "H" and (h not in self.pegs or self.rules["pegs"] > 1))
        self.broken = hole = self.random.choice(list(holes))
        if chatters:
            self.play(f"chatter {hole}", "wait 1200ms")
        else:
            self.play("powercut", "poweron")  # A sensor that was just seen to work is not blamed.
            self.play(f"stick {hole} {'empty' if hole in self.pegs else 'full'}")
            self.play("wait 5.2s", "hold 3.2s")

    @invariant()
    def the_game_is_where_the_model_says(self):
        state = self.play("wait 450ms")
        phase = "over" if self.is_won else "move" if self.owed else "pop"
        assert (board_of(state), state["phase"]) == (self.board, phase)
        assert (state["lift"], state["place"]) == ([], [])
        assert state["faults"] == ([self.broken] if self.broken else [])
        if not self.is_won:
            assert state["turn"] == self.turn
        if self.owed:
            assert state["die"] == self.owed


def test_the_game_ends_up_where_the_model_says(thorough):
    examples = 600 if thorough else 40
    run_state_machine_as_test(
        Table, settings=settings(max_examples=examples, stateful_step_count=40)
    )
