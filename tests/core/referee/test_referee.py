"""The referee alone: readings, pops and holds in, verdicts and events out."""

import ast
from pathlib import Path

import msgspec
import pytest

import troubleboard
from troubleboard.config.times import FOREVER
from troubleboard.game import events
from troubleboard.game.game import replay
from troubleboard.referee.evidence import Evidence
from troubleboard.referee.faults import Faults
from troubleboard.referee.referee import Referee
from troubleboard.rules import Move

FULL = frozenset({"T5", "T12", "T20", "RH1", "RH2", "BH1", "BH2", "BH3"})
GAME = replay(
    [
        events.Started("red=T5,T12,H,H blue=T20,H,H,H turn=red", "", rolloff=False),
        events.Rolled("red", 3),
    ]
)


class Bench:
    """Red owes a 3, from T5 to T8 or from T12 to T15."""

    def __init__(self, evidence=None, full=FULL, game=GAME):
        self.referee, self.now = Referee.resumed(game, Faults(), evidence, 0, 0), 0
        self.referee.read(full, 0)
        self.wait(1000)

    @property
    def verdict(self):
        return self.referee.verdict(self.now)

    def wait(self, time):
        end = self.now + time
        while self.now <= end:
            self.referee.decide(lambda: 1, self.now)
            self.now = self.referee.deadline(self.now)
        self.now = end
        return self.verdict

    def change(self, holes, then=200):
        """Lift from each hole that is full, and place in each that is not."""
        for hole in holes.split():
            self.referee.read(self.referee.senses.full ^ {hole}, self.now)
            self.wait(200)
        return self.wait(then)

    def hold(self, is_long=False):
        self.wait(3000)
        self.referee.hold(is_long, self.now - 3000, self.now)
        self.wait(0)
        return [fault.name for fault in self.referee.faults.all]

    def after_a_cut(self):
        saved = msgspec.json.decode(msgspec.json.encode(self.referee.evidence), type=Evidence)
        return Bench(saved, self.referee.senses.full, self.referee.game)


def test_a_move_counts_once_it_has_stood():
    bench = Bench()
    assert bench.change("T5").in_hand == Move("T5", "T8")
    assert bench.change("T8", then=0).is_settling
    assert bench.referee.take_new_events() == ()
    assert bench.wait(100).is_right
    assert bench.referee.take_new_events() == (events.Moved("red", Move("T5", "T8")),)


def test_it_wants_no_time_once_everything_has_passed():
    bench = Bench()
    bench.change("T5 T8", then=20_000)
    assert bench.referee.deadline(bench.now) == FOREVER


def test_a_verdict_is_frozen():
    with pytest.raises(AttributeError):
        Bench().verdict.fix = None


def test_nothing_outside_the_referee_assigns_to_it():
    package = Path(troubleboard.__file__).parent
    assigned = [
        ast.unparse(node)
        for file in package.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store)
    ]
    assert "self.fixing" in assigned
    assert [target for target in assigned if "referee." in target] == []


@pytest.mark.parametrize(
    ("hands", "wanted"),
    [
        ("T5 T9", {"T8"}),
        ("T5 T6", {"T8"}),
        ("T5 T11", {"T5"}),
        ("T5 T9 T20", {"T5", "T20"}),
        ("T5 T12", {"T5", "T12"}),
        ("T20 T8", {"T20"}),
        ("T8", set()),
        ("T5 T20 BH1 BH1 T20 T9", {"T5", "T20", "BH"}),
    ],
)
def test_a_fix_leads_forward_only_to_a_move_that_hands_began(hands, wanted):
    assert Bench().change(hands, then=6000).fix.to_place.keys() == wanted


def test_a_peg_from_nowhere_on_a_target_begins_that_move_until_it_is_gone():
    bench = Bench()
    assert bench.change("T8", then=2000).fix.to_lift == ["T5"]
    assert bench.verdict.hold_counts_a_move
    assert bench.change("T8").is_right


def test_a_fix_that_is_obeyed_keeps_its_goal_past_a_legal_picture():
    bench = Bench()
    bench.change("T20 T21 T5 T8", then=2000)
    assert bench.change("T21 T20", then=2000).fix.to_place == {"T5": "red"}
    assert bench.after_a_cut().verdict.fix.to_place == {"T5": "red"}
    bench.change("T8 T8", then=400)
    assert bench.referee.game.last_move == Move("T5", "T8")


def test_a_pop_vouches_for_a_move_that_the_fix_leads_back_from():
    bench = Bench()
    bench.change("T20 T21 T5 T8", then=2000)
    bench.change("T21 T20")
    bench.referee.pop(bench.now)
    bench.wait(0)
    assert bench.referee.game.roller == "blue"


@pytest.mark.parametrize("hands", ["T5 T9", "T20 T8 T5 T20", "T5 T20 T5 T20", "T5 T20 BH1 T20"])
def test_a_power_cut_changes_no_verdict(hands):
    bench = Bench()
    before = bench.change(hands, then=6000)
    assert before.fix or before.guesses
    assert bench.after_a_cut().verdict == before


def test_evidence_of_another_moment_of_the_game_is_not_used():
    bench = Bench()
    bench.change("T5 T20 T5 T20", then=1000)
    stale = msgspec.structs.replace(bench.referee.evidence, events=1)
    assert bench.verdict.guesses == {"T5", "T20"}
    assert Bench(stale).verdict.guesses == frozenset()


@pytest.mark.parametrize(
    ("hands", "is_long", "blamed"),
    [
        ("T20", False, ["T20"]),
        ("T20 BH1", False, []),
        ("T20 T12", True, ["T12", "T20"]),
        ("T20 T21", True, []),
        ("T20 T21 BH1", True, []),
        ("T20 T20 T20", True, []),
        ("T20 T20 T20 T12", True, ["T12"]),
        ("T1 T2", True, ["T1", "T2"]),
    ],
)
def test_a_hold_blames_only_what_hands_do_not_explain(hands, is_long, blamed):
    bench = Bench()
    bench.change(hands, then=6000)
    assert bench.hold(is_long) == blamed
    assert bench.referee.game is GAME


def test_a_hold_counts_a_move_in_which_another_sensor_failed():
    bench = Bench()
    assert bench.change("T5 T20 T8", then=6000).hold_counts_a_move
    assert bench.hold() == ["T20"]
    assert bench.referee.game.last_move == Move("T5", "T8")
