import json

import pytest
from msgspec.structs import replace

from support.situations import (
    ALL_HOME,
    APART,
    CHOOSER,
    COMPUTER,
    FACING,
    HOMES,
    SITUATIONS,
    TAKING,
    WON,
    state_after,
)
from troubleboard.game import events
from troubleboard.game.game import replay
from troubleboard.prompts.ranking import prompts
from troubleboard.referee.faults import Outage
from troubleboard.sim.script.replay import Replay

MISPLACED = "lift T5\nplace T9\nwait 6s\n"


def view_after(script):
    table = Replay()
    table.play(script)
    return table.stage.daemon.table.view


def told(view):
    """The values of each prompt by its key, in order, and without the lessons and the nudge."""
    return {
        key: values
        for key, values, *_ in prompts(view)
        if not key.startswith(("lesson.", "nudge."))
    }


def told_after(script):
    return told(view_after(f"{script}\nwait 1s"))


def first_of_topic(topic, script):
    return next(prompt for prompt in prompts(view_after(script)) if prompt.topic == topic)


@pytest.mark.parametrize(("key", "script", "_"), SITUATIONS, ids=[each[0] for each in SITUATIONS])
def test_the_state_names_each_situation(key, script, _):
    found = state_after(script)["prompts"]
    assert key in [prompt["key"] for prompt in found]
    assert json.loads(json.dumps(found)) == found


def test_news_comes_before_the_next_turn():
    assert list(told_after(f"{TAKING}lift T8\nplace BH4\nlift T5\nplace T8").items()) == [
        ("captured", {"player": "red", "victim": "blue"}),
        ("turn", {"player": "blue"}),
    ]


def test_a_roll_with_no_move_says_why():
    assert told_after(f"{ALL_HOME}pop 3")["noMove"] == {
        "roller": "red",
        "die": 3,
        "player": "blue",
        "obstacle": "home",
        "remark": "first",
        "faces": [6],
    }


def test_a_roll_is_no_news_after_a_power_cut():
    assert list(told_after(f"{ALL_HOME}pop 3\npowercut\npoweron")) == ["turn"]


def test_nothing_gives_the_die_away_while_it_tumbles():
    assert [prompt[:2] for prompt in prompts(view_after(f"{FACING}pop 3"))] == [
        ("rolling", {"roller": "red"})
    ]


def test_a_roll_off_may_not_have_begun():
    started = events.Started("red=H,H blue=H,H turn=red", "default", rolloff=True)
    view = replace(view_after(FACING), game=replay([started]), history=(started,))
    assert told(view) == {"rollOff.first": {"player": "red"}}


def test_a_computer_thinks_until_it_has_chosen():
    view = view_after(f"{COMPUTER}{APART}die 2\nwait 11s")
    assert told(view)["computerMoves"]["target"] == "T7"
    thinking = replace(view, game=replay(view.history[:-1]), history=view.history[:-1])
    assert list(told(thinking)) == ["rolled.owed", "computerThinks"]


def test_without_hints_no_prompt_gives_a_move_away():
    assert list(told_after(f"set hints=none\n{TAKING}")) == ["rolled.owed", "move.unaided"]


def test_the_coach_speaks_only_when_there_is_a_choice():
    assert "coach.entry" in told_after(f"set hints=coach\n{APART}pop 6")
    assert "coach" not in str(told_after(f"set hints=coach\n{APART}pop 2"))


def test_a_peg_that_cannot_be_captured_is_explained():
    script = "rules safe_start=yes\nposition red=T12,T1 blue=T14,H turn=red\npop 2"
    assert told_after(script)["safe"] == {"colour": "blue"}


def test_a_peg_in_hand_may_have_landed_on_a_faulty_hole():
    assert "inHand" in told_after(f"{APART}pop 2\nwait 1s\nlift T5")
    assert "inHand.faultyTarget" in told_after(f"{APART}ignore T7\npop 2\nwait 1s\nlift T5")


def test_a_fix_takes_the_place_of_the_game():
    assert told_after(FACING + MISPLACED) == {
        "fix.move": {"source": "T9", "target": "T5", "colour": "red"}
    }


