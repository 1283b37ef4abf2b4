"""Guests, as the table knows them. tests/web/test_guests.py has their tokens and their port."""

import pytest

from support.page import prefer, report_of, send
from support.room import Room
from troubleboard.api.guest_state import GuestNarrator
from troubleboard.daemon.recorder import table_as_json
from troubleboard.sim.script.replay import Replay
from troubleboard.table.commands import Cheer, GuestPlay, Invite, LightsOff, RollCall, Takeback
from troubleboard.table.notices import CommandRefused, Refusal

BLUE, NOBODY = frozenset({"blue"}), frozenset()
BLUE_TO_POP = "position red=T5,H,H,H blue=T15,T20,H,H turn=blue"


def with_guest(script, table=None):
    table = table or Replay()
    send(table, Invite("blue", "Vovó"))
    table.play(script)
    send(table, RollCall(BLUE, BLUE))
    table.play("wait 1s")
    return table


def refusal(table, command):
    before = table_as_json(table.stage.daemon.table)
    reasons = [each.reason for each in send(table, command) if isinstance(each, CommandRefused)]
    assert not reasons or table_as_json(table.stage.daemon.table) == before
    return reasons[0] if reasons else None


def guest_pops(table, die):
    table.play(f"die {die}")
    assert refusal(table, GuestPlay("blue")) is None
    return table.play("wait 1s")


def keys(state):
    return [prompt["key"] for prompt in state["prompts"]]


def guests_state(table, narrator=None):
    narrator = narrator or GuestNarrator("blue", "en")
    return narrator.state(table.stage.daemon.table.view, table.stage.now)


def test_a_guest_whose_home_is_empty_plays_in_light_and_by_name():
    state = with_guest("setup red").play("pop\nwait 1s")
    assert state["in_light"] == ["blue"]
    assert state["computers"] == {}
    assert state["names"] == {"blue": "Vovó"}
    assert state["settings"]["names.blue"] == "", "the next person at that seat is not Vovó"


def test_a_guest_joins_a_board_with_no_sensors():
    table = with_guest("set sensor_kind=none\nsetup red green")
    assert list(table.play("pop\nwait 1s")["pegs"]) == ["red", "green", "blue"]


def test_an_invitation_seats_an_absent_guest_for_one_game_and_a_present_one_for_any():
    table = Replay()
    send(table, Invite("blue", "Vovó"))
    assert table.play("setup red\npop\nwait 1s")["computers"] == {}
    state = table.play("setup red\npop\nwait 1s")
    assert state["computers"] == {"blue": "easy"}
    assert state["names"] == {}
    table.play("setup red")
    send(table, RollCall(BLUE, BLUE))
    assert table.play("wait 1s\npop\nwait 1s")["computers"] == {}


def test_a_light_peg_makes_the_move_that_its_guest_chooses():
    table = with_guest(f"light blue\n{BLUE_TO_POP}")
    guest_pops(table, 3)
    assert refusal(table, GuestPlay("blue", "T20")) is None
    table.play("wait 4s\nexpect blue=T23,T15,H,H turn=red")


def test_real_pegs_show_no_target_until_their_guest_has_chosen_and_then_allow_no_other():
    table = with_guest(BLUE_TO_POP)
    assert "target" not in guest_pops(table, 3)["roles"].values()
    send(table, GuestPlay("blue", "T20"))
    assert table.play("wait 1s")["roles"]["T23"] == "target"
    table.play("lift T15\nplace T18\nwait 5s\nexpect turn=blue alarms=1\nlift T18\nplace T15")
    table.play("wait 1s\nlift T20\nplace T23\nwait 1s\nexpect turn=red")
    state = table.play("lift T23\nplace T20\nwait 1s\nexpect turn=blue")
    assert [move["from"] for move in state["moves"]] == ["T20"], "hands cannot choose again"


def test_a_guests_real_move_is_lit_even_with_no_hints():
    table = with_guest(f"set lights.hints=none\n{BLUE_TO_POP}")
    guest_pops(table, 3)
    assert table.play("choose T20")["roles"]["T23"] == "target"


@pytest.mark.parametrize("light", ["blue", "-"])
def test_the_dome_pops_and_chooses_for_a_guest(light):
    table = with_guest(f"light {light}\n{BLUE_TO_POP}")
    offered = table.play("pop 3\nwait 1s")["offered"]
    assert table.play("pop")["moves"] == [offered]


def test_hands_may_move_a_guests_peg_before_any_is_chosen():
    with_guest(BLUE_TO_POP).play("pop 3\nwait 1s\nlift T15\nplace T18\nwait 1s\nexpect turn=red")


def test_a_computer_takes_over_until_the_seat_is_given_back():
    table = with_guest(f"light blue\n{BLUE_TO_POP}")
    prefer(table, {"computers.blue": "easy"})
    assert refusal(table, GuestPlay("blue")) is Refusal.NOT_YOUR_TURN
    assert keys(guests_state(table))[0] == "afar.computer"
    table.play("die 3\nwait 8s\nexpect turn=red\npop 1\nwait 1s\nlift T5\nplace T6")
    prefer(table, {"computers.blue": "human"})
    table.play("wait 5s")
    assert refusal(table, GuestPlay("blue")) is None


@pytest.mark.parametrize("light", ["blue", "-"])
def test_a_takeback_returns_to_a_guests_choice(light):
    table = with_guest(f"light {light}\n{BLUE_TO_POP}")
    guest_pops(table, 3)
    table.play("choose T20\nwait 4s" if light == "blue" else "choose T20\nlift T20\nplace T23")
    table.play("wait 1s\nexpect turn=red\ntakeback")
    state = table.play("wait 3s" if light == "blue" else "lift T23\nplace T20\nwait 1s")
    assert len(state["moves"]) == 2
    assert refusal(table, GuestPlay("blue", "T15")) is None
    send(table, Takeback())
    assert len(table.play("wait 1s")["moves"]) == 2


