import re
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import get_args

import pytest

from support import model
from support.chaos import Chaos
from support.children import Children, catalogue
from support.page import prefer
from support.room import Room
from troubleboard.config.settings import Config, Language, SpeakerSettings
from troubleboard.layout.choices import CHOICE_HOLES
from troubleboard.lights.styles import Role
from troubleboard.prompts.ranking import LESSONS
from troubleboard.rules import HouseRules
from troubleboard.sim.script.replay import Replay

FACING = "position red=T5,H,H,H blue=T8,H,H,H turn=red"


def settled(script=FACING):
    return Room(f"{script}\nwait 15s")


def test_the_scenario_has_every_sentence_that_is_said():
    script = (Path(__file__).parents[1] / "scenarios/no-phone.txt").read_text()
    lines = (line.partition(" ") for line in script.splitlines() if line and line[0] != "#")
    verbs, _, rests = zip(*lines, strict=True)
    assert set(verbs) == {"place", "lift", "hold", "pop", "die", "wait", "hear", "expect"}
    room = Room()
    heard = [rest for verb, rest in zip(verbs, rests, strict=True) if verb == "hear"]
    assert room.hears(script)[0] == heard
    state = room.table.stage.state()
    assert (state["off"], state["pixels"], state["said"]) == (True, {}, "Goodbye!")


@pytest.mark.parametrize("seed", range(4))
def test_children_hear_nothing_untrue_and_are_led_back(seed, thorough):
    for game in range(50 if thorough else 1):
        random, room = Random(f"{seed} {game}"), Room()
        players, rules = model.random_table(random)
        rules |= {"pegs": 2, "enter_on": (1, 6)}
        room.table.play(f"rules {HouseRules(**rules)}")
        children = Children(room, random, players, rules, get_args(Language)[seed % 2])
        children.play_to_a_win()
        assert len(room.sentences) > 30
        assert children.untrue() == []
        assert all(one[1] <= other[0] for one, other in pairwise(room.sentences))


@pytest.mark.parametrize("language", get_args(Language))
def test_whatever_happens_it_has_words_and_names_no_hole(language, caplog, thorough):
    room = Room(f"set sound.language={language}")
    for seed in range(100 if thorough else 2):
        chaos = Chaos(room.table, Random(f"{language} {seed}"))
        for _ in range(150):
            chaos.act()
    assert len(room.sentences) > 20
    assert [s for *_, s in room.sentences if re.search(r"\b(T\d|[RGBY][HF]\d?\b)|None|\{", s)] == []
    assert all(len(s.cue.recordings) == len(s.utterance.recordings) for s in room.speeches)
    assert "failed" not in caplog.text


@pytest.mark.parametrize("language", get_args(Language))
def test_every_choice_is_named_and_answered(language):
    names = set()
    for choice, hole in CHOICE_HOLES.items():
        room = Room(f"set sound.language={language}\n{FACING}\nhold 3.2s\nwait 1s")
        (name,), effects = room.hears(f"lift RH1\nplace {hole}\nwait 6s")
        names.add(name)
        if choice == "off":
            room.hears("pop\nwait 10s\nlift T24")
        sentences, effects = room.hears(("place RH1" if choice == "off" else "pop") + "\nwait 1s")
        assert (len(sentences), effects) == (1, ["right"]), choice
    assert len(names) == len(CHOICE_HOLES)


@pytest.mark.parametrize(
    ("script", "why"),
    [
        ("position red=H,H blue=H,H\npop 3", "No move without a 6."),
        ("position red=T27,H blue=H,H\npop 5", "No move: that is too far."),
        ("position red=T27,H blue=H,H\npop 2", "No move: Finish fills from its deepest slot."),
        (
            "rules classic\nposition red=F4,T27 blue=H,H\npop 4",
            "No move: your own peg is in the way.",
        ),
        ("rules safe_start=yes\nposition red=T12 blue=T14\npop 2", "its own START is safe."),
    ],
)
def test_it_says_why_there_is_no_move(script, why):
    position, pop = script.rsplit("\n", 1)
    report, turn = settled(f"{position} turn=red").hears(f"{pop}\nwait 8s")[0]
    assert report.startswith(f"Red has rolled {script[-1]}. ")
    assert report.endswith(why)
    assert turn == "Blue, your turn."


