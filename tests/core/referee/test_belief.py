"""The belief alone: lifts and landings in, possible colours out."""

from itertools import product
from random import Random

import msgspec
import pytest

from troubleboard.referee.belief import NOWHERE, SENSOR_SKEW, Belief, Cues, Trail
from troubleboard.rules import COLOURS, HOLES, Move

OWNERS = {"T5": "red", "T8": "blue", "T20": "blue", "RH1": "red", "GH1": "green"}
STANDING = Belief().after_accepting(OWNERS)
PLAIN = Cues(playing=frozenset({"red", "green", "blue"}))
CAPTURE = Move("T5", "T8", "blue")


def cued(**cues):
    return msgspec.structs.replace(PLAIN, **cues)


def after(hands, cues=PLAIN, belief=STANDING):
    """`hands` has a word for each change, such as -T5 for a lift and +T8 for a landing."""
    for sign, hole in ((word[0], word[1:]) for word in hands.split()):
        belief = (
            belief.after_lifts([hole], cues) if sign == "-" else belief.after_landing(hole, cues)
        )
    return belief


def colours(belief, hole):
    return set(belief.pegs[hole].colours)


def test_one_peg_in_the_air_keeps_its_colour_and_its_origin():
    belief = after("-T5 +T6 -T6 +GH2")
    assert colours(belief, "GH2") == {"red"}
    assert belief.pegs["GH2"].origins == {"T5"}
    assert belief.air == ()


def test_a_belief_never_changes():
    before = msgspec.json.encode(STANDING, order="deterministic")
    after("-T5 -T8 +T5").after_accepting(OWNERS).after_roll(OWNERS)
    assert msgspec.json.encode(STANDING, order="deterministic") == before


@pytest.mark.parametrize("hole", ["T5", "T9", "RH2"])
def test_with_two_colours_in_the_air_a_landing_is_doubtful_even_in_a_home(hole):
    belief = after(f"-T5 -T8 +{hole}")
    assert colours(belief, hole) == {"red", "blue"}
    assert [set(peg.colours) for peg in belief.air] == [{"red", "blue"}]


def test_two_pegs_of_one_colour_leave_no_doubt():
    assert after("-T8 -T20 +T20 +T8").doubtful == frozenset()


def test_whatever_hands_do_each_true_colour_is_thought_possible():
    for seed in range(300):
        random, belief, board, hand = Random(seed), STANDING, dict(OWNERS), []
        for _ in range(12):
            if hand and (not board or random.random() < 0.5):
                hole = random.choice([hole for hole in HOLES if hole not in board])
                board[hole] = hand.pop(random.randrange(len(hand)))
                wanted = {hole[:2] if hole[1] == "H" else hole: random.choice(COLOURS)}
                belief = belief.after_landing(hole, random.choice([PLAIN, cued(wanted=wanted)]))
            else:
                hole = random.choice(sorted(board))
                hand.append(board.pop(hole))
                belief = belief.after_lifts([hole], PLAIN)
            assert all(colour in colours(belief, hole) for hole, colour in board.items()), seed
            assert len(belief.air) == len(hand), seed


def test_a_peg_on_a_light_is_believed_but_stays_a_guess():
    peg = after("-T5 -T8 +T5", cued(wanted={"T5": "red"})).pegs["T5"]
    assert peg.believed == {"red"}
    assert peg.is_doubtful


def test_a_wrong_peg_on_a_light_is_believed_only_once_it_has_been_asked_for():
    astray = after("-T5 +T9")
    first = after("-T8 +T5", cued(wanted={"T5": "red"}, asked=frozenset({"T9"})), astray)
    assert colours(first, "T5") == {"blue"}
    second = after("-T5 +T5", cued(wanted={"T5": "red"}, asked=frozenset({"T9", "T5"})), first)
    assert second.pegs["T5"].believed == {"red"}


def test_a_peg_that_the_game_has_no_use_for_is_laid_aside_and_another_comes_from_the_box():
    cues = Cues(frozenset({"red", "yellow"}), frozenset({"GH"}), {"T3": "yellow"})
    belief = after("-GH1 +T3", cues)
    assert colours(belief, "T3") == {"yellow"}
    assert belief.pegs["T3"].origins == {NOWHERE}


def test_a_peg_may_leave_a_faulty_hole_unseen():
    belief = after("+T9", cued(hidden={"T5": "red"}))
    assert colours(belief, "T9") == {"red"}
    assert "T5" not in belief.pegs


def test_an_unseen_lift_puts_earlier_landings_in_doubt():
    belief = after("-T8 +T8 +T9", cued(hidden={"T5": "red"}))
    assert colours(belief, "T8") == colours(belief, "T9") == {"red", "blue"}


def test_a_board_that_reads_as_it_did_has_not_changed_in_the_dark():
    belief = after("-T8 +T9 -T5 +T8 -RH1")
    assert belief.after_the_dark(frozenset(belief.pegs), frozenset(), PLAIN) == belief


def test_a_peg_that_went_home_in_the_dark_may_have_been_replaced():
    full = frozenset({"T8", "T20", "RH1", "GH1", "BH1"})
    assert STANDING.after_the_dark(full, frozenset(), PLAIN).doubtful == {"BH1", "T8", "T20"}


def test_a_peg_that_is_in_a_hand_after_the_dark_may_be_the_victim():
    belief = after("-T5 -T20 +BH1", cued(captures=(CAPTURE,), was_dark=True))
    assert colours(belief, "T8") == {"red", "blue"}


def test_meddling_in_the_dark_does_not_excuse_a_peg_that_is_known_to_be_wrong():
    belief = after("-T8 +T9 -T5 +T8").after_meddling(OWNERS)
    assert colours(belief, "T8") == {"red"}
    assert belief.pegs["T20"].is_doubtful


def test_a_roll_vouches_for_a_peg_on_a_light_and_not_for_a_guess():
    lit = after("-T5 -T8 +T5 +T8", cued(wanted={"T5": "red"})).after_accepting(OWNERS)
    assert lit.doubtful == {"T5", "T8"}
    assert lit.after_roll(OWNERS).after_roll(OWNERS).doubtful == {"T8"}


def test_a_peg_that_a_hold_has_explained_away_may_still_land():
    belief = after("-T20").after_blaming().after_accepting(OWNERS)
    assert colours(after("-T5 +T9", belief=belief), "T9") == {"red", "blue"}
    assert colours(after("-T5 +T9", belief=belief.after_move(OWNERS)), "T9") == {"red"}


@pytest.mark.parametrize(("delay", "origin"), [(SENSOR_SKEW, "T5"), (SENSOR_SKEW + 1, NOWHERE)])
def test_a_landing_may_be_reported_a_little_before_its_lift(delay, origin):
    trail = Trail(STANDING).after(frozenset(), frozenset({"T6"}), PLAIN, 1000)
    trail = trail.after(frozenset({"T5"}), frozenset(), PLAIN, 1000 + delay)
    assert trail.belief.pegs["T6"].origins == {origin}


def test_three_pegs_in_the_air_are_a_spill_until_a_picture_is_accepted():
    for count, placed in product((2, 3), (frozenset(), frozenset({"T1"}))):
        trail = Trail(STANDING).after(frozenset(list(OWNERS)[:count]), placed, PLAIN, 0)
        assert trail.belief.is_spilt == (count - len(placed) == 3)
        assert not trail.belief.after_accepting(OWNERS).is_spilt
