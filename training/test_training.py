"""The compiled network must agree with the package's, and learn. Needs the `train` extra."""

from random import Random

import numpy as np
import pytest

from training import network
from training.learning import learn, some_rules
from troubleboard.players.features import SCORES, features, score_of
from troubleboard.players.matches import pops, seating
from troubleboard.players.network import Network
from troubleboard.rules import CLASSIC, QUICK, HouseRules, parse_position
from troubleboard.rules.house_rules import CHOICES


def trained(seed, games, is_duel=True):
    weights = network.new_weights(seed)
    list(learn(weights, is_duel, games, seed))
    return weights


@pytest.fixture(scope="module")
def weights():
    return trained(seed=1, games=300)


def judged(weights, position, rules, scores):
    encoded = np.array(network.encoded(scores, features(position, rules)), np.int16)
    return network.evaluate(weights, encoded, 1, len(scores))[0]


@pytest.mark.parametrize("rules", [CLASSIC, QUICK._replace(partners=True, tries=3)], ids=str)
def test_the_packed_network_scores_as_the_trained_one_does(weights, rules):
    packed = Network(network.as_file(weights))
    for position, _, _ in pops(seating(["easy"] * 4), "red", rules, Random(0)):
        odds = np.exp(packed.scores(features(position, rules)))
        expected = judged(weights, position, rules, list(range(SCORES)))
        assert odds / odds.sum() == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("turn", ["red", "blue"])
def test_a_little_training_tells_who_is_far_ahead(weights, turn):
    position = parse_position(f"red=F4,F3,F2,T24 blue=H,H,H,H turn={turn}")
    scores = [score_of(colour, turn, CLASSIC) for colour in position.colours]
    assert judged(weights, position, CLASSIC, scores)[0] > 0.75


def test_training_meets_every_value_of_every_option():
    random = Random(0)
    met = [some_rules(random, is_duel=False) for _ in range(300)]
    assert {*CHOICES, "enter_on"} == set(HouseRules._fields)
    for option, values in CHOICES.items():
        assert {getattr(rules, option) for rules in met} == set(values)


def test_the_seed_decides_the_weights():
    assert np.array_equal(trained(seed=1, games=20), trained(seed=1, games=20))
    assert not np.array_equal(trained(seed=1, games=20), trained(seed=2, games=20))
