"""The package's network in floating point, with its gradient and the Adam optimiser."""

import math
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from training.compiled import compiled
from troubleboard.players.features import SCORES
from troubleboard.players.network import FIRST_UNITS, SCALE, SECOND_UNITS, SHAPES

Floats = NDArray[np.float32]
Integers = NDArray[np.int16]

SIZE: Final = sum(height * width for height, width in SHAPES)
LARGEST_WEIGHT: Final = np.float32(32767 / SCALE)
ZERO: Final = np.float32(0)


class Layers(NamedTuple):
    first: Floats
    second: Floats
    third: Floats


class Units(NamedTuple):
    """What the last evaluation left behind, and room to work out its gradient."""

    lit: Integers
    first: Floats
    second: Floats
    scores: Floats
    first_error: Floats
    second_error: Floats


@compiled
def as_layers(weights: Floats) -> Layers:
    """Three views of one flat array."""
    second = SHAPES[0][0] * SHAPES[0][1]
    third = second + SHAPES[1][0] * SHAPES[1][1]
    return Layers(
        weights[:second].reshape(SHAPES[0]),
        weights[second:third].reshape(SHAPES[1]),
        weights[third:].reshape(SHAPES[2]),
    )


@compiled
def new_units() -> Units:
    first, second = np.empty((2, FIRST_UNITS), np.float32), np.empty((2, SECOND_UNITS), np.float32)
    lit, scores = np.empty(FIRST_UNITS, np.int16), np.empty(SCORES, np.float32)
    return Units(lit, first[0], second[0], scores, first[1], second[1])


def new_weights(seed: int) -> Floats:
    # RandomState, unlike numpy's newer generators, promises the same numbers in every version.
    weights = np.random.RandomState(seed).uniform(-1, 1, SIZE).astype(np.float32)
    for layer, spread in zip(as_layers(weights), (0.05, 0.2, 0.1), strict=True):
        layer *= np.float32(spread)
    return weights


def as_file(weights: Floats) -> bytes:
    return np.rint(weights * SCALE).astype("<i2").tobytes()


@compiled
def _forward(layers: Layers, units: Units, inputs: Integers) -> None:
    lit, first, second, scores, _, _ = units
    first_layer, second_layer, third_layer = layers
    for unit in range(len(first)):
        first[unit] = 0
    for row in inputs:
        for unit in range(len(first)):
            first[unit] += first_layer[row, unit]
    # Listing the positive units first spares the loop below a branch that cannot be predicted.
    lit_count = 0
    for unit in range(FIRST_UNITS):
        lit[lit_count] = unit
        lit_count += first[unit] > 0
    for unit in range(len(second)):
        second[unit] = second_layer[FIRST_UNITS, unit]
    for place in range(lit_count):
        row = lit[place]
        strength = first[row]
        for unit in range(len(second)):
            second[unit] += strength * second_layer[row, unit]
    for number in range(SCORES):
        score = third_layer[SECOND_UNITS, number]
        for row in range(SECOND_UNITS):
            score += max(second[row], ZERO) * third_layer[row, number]
        scores[number] = score


@compiled
def _write_chances(scores: Floats, sides: Integers, chances: Floats) -> None:
    """`sides` has the number of each side's score."""
    total, highest = 0.0, scores[sides].max()
    for side in range(len(sides)):
        chances[side] = math.exp(float(scores[sides[side]] - highest))
        total += chances[side]
    for side in range(len(sides)):
        chances[side] /= total


@compiled
def evaluate(weights: Floats, positions: Integers, count: int, sides: int) -> Floats:
    """Each side's chance in `count` positions, which lie end to end as `encoded` gives them."""
    layers, units = as_layers(weights), new_units()
    chances, end = np.empty((count, sides), np.float32), 0
    for row in range(count):
        numbers, inputs = decoded(positions[end:])
        _forward(layers, units, inputs)
        _write_chances(units.scores, numbers, chances[row])
        end += 2 + len(numbers) + len(inputs)
    return chances


def encoded(sides: list[int], inputs: list[int]) -> list[int]:
    """A position as one run of integers: the number of each side's score, and the inputs."""
    return [len(sides), len(inputs), *sides, *inputs]


@compiled
def decoded(position: Integers) -> tuple[Integers, Integers]:
    first_input = 2 + position[0]
    return position[2:first_input], position[first_input : first_input + position[1]]


@compiled
def add_gradient(
    layers: Layers,
    second_transposed: Floats,
    units: Units,
    position: Integers,
    target: Floats,
    gradient: Layers,
) -> None:
    """Adds the gradient of the cross-entropy between `target` and the network's chances."""
    _, first, second, scores, first_error, second_error = units
    first_gradient, second_gradient, third_gradient = gradient
    sides, inputs = decoded(position)
    _forward(layers, units, inputs)
    chances = np.empty(len(sides), np.float32)
    _write_chances(scores, sides, chances)
    first_error[:] = 0
    second_error[:] = 0
    for side, number in enumerate(sides):
        error = chances[side] - target[side]
        third_gradient[SECOND_UNITS, number] += error
        for row in range(SECOND_UNITS):
            third_gradient[row, number] += error * max(second[row], ZERO)
            second_error[row] += error * layers.third[row, number]
    for row in range(SECOND_UNITS):
        if second[row] > 0:
            error = second_error[row]
            second_gradient[FIRST_UNITS, row] += error
            for unit in range(len(first)):
                first_error[unit] += error * second_transposed[row, unit]
        else:
            second_error[row] = 0
    for row in range(FIRST_UNITS):
        strength = first[row]
        if strength > 0:
            for unit in range(len(second)):
                second_gradient[row, unit] += strength * second_error[unit]
        else:
            first_error[row] = 0
    for row in inputs:
        for unit in range(len(first)):
            first_gradient[row, unit] += first_error[unit]


@compiled
def adam_step(weights: Floats, gradient: Floats, mean: Floats, square: Floats, rate: float) -> None:
    """Takes one step and clears the gradient."""
    step = np.float32(rate)
    # Keeps the averages of idle weights from decaying to subnormal numbers, which are slow.
    tiny = np.float32(1e-15)
    for index in range(len(weights)):
        slope = gradient[index] + tiny
        mean[index] += np.float32(0.1) * (slope - mean[index])
        square[index] += np.float32(0.001) * (slope * slope - square[index])
        change = step * mean[index] / (np.sqrt(square[index]) + np.float32(1e-4))
        weights[index] = min(max(weights[index] - change, -LARGEST_WEIGHT), LARGEST_WEIGHT)
        gradient[index] = 0