def test_a_late_repeated_or_out_of_turn_request_changes_nothing():
    table = with_guest("light blue\nposition red=T5,H,H,H blue=F4,F3,F2,T13 turn=blue")
    seen = table.stage.state()["events"]
    assert refusal(table, GuestPlay("red")) is Refusal.NOT_YOUR_TURN
    assert refusal(table, GuestPlay("blue", "T13")) is Refusal.NOT_YOUR_TURN
    table.play("die 6")
    assert refusal(table, GuestPlay("blue", seen=seen)) is None
    assert refusal(table, GuestPlay("blue")) is Refusal.TABLE_IS_BUSY
    table.play("wait 2s\nexpect turn=blue phase=pop")
    assert refusal(table, GuestPlay("blue", seen=seen)) is Refusal.GAME_HAS_MOVED_ON
    guest_pops(table, 5)
    assert refusal(table, GuestPlay("blue")) is Refusal.NOT_YOUR_TURN


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("lift T5\nplace T9\nwait 3s", "afar.fixing"),
        ("lift T5", "afar.pop"),
        ("hold 3.2s\nwait 1s", "afar.paused"),
        ("unplug\nwait 1s", "afar.paused"),
        ("press", "afar.pop"),
    ],
)
def test_a_guest_waits_while_the_table_is_busy(script, told):
    table = with_guest(f"light blue\n{BLUE_TO_POP}")
    assert guests_state(table)["may_play"]
    table.play(f"{script}\nwait 200ms")
    assert refusal(table, GuestPlay("blue")) is Refusal.TABLE_IS_BUSY
    assert not guests_state(table)["may_play"]
    assert keys(guests_state(table))[0] == told


@pytest.mark.parametrize(
    "script", ["setup blue red", "position red=F4,F3,F2,F1 blue=H,H,H,H turn=blue"]
)
def test_no_guest_starts_a_game(script):
    assert refusal(with_guest(script), GuestPlay("blue")) is Refusal.NOT_YOUR_TURN


def test_no_guest_wakes_the_board():
    room = Room()
    table = with_guest(f"light blue\n{BLUE_TO_POP}", room.table)
    send(table, LightsOff())
    table.play("wait 10s")
    assert refusal(table, GuestPlay("blue")) is Refusal.BOARD_IS_ASLEEP
    assert refusal(table, Cheer("blue", "hello")) is Refusal.BOARD_IS_ASLEEP
    send(table, RollCall(BLUE, NOBODY))
    send(table, RollCall(BLUE, BLUE))
    assert room.hears("wait 2s") == ([], [])
    assert table.stage.board.lights() == {}
    assert keys(guests_state(table))[0] == "afar.asleep"


def test_the_board_says_who_arrives_who_is_lost_and_how_to_go_on():
    table = with_guest("light blue\nposition red=T5,H,H,H blue=T15,T20,H,H turn=red")
    table.play("hear Vovó is here")
    send(table, RollCall(BLUE, NOBODY))
    table.play("hear Vovó has lost the connection\npop 1\nwait 1s\nlift T5\nplace T6")
    table.play("hear Vovó is not connected. Press the dome for them\npop 3")
    table.play("hear Vovó is not connected. Press the dome when the peg")


def test_a_guest_keeps_the_seat_through_a_power_cut_and_loses_it_with_the_invitation():
    table = with_guest(BLUE_TO_POP)
    assert "guestAway" in keys(table.play("powercut\npoweron\nwait 1s"))
    send(table, RollCall(NOBODY, NOBODY))
    state = table.play("wait 1s")
    assert keys(state)[0] == "turn"
    assert state["names"] == state["guests"] == {}


def test_a_cheer_is_lit_and_spoken_once_in_a_while():
    table = with_guest(BLUE_TO_POP)
    assert "BF2" not in table.play("wait 10s")["pixels"]
    assert refusal(table, Cheer("blue", "bravo")) is None
    assert refusal(table, Cheer("blue", "hello")) is Refusal.JUST_CHEERED
    assert "BF2" in table.play("wait 200ms")["pixels"]
    table.play("hear Vovó says, well played\nwait 6s")
    assert refusal(table, Cheer("blue", "hello")) is None


def test_a_guest_hears_the_game_in_their_own_language_though_the_board_is_mute():
    table = with_guest(f"set volume=0\nlight blue\n{BLUE_TO_POP}\nwait 10s")
    narrator, cues = GuestNarrator("blue", "pt-BR"), set()
    for script in ["", "pop 3", *["wait 200ms"] * 20, "lift T5\nplace T9", *["wait 200ms"] * 40]:
        table.play(script)
        cues.update(guests_state(table, narrator)["cues"])
    sentences = [cue.sentence for cue in sorted(cues, key=lambda cue: cue.id) if cue.sentence]
    assert "3" in sentences[-2]
    assert sentences[-1] == "A mesa está arrumando os pinos."
    assert "pop" in {cue.effect for cue in cues if cue.volume}
    assert {path.partition("/")[0] for cue in cues for path in cue.recordings} == {"pt-BR"}


def test_a_report_of_a_guests_play_replays():
    table = with_guest(f"light blue\n{BLUE_TO_POP}")
    guest_pops(table, 3)
    send(table, Cheer("blue", "ouch"))
    send(table, GuestPlay("blue", "T15"))
    state = table.play("wait 4s")
    assert Replay().play(report_of(table))["pegs"] == state["pegs"]
