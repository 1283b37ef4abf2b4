"""From any state that hands, cuts and holds can reach, obeying the lights ends the fix."""

from random import Random

import pytest

from support import model
from support.household import VARIANTS, Household
from support.scenes import CUTS, press_the_dome, scoop, slip, touch_a_peg
from troubleboard.rules import HOLES

# A peg is lifted and placed, and may be asked for once more. Sixteen could be spare ones.
STEPS_FOR_A_PEG, MOST_PEGS = 4, 32


def make_a_mess(home):
    random = home.random

    def spare_peg(home):
        if len(home.pegs) < MOST_PEGS:
            hole = random.choice([hole for hole in HOLES if hole not in home.pegs])
            home.do(f"place {hole} {random.choice(model.ORDER)}")

    def in_the_dark(home):
        cut, mend = random.choice(CUTS)
        home.do(cut)
        for _ in range(random.randrange(6)):
            touch_a_peg(home)
        home.do(mend)

    def take_back(home):
        home.do("takeback")

    def obey_a_little(home):
        home.obey(random.randint(1, 3))

    if home.roll() and random.random() < 0.5:
        slip(home)
    deeds = [*[touch_a_peg] * 6, *[press_the_dome] * 2, spare_peg, in_the_dark, obey_a_little]
    for _ in range(random.randint(1, 25)):
        if home.pegs:
            random.choice([*deeds, take_back, scoop] if random.random() < 0.5 else deeds)(home)
        home.do(f"wait {random.choice([0, 0, 2000, 5500])}ms")
    if home.do("wait 21s")["off"]:
        home.do("pop")


def careful_step(home, lifts, places):
    """A peg of the colour that is wanted, from the hand if it is there and else from the box."""
    wanted = home.seen["wanted"]
    held = [hole for hole in places if home.held[wanted[hole]]]
    if lifts and not held:
        return f"lift {home.random.choice(lifts)}"
    hole = home.random.choice(held or places)
    return f"place {hole} {wanted[hole]}"


def careless_step(home, lifts, places):
    """Any light, and any peg."""
    hole = home.random.choice(lifts + places)
    return f"lift {hole}" if hole in lifts else f"place {hole} {min(home.held, default='red')}"


@pytest.mark.parametrize("step", [careful_step, careless_step])
def test_obeying_the_lights_ends_any_fix(step, thorough):
    fixes = 0
    for seed in range(2000 if thorough else 40):
        random = Random(seed)
        home = Household(random, random.choice(sorted(VARIANTS)))
        make_a_mess(home)
        pegs = len(home.pegs) + sum(map(len, home.seen["pegs"].values()))
        fixes += bool(home.seen["lift"] or home.seen["place"])
        for _ in range(STEPS_FOR_A_PEG * pegs):
            if not (home.seen["lift"] or home.seen["place"]):
                break
            lit = home.seen["roles"].items()
            lifts = [hole for hole, role in lit if role == "lift" and hole in home.pegs]
            places = [hole for hole, role in lit if role == "place" and hole not in home.pegs]
            assert lifts or places, f"seed {seed}: the lights ask for what cannot be done"
            home.do(step(home, lifts, places))
        state = home.do("wait 6s")
        assert (state["lift"], state["place"]) == ([], []), f"seed {seed}"
    assert fixes > 20