def test_a_new_roll_cuts_off_the_last_and_its_turn_is_never_called():
    room = settled("position red=H,H blue=H,H green=H,H turn=red")
    sentences, _ = room.hears("pop 3\nwait 800ms\npop 2\nwait 8s")
    assert [sentence[:13] for sentence in sentences] == [
        "Red has rolle",
        "Green has rol",
        "Blue, your tu",
    ]
    assert room.sentences[-3][1] == room.sentences[-2][0]


def test_it_does_not_nag():
    room = settled()
    room.hears("pop 2\nwait 30s")
    assert room.hears("pop\nwait 3s\n" * 2) == (["Move the red peg first."], ["refusal"] * 2)
    sentences, effects = room.hears("pop\nwait 3s\n" * 3 + "wait 10min")
    assert (sentences, effects) == (["If you are stuck, fetch a grown-up."], ["refusal"] * 3)
    sentences, effects = room.hears("lift T8\nwait 10min")
    assert sentences == ["Put the blue peg back where the blue light is."]
    assert "hold the dome down" in room.hears("pop\nwait 10min")[0].pop()


def test_each_light_is_explained_once_in_each_game():
    with_their_own_sentence = {"win", "lift", "place", "choice", "fault"}
    assert {*LESSONS, *with_their_own_sentence} == {*get_args(Role), "not_best"}
    lessons = {catalogue("en")[f"say.lesson.{name}"] for name in LESSONS}
    room = Room("set hints=coach")
    turn = "pop 6\nwait 12s\nlift {}\nwait 6s\nplace {}\nwait 6s\n"
    game = (
        "light green\nposition red=T1,T2,H,H green=H,H,H,H blue=T8,H,H,H turn=red\nwait 15s\n"
        + turn.format("T1", "T7")
        + "lift T8\nwait 6s\nplace T8\nwait 9s\n"
        + turn.format("T7", "T13")
    )
    for _ in range(2):
        assert sorted(s for s in room.hears(game)[0] if s in lessons) == sorted(lessons)


def test_each_hole_counted_has_a_higher_tick():
    room = settled("position red=T5,H blue=T8,H turn=red\npop 4")
    taps = "lift T5\nplace T6\nlift T6\nplace T7\nlift T7\nplace T12\nlift T12\nplace T9\nwait 1s"
    assert room.hears(taps)[1] == ["count1", "count2", "count4"]


def test_a_pop_a_capture_and_a_win_have_their_effects():
    capture = "pop 3\nlift T8\nplace BH4\nlift T5\nplace T8\nwait 1s"
    assert settled().hears(capture)[1] == ["pop", "count3", "capture"]
    room = settled("position red=T27 blue=T8 turn=red")
    assert room.hears("pop 4\nlift T27\nplace RF4\nwait 1s")[1] == ["pop", "count4", "win"]


@pytest.mark.parametrize(("voice", "count"), [("help", 2), ("off", 0)])
def test_the_voice_can_be_kept_to_fixes_and_faults_or_off(voice, count):
    room = Room(f"set sound.voice={voice}")
    script = f"{FACING}\npop 2\nwait 9s\nlift T8\nwait 9s\nplace T8\nunplug\nwait 9s"
    sentences, effects = room.hears(script)
    assert [s[:12] for s in sentences] == ["Put the blue", "I cannot fee"][:count]
    assert effects[:2] == ["pop", "fix"]


