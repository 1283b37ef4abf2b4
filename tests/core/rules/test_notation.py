import pytest

from troubleboard.rules import CLASSIC, HouseRules, NotationError, parse_position, parse_rules


def test_pegs_are_written_furthest_first_and_colours_in_turn_order():
    position = parse_position("turn=blue blue=H,T13,T14,F2 red=T5,RF4,H,RH")
    assert str(position) == "red=F4,T5,H,H blue=F2,T13,T14,H turn=blue"


def test_case_and_spaces_make_no_difference():
    untidy = parse_position("  RED = t5 , h,h ,H\tBlue=T8,H,H,H  Turn= Red ")
    assert untidy == parse_position("red=T5,H,H,H blue=T8,H,H,H turn=red")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("red=T5,H,H,H turn=red", "two colours"),
        ("red=T5,H,H blue=H,H,H,H turn=red", "red needs 4 pegs, not 3"),
        ("red=T28,H,H,H blue=H,H,H,H turn=red", "cannot stand on 'T28'"),
        ("red=BF1,H,H,H blue=H,H,H,H turn=red", "cannot stand on 'BF1'"),
        ("red=T5,H,H,H blue=T5,H,H,H turn=red", "two pegs stand on T5"),
        ("red=F4,F4,H,H blue=H,H,H,H turn=red", "two pegs stand on RF4"),
        ("red=H,H,H,H blue=H,H,H,H", "turn is missing"),
        ("red=H,H,H,H blue=H,H,H,H turn=green", "green has the turn but no pegs"),
        ("red=H,H,H,H blu=H,H,H,H turn=red", "did you mean blue"),
        ("red=H,H,H,H red=H,H,H,H turn=red", "given twice"),
        ("red H,H,H,H", "KEY=VALUE"),
        ("x" * 5000, "over 4096 characters"),
    ],
)
def test_a_bad_position_names_its_cause(text, message):
    with pytest.raises(NotationError, match=message):
        parse_position(text)


def test_rules_round_trip_and_may_follow_a_preset():
    rules = parse_rules("Classic overshoot=BOUNCE enter_on=6,1")
    assert rules == HouseRules(fill_in_order=False, overshoot="bounce", enter_on=(1, 6))
    assert parse_rules(str(rules)) == rules
    assert parse_rules("classic") == CLASSIC
    assert parse_rules("") == HouseRules()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("overshot=bounce", "did you mean overshoot"),
        ("lane_jumps=maybe", "use one of yes, no"),
        ("enter_on=7", "use 1 to 6"),
        ("enter_on=", "use 1 to 6"),
        ("clasic", "did you mean classic"),
    ],
)
def test_a_bad_rule_names_its_mend(text, message):
    with pytest.raises(NotationError, match=message):
        parse_rules(text)
