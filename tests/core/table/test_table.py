"""The table alone: no board, no store and no clock."""

import msgspec
import pytest

from support.page import prefer
from support.room import Room
from troubleboard.config.keys import parse_settings, with_words
from troubleboard.config.settings import TableSettings
from troubleboard.game import events
from troubleboard.referee.faults import Outage, SensorFault
from troubleboard.rules import Move
from troubleboard.table import commands, notices
from troubleboard.table.coaching import Advice
from troubleboard.table.memory import Memory, Preference
from troubleboard.table.table import Table

HOMES = {"RH1", "RH2", "BH1", "BH2", "BH3"}
POSITION = "red=T5,T15,H,H blue=T8,H,H,H turn=red"


class Bare:
    """`told` has what the last command, or the last wait, brought."""

    def __init__(self, position=POSITION, full=frozenset({"T5", "T15", "T8", *HOMES})):
        history = (events.Started(position, "", rolloff=False),)
        self.table, self.now = Table.resumed(history, Memory(), TableSettings(), 0), 0
        self.send(commands.Reading(placed=full))
        self.wait(1000)

    def send(self, command, die=None):
        self.told = self.table.handle(command, self.now, lambda: die)
        return self.told

    def wait(self, time):
        told, end = [], self.now + time
        while self.table.deadline <= end:
            self.now = self.table.deadline
            told += self.send(commands.Tick())
        self.now, self.told = end, told
        return told

    def pop(self, die):
        return self.send(commands.ButtonReleased(80), die)

    def move(self, source, target):
        self.send(commands.Reading(lifted=frozenset({source}), placed=frozenset({target})))

    def prefer(self, words):
        return self.send(commands.Prefer(parse_settings(words)))


def kinds(told):
    return [type(each) for each in told]


def test_a_roll_is_told_to_the_store_at_once_and_to_everyone_else_when_it_is_saved():
    bare = Bare()
    (request,) = bare.pop(3)
    assert request == notices.SaveWanted((events.Rolled("red", 3),), bare.table.memory, True)
    assert (bare.wait(1000), bare.table.view.game.die, bare.table.view.rolling) == ([], None, True)
    (notice,) = bare.send(commands.Saved(1))
    assert (notice.event, notice.game.die) == (events.Rolled("red", 3), 3)


def test_a_store_that_does_not_answer_becomes_a_fault_until_it_has_caught_up():
    bare = Bare()
    bare.pop(3)
    assert bare.wait(2990) == []
    assert bare.wait(10)[1:] == [notices.FaultAppeared(Outage.STORAGE)]
    assert bare.send(commands.Saved(1)) == [notices.FaultCleared(Outage.STORAGE)]


def test_a_refused_pop_and_its_fix_are_told_once():
    bare = Bare()
    bare.move("T5", "T6")
    bare.pop(3)
    told = [each for each in bare.wait(2000) if isinstance(each, notices.Notice)]
    assert kinds(told) == [notices.PopRefused, notices.FixShown]
    assert told[1].fix.to_place == {"T5": "red"}
    assert kinds(bare.prefer({"names.red": "Ana"})) == [notices.SaveWanted]
    assert kinds(bare.send(commands.Saved(1))) == [notices.Happened]
    bare.move("T6", "T5")
    assert bare.told == [notices.FixCleared()]


def test_faults_are_told_as_types():
    bare, fault = Bare(), SensorFault(("T1",))
    assert bare.send(commands.LinkLost()) == [notices.FaultAppeared(Outage.LINK)]
    assert bare.send(commands.Ignore("T1")) == [
        notices.SaveWanted((), Memory((fault,), evidence=bare.table.evidence), True),
        notices.FaultAppeared(fault),
    ]
    assert bare.send(commands.Reading()) == [notices.FaultCleared(Outage.LINK)]


@pytest.mark.parametrize("command", [commands.Undo(), commands.PlayOn()])
def test_a_refused_command_changes_nothing(command):
    bare = Bare()
    before = msgspec.json.encode(bare.table)
    assert kinds(bare.send(command)) == [notices.CommandRefused]
    assert msgspec.json.encode(bare.table) == before


def test_playing_on_with_the_cable_out_is_refused_and_does_not_roll_later():
    full = {"RF4", "RF3", "RF2", "T27", *(f"{c}H{n}" for c in "GB" for n in range(1, 5))}
    bare = Bare("red=F4,F3,F2,T27 green=H,H,H,H blue=H,H,H,H turn=red", frozenset(full))
    bare.send(commands.SaveFailed())
    bare.pop(1)
    bare.move("T27", "RF1")
    bare.wait(4000)
    bare.send(commands.LinkLost())
    refusal = notices.CommandRefused(notices.Refusal.BOARD_NOT_ANSWERING)
    assert bare.send(commands.PlayOn(), die=2) == [refusal]
    bare.send(commands.Reading())
    bare.wait(1000)
    assert bare.table.view.game.roller == "red"
    bare.send(commands.PlayOn(), die=2)
    assert bare.table.view.game.roller == "green"


def test_an_answer_about_an_earlier_game_is_dropped():
    bare, move = Bare(), Move("T5", "T8", "blue")
    bare.send(commands.SaveFailed())
    bare.pop(3)
    advice = bare.prefer({"hints": "coach", "computers.red": "easy"})[1]
    (choice,) = bare.wait(0)
    assert kinds([advice, choice]) == [notices.AdviceWanted, notices.MoveWanted]
    bare.prefer({"computers.red": "human"})
    bare.send(commands.DecideMove(move, choice.revision))
    bare.send(commands.Advise(Advice(move), advice.revision))
    assert (bare.table.view.game.chosen, bare.table.view.advice.best) == (None, None)


def test_a_name_chosen_over_one_with_a_direction_mark_outlives_that_marks_removal():
    configured = with_words(TableSettings(), {"names.red": "An\u200fa"})
    memory = Memory(preferences={"names.red": Preference("Bia", instead_of="An\u200fa")})
    assert Table.resumed((), memory, configured, 0).view.settings.names.red == "Bia"


@pytest.mark.parametrize(
    "words", [{"volume": "0.25"}, {"volume": "1"}, {"brightness": "0.1"}, {"brightness": "1"}]
)
def test_a_change_of_level_leaves_a_dark_board_dark_and_silent(words):
    room = Room("position red=T5,H blue=T8,H turn=red\nwait 16min")
    prefer(room.table, words)
    assert room.hears("wait 5s") == ([], [])
    assert room.table.stage.state()["pixels"] == {}
    prefer(room.table, {"palette": "colour-blind"})
    assert room.table.play("wait 100ms")["pixels"]


def test_evidence_that_the_store_has_yet_to_confirm_holds_up_no_light():
    bare = Bare()
    bare.move("T8", "T9")
    assert notices.SaveWanted in kinds(bare.wait(1600))
    assert bare.table.view.awaits_store
    assert bare.table.view.fix.to_lift == ["T9"]