def test_volume_0_is_silence_at_once():
    room = Room(f"{FACING}\npop 3\nwait 500ms")
    assert room.hears("set volume=0\nwait 1s\nlift T8\nwait 9s") == ([], [])
    assert room.sentences[-1][1] < room.sentences[-1][0] + 300
    assert room.table.stage.state()["said"] is None


def test_a_sleeping_board_is_silent_and_says_whose_turn_it_is_on_waking():
    room = settled()
    room.hears("wait 1min")
    assert room.hears("wait 16min\nunplug\nwait 1min") == ([], [])
    assert room.hears("replug\nwait 9s") == (["Red, your turn."], [])


@pytest.mark.parametrize(("piper", "victim"), [("", "Green"), ("voice.onnx", "Zé {die}")])
def test_it_uses_the_boards_own_paint_and_names_only_with_an_engine(piper, victim):
    config = Config(speaker=SpeakerSettings(piper_en=piper))
    room = Room(f"set colours=yellow,red,green,blue\n{FACING}", config)
    prefer(room.table, {"names.blue": "Zé {die}", "names.red": "🎲"})
    room.hears("pop 3\nwait 1s\nlift T8\nplace BH4\nlift T5\nplace T8\nwait 5s")
    cues = {speech.cue.sentence: speech.cue.recordings for speech in room.speeches}
    assert "Yellow has rolled 3." in cues
    assert cues[f"Yellow has sent {victim} Home!"] == ("en/yellow-has-sent-green-home",)


def test_the_choosers_volume_steps_down_and_stays_under_the_limit():
    room = Room(f"set volume=1 max_volume=0.8\n{FACING}\nwait 1s")
    assert {speech.utterance.volume for speech in room.speeches} == {0.8}
    choose = "hold 3.2s\nlift RH1\nplace T16\nwait 4s\npop\nwait 4s\nlift T16\nplace RH1\nwait 9s"
    steps = []
    for _ in range(5):
        sentences, _ = room.hears(choose)
        question = next(sentence for sentence in sentences if "?" in sentence).partition("?")[0]
        steps.append((question, room.table.stage.state()["settings"]["sound.volume"]))
    down = "Turn the volume down"
    assert steps[:3] == [(down, "0.6"), (down, "0.4"), (down, "0.2")]
    assert steps[3:] == [("Turn the sound off", "0.0"), ("Turn the sound on", "0.6")]


def test_a_muted_board_voices_its_chooser_softly_and_nothing_else():
    room = Room(f"set volume=0\n{FACING}")
    sentences, _ = room.hears("hold 3.2s\nlift RH1\nplace T9\nwait 5s\npop\nwait 20s")
    assert sentences[-2:] == [
        "Make the next game a quick one? Press the dome for yes.",
        "The next game is a quick one.",
    ]
    assert {speech.utterance.volume for speech in room.speeches} == {0.25}
    assert room.hears("lift T9\nplace RH1\nwait 1s\npop 2\nwait 9s") == ([], [])
    assert Room(f"set max_volume=0\n{FACING}").hears("hold 3.2s\nwait 5s") == ([], [])


def test_after_a_power_cut_it_says_where_the_game_stands():
    room = settled(f"{FACING}\npop 2")
    assert room.hears("powercut\npoweron\nwait 500ms")[0] == ["Red has rolled 2."]


def test_a_script_hears_accents_however_they_are_saved_and_says_what_it_heard_instead():
    Replay().play(f"set language=pt-BR\n{FACING}\npop 2\nhear ESTA\u0301 BRILHANDO")
    with pytest.raises(AssertionError, match=r"hear 'Blue has', but heard: .*blink white"):
        Replay().play(f"{FACING}\npop 2\nhear Blue has")


def test_a_tidied_spill_is_not_simply_called_a_new_game():
    tidy = "lift T5\nplace RH4\nlift T8\nplace BH4\nwait 15s"
    assert settled().hears(tidy)[0][-1].startswith("To go on with the game, follow the lights.")
