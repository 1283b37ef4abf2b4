"""What the scenarios cannot say of light pegs: the pixels, the voice, the store and whole games."""

from contextlib import closing
from itertools import product
from random import Random
from typing import get_args

import pytest

from support import model
from support.dome_players import DomePlayers
from support.family import Family
from support.room import Room
from troubleboard.config.keys import with_words
from troubleboard.config.settings import BoardSettings, Config, Language
from troubleboard.layout.geometry import PIPS
from troubleboard.rules import COLOURS
from troubleboard.sim.script.replay import Replay
from troubleboard.store.games import open_stored_games
from troubleboard.store.store import Store
from troubleboard.table.memory import Typed
from troubleboard.themes.theme import theme_named

PALETTES, STYLES = theme_named("default").lights
BLUE_IN_LIGHT = "set computers.blue=easy computer_pause=1h\nlight blue\n"
NO_SENSORS = "set board.sensor_kind=none\n"
A_CHOICE = f"{NO_SENSORS}position red=T15,T5,H,H blue=T17,H,H,H turn=red\npop 2\nwait 1s\n"


def film(table, milliseconds):
    """What the holes show, every 20 ms."""
    for _ in range(milliseconds // 20):
        glow = table.play("wait 20ms")["glow"]
        yield {name: tuple(pixel) for name, pixel in glow.items() if name not in PIPS}


def brightest_blue(frames):
    """The holes in which the brightest pure blue is seen, one after the other."""
    holes = []
    for frame in frames:
        blue = [h for h, (red, _, blue) in frame.items() if blue > 225 and not red and h[1] != "H"]
        holes += [hole for hole in blue if [hole] != holes[-1:]]
    return holes


@pytest.mark.parametrize("seed", range(3))
def test_a_whole_game_by_the_dome_alone_agrees_with_the_model(seed, thorough):
    for game in range(20 if thorough else 1):
        DomePlayers(Replay(), Random(f"{seed} {game}")).play_a_game()


def test_a_child_alone_plays_a_whole_game_and_moves_only_their_own_pegs():
    table = Replay()
    table.play("rules quick\nset computer_pause=1h\nsetup green")
    rules = model.DEFAULT | {"pegs": 2, "enter_on": (1, 6), "fill_in_order": False}
    child = Family(table, Random(1), ["green", "yellow"], rules)
    child.in_light = ["yellow"]
    child.roll_off()
    assert child.play_to_a_win()["alarms"] == 0
    assert set(child.pegs.values()) == {"green"}


@pytest.mark.parametrize("die", range(1, 7))
def test_a_move_shows_each_hole_in_turn_and_takes_two_seconds_at_most(die):
    table = Replay()
    table.play(f"{BLUE_IN_LIGHT}position red=T22 blue=T20 turn=blue\npace 0ms\npop {die}")
    while not table.stage.daemon.table.view.walk:
        table.play("wait 10ms")
    assert brightest_blue(film(table, 2000)) == [f"T{20 + step}" for step in range(die + 1)]
    assert table.stage.state()["pegs"]["blue"] == [f"T{20 + die}"]


def test_a_captured_light_peg_runs_back_along_its_way():
    table = Replay()
    table.play(f"{BLUE_IN_LIGHT}position red=T15 blue=T18 turn=red\npop 3\nlift T15\nplace T18")
    assert brightest_blue(film(table, 2000)) == ["T18", "T17", "T16", "T15", "T14"]


def test_a_peg_that_has_landed_does_not_jump_back_while_that_is_being_saved(monkeypatch):
    table = Replay()
    table.play(f"{BLUE_IN_LIGHT}position red=T5 blue=T20 turn=blue\npop 1\nwait 1.2s")
    monkeypatch.setattr("troubleboard.store.listener.StoreListener.flush", lambda self: None)
    state = table.play("wait 2s")
    assert state["pegs"]["blue"] == ["T20"]
    assert state["light_pegs"] == {"T21": "blue"}
    assert state["roles"]["T21"] == "light"


@pytest.mark.parametrize(("palette", "colour"), list(product(PALETTES, COLOURS)))
def test_a_light_peg_is_far_brighter_than_a_real_ones_glow_and_holds_still(palette, colour):
    def shown(in_light):
        other = "green" if colour == "red" else "red"
        table = Replay()
        table.play(f"set palette={palette}\nlight {in_light}")
        table.play(f"position {colour}=T5 {other}=T9 turn={other}")
        return {frame["T5"] for frame in film(table, 400)}

    (light,), (real,) = shown(colour), shown("-")
    assert max(light) > 2 * max(real)


def test_every_hint_and_fix_swings_too_much_to_pass_for_a_light_peg():
    for role in ("movable", "target", "capture", "path", "turn", "lift", "place", "check"):
        style = STYLES[role]
        assert style.high >= 1.8 * style.low, role


def test_the_state_has_the_move_that_a_pop_would_take():
    table = Replay()
    offers = [table.play(A_CHOICE)["offered"], *(table.play("wait 1.5s")["offered"] for _ in "ab")]
    assert offers[0] == {"from": "T15", "to": "T17", "captures": "blue"}
    assert offers[1]["from"] == "T5"
    assert offers[2] == offers[0]
    assert table.play("pop")["offered"] is None


def test_the_coach_dims_the_moves_that_it_would_not_make():
    table = Replay()
    assert table.play(f"set hints=coach\n{A_CHOICE}")["best"]["from"] == "T15"
    best = max(max(frame["T15"]) for frame in film(table, 1000))
    table.play("wait 200ms")
    assert max(max(frame["T5"]) for frame in film(table, 1000)) < 0.7 * best


def test_offers_cost_nothing_while_the_board_sleeps_and_waking_it_takes_none():
    table = Replay()
    table.play(f"set times.sleep=10s\n{A_CHOICE}wait 15s")
    commands = len(table.stage.daemon.recorder)
    table.play("wait 1h")
    assert len(table.stage.daemon.recorder) == commands
    assert table.play("pop\nwait 5s")["offered"] is not None


def test_a_light_pegs_steps_are_counted_aloud_and_its_capture_is_no_alarm():
    room = Room(f"{BLUE_IN_LIGHT}position red=T23,H blue=T20,H turn=blue\nwait 20s")
    last_before = room.table.stage.host.notices.last_id
    sentences, effects = room.hears("pop 3\nwait 8s")
    assert effects == ["pop", "count1", "count2", "count3", "capture"]
    assert "Blue has caught Red! Put the red peg back in its Home." in sentences
    sentences, _ = room.hears("lift T23\nplace RH2\nwait 3s")
    assert sentences[-1] == "Red, your turn."
    notices = room.table.stage.host.notices.after(last_before)
    assert [notice for notice in notices if b"fix_" in notice.json] == []


def test_the_voice_says_how_to_choose_and_again_after_a_long_wait():
    sentences, _ = Room().hears(f"{A_CHOICE}wait 1min")
    assert sentences.count("Press the dome when the peg that you want is glowing.") == 2


def test_a_game_of_real_pegs_goes_on_in_light_on_a_board_with_no_sensors(tmp_path):
    table = Replay(open_store=lambda: Store(tmp_path))
    with closing(table.stage):
        table.play("position red=T5,H blue=T8,H turn=red\nignore T7\npop 2\nlift T8\nwait 6s")
    table = Replay(
        Config(board=BoardSettings(sensor_kind="none")), open_store=lambda: Store(tmp_path)
    )
    with closing(table.stage):
        table.play("wait 3s\nexpect turn=blue T7=light T8=light faults=- alarms=0")


@pytest.mark.parametrize("way", ["typed", "configured"])
def test_a_computer_that_is_new_at_a_start_joins_in_light(tmp_path, way):
    table = Replay(open_store=lambda: Store(tmp_path))
    table.play("setup red yellow\npop\npowercut")
    host, words = table.stage.host, {"computers.green": "strong"}
    if way == "typed":
        host.typed = Typed(words)
    else:
        host.config = with_words(host.config, words)
    with closing(table.stage):
        assert table.play("poweron\nsetup red blue\npop")["in_light"] == ["green"]


def test_a_child_alone_gets_an_easy_computer_whoever_sat_there_before():
    table = Replay()
    table.play("set computers.blue=strong names.blue=Rex\nsetup red blue\npop")
    for _ in range(2):
        assert table.play("setup red")["stand_in"] == "blue"
        state = table.play("pop")
        assert state["computers"] == {"blue": "easy"}
        assert state["names"] == {}


@pytest.mark.parametrize("language", get_args(Language))
def test_each_offer_of_the_chooser_is_spoken_in_time_for_a_pop(language):
    room = Room(f"{NO_SENSORS}set language={language}\nsetup red green blue\npop\nwait 9s")
    room.hears("hold 3.2s\nwait 70s")
    said = (speech.utterance for speech in room.speeches)
    lengths = {each.text: each.recorded_ms for each in said if each.text.endswith("?")}
    assert len(lengths) >= 20
    assert {offer: length for offer, length in lengths.items() if length > 2400} == {}


def test_stored_games_say_who_was_in_light(tmp_path):
    table = Replay(open_store=lambda: Store(tmp_path))
    with closing(table.stage):
        table.play("setup red green\npop\nsetup yellow\npop")
    with open_stored_games(tmp_path) as stored:
        assert stored.game(1).summary()["in_light"] == []
        assert stored.game(2).summary()["in_light"] == ["green"]
        assert stored.game(2).summary()["computers"] == {"green": "easy"}


@pytest.mark.parametrize(("homes", "is_offered"), [("red", False), ("red blue", True)])
def test_a_game_of_three_pegs_is_offered_only_to_several_homes(homes, is_offered):
    state = Replay().play(f"setup {homes}\nlift RH4\nwait 6s")
    assert state["place"] == ["RH"]
    assert ("lostPeg" in [prompt["key"] for prompt in state["prompts"]]) == is_offered
