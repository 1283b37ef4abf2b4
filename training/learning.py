"""Learning from self-play: which games are played, and how their lessons are studied.

Playing is slow, since it runs the package's plain Python, and studying is quick. So lessons are
kept for a while, and each is studied several times, shuffled among those of other games.
"""

from collections.abc import Iterator
from random import Random
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from training.compiled import compiled
from training.network import Floats, Integers, adam_step, add_gradient, as_layers, new_units
from training.self_play import play_a_game
from troubleboard.rules import CLASSIC, COLOURS, DEFAULT, QUICK, Colour, HouseRules, Position
from troubleboard.rules.house_rules import CHOICES

FIRST_RATE: Final = 1.5e-3
LAST_RATE: Final = 1e-5
WARM_UP_GAMES: Final = 200
LESSONS_KEPT: Final = 200_000
LONGEST_POSITION: Final = 256
TIMES_STUDIED: Final = 16
BATCH: Final = 512


def some_rules(random: Random, is_duel: bool) -> HouseRules:
    """Mostly a preset as it is, and otherwise any house rules."""
    rules = random.choices((DEFAULT, CLASSIC, QUICK), weights=(4, 2, 2))[0]
    if random.random() < 0.3:
        values: dict[str, Any] = {option: random.choice(each) for option, each in CHOICES.items()}
        any_faces = tuple(sorted(random.sample(range(1, 7), random.randint(1, 6))))
        rules = HouseRules(enter_on=random.choice([(6,), (6,), (1, 6), any_faces]), **values)
    return rules._replace(partners=not is_duel and random.random() < 0.3)


def some_colours(random: Random, is_duel: bool, rules: HouseRules) -> list[Colour]:
    """Two players mostly sit opposite each other."""
    if is_duel:
        return ["red", random.choice(("blue", "blue", "blue", "green", "yellow"))]
    return random.sample(COLOURS, 4 if rules.partners else random.choice((3, 4, 4)))


@compiled
def _study(
    weights: Floats, positions: Integers, targets: Floats, rows: NDArray[np.int64], gradient: Floats
) -> None:
    layers, gradient_layers, units = as_layers(weights), as_layers(gradient), new_units()
    second_transposed = layers.second.T.copy()
    for row in rows:
        add_gradient(
            layers, second_transposed, units, positions[row], targets[row], gradient_layers
        )


def learn(weights: Floats, is_duel: bool, games: int, seed: int) -> Iterator[int]:
    """Improves `weights` in place, and yields the number of each game."""
    random, shuffler = Random(seed), np.random.RandomState(seed)
    gradient, mean, square = (np.zeros_like(weights) for _ in range(3))
    positions = np.zeros((LESSONS_KEPT, LONGEST_POSITION), np.int16)
    targets = np.zeros((LESSONS_KEPT, len(COLOURS)), np.float32)
    learned = studied = 0
    for game in range(games):
        rules = some_rules(random, is_duel)
        colours = some_colours(random, is_duel, rules)
        start = Position.start(colours, rules.pegs).with_turn(random.choice(colours))
        for position, target in play_a_game(weights, start, rules, random):
            positions[learned % LESSONS_KEPT, : len(position)] = position
            targets[learned % LESSONS_KEPT, : len(target)] = target
            learned += 1
        remaining = 1 - game / games
        rate = LAST_RATE + (FIRST_RATE - LAST_RATE) * remaining * remaining
        # Early lessons are soon out of date, so only the newer part of them is studied.
        oldest = max(learned - LESSONS_KEPT, learned * 9 // 10)
        while studied + BATCH <= TIMES_STUDIED * learned:
            rows = shuffler.randint(oldest, learned, BATCH) % LESSONS_KEPT
            _study(weights, positions, targets, rows, gradient)
            adam_step(weights, gradient, mean, square, rate * min(1, (game + 1) / WARM_UP_GAMES))
            studied += BATCH
        yield game