def test_a_fix_names_no_peg_that_may_have_the_wrong_colour():
    found = told_after(f"{FACING}{MISPLACED}lift T8\nplace T18")
    assert list(found) == ["fix.many", "fix.move.byColour", "moreFixes"]
    assert found["fix.move.byColour"] == {"target": "T5", "colour": "red"}


def test_a_fix_asks_for_a_peg_in_a_faulty_hole_as_the_lights_do():
    found = told_after(f"{APART}ignore T5\npop 2\nwait 1s\nlift T5\nplace T7\nwait 1s\nundo")
    assert found["fix.move"] == {"source": "T7", "target": "T5", "colour": "red"}


def test_a_full_home_asks_for_no_peg_until_the_wrong_one_has_left():
    found = told_after(f"{TAKING}lift T5\nplace BH4\nlift T8\nwait 6s")
    assert "fix.many" not in found
    assert found["fix.move.byColour"] == {"target": "T8", "colour": "red"}


def test_a_hold_is_offered_for_one_wrong_hole_and_urged_after_a_pop():
    assert "hold" in told_after(f"{FACING}lift T5\nwait 6s")
    assert "hold.insisted" in told_after(f"{FACING}lift T5\nwait 6s\npop")
    assert "hold" not in told_after(f"{FACING}lift RH1\nlift RH2\nwait 6s")


def test_colours_are_to_be_checked_only_if_two_could_have_been_swapped():
    view = view_after(FACING)

    def checking(*holes):
        return replace(view, verdict=replace(view.verdict, to_check=frozenset(holes)))

    assert "check" in told(checking("T5", "T8"))
    assert "check" not in told(checking("T5", "RH1"))


def test_another_number_of_pegs_is_announced_between_games():
    assert told_after(f"{WON}rules pegs=2\nwait 10s")["nextPegs"] == {"pegs": 2}
    assert "nextPegs" not in told_after(f"{FACING}rules pegs=2")


def test_lesser_faults_come_after_the_game():
    view = view_after(f"{FACING}ignore T3")
    found = told(replace(view, faults=(*view.faults, Outage.BUTTON, Outage.STORAGE)))
    assert list(found) == ["turn", "fault.sensor", "fault.button", "fault.storage"]
    assert found["fault.sensor"] == {"holes": ["T3"]}


def test_a_lost_link_leaves_nothing_else_to_tell():
    assert [prompt.key for prompt in prompts(view_after(f"{TAKING}unplug\nwait 1s"))] == [
        "link.cable"
    ]


def test_a_choice_is_news_for_five_seconds_and_until_its_peg_is_back():
    chosen = f"{CHOOSER}lift RH1\nplace BF2\nwait 1s\npop\n"
    back = "lift BF2\nplace RH1\n"
    assert told(view_after(f"{chosen}{back}wait 4s"))["chosen.easy"] == {"seat": "blue"}
    assert "chosen.easy" in told(view_after(f"{chosen}wait 1min"))
    assert "chosen.easy" not in told(view_after(f"{chosen}{back}wait 6s"))
    assert "chosen.easy" not in told(view_after(f"{chosen}{back}{MISPLACED}"))


def test_a_victim_that_is_home_is_no_longer_asked_for():
    sent_home = "lift T8\nplace BH4"
    assert "capture.begun" not in told_after(f"{TAKING}{sent_home}\nlift T5")
    by_computer = f"{COMPUTER}{FACING}die 3\nwait 10s\n"
    assert "computerMoves.capture" in told_after(f"{by_computer}lift T8")
    assert "computerMoves" in told_after(f"{by_computer}{sent_home}")


def test_the_chooser_is_mentioned_before_a_game():
    assert list(told_after(HOMES)) == ["ready", "chooser.tip"]


def test_a_turn_is_news_again_after_a_fix_but_not_after_a_new_name():
    occasion = first_of_topic("turn", FACING).occasion
    assert first_of_topic("turn", f"{FACING}set names.red=Ana").occasion == occasion
    assert first_of_topic("turn", f"{FACING}{MISPLACED}lift T9\nplace T5").occasion != occasion
