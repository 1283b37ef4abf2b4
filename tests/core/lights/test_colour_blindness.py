"""Every pair of lights, as eyes see them that lack one kind of cone."""

from itertools import combinations, pairwise
from math import dist
from typing import get_args

import pytest

from troubleboard.config.settings import BUILT_IN_THEMES
from troubleboard.lights.styles import Role, name_of
from troubleboard.rules import COLOURS
from troubleboard.themes.theme import load_theme

# Machado, Oliveira and Fernandes (2009), at full severity. They act on linear light.
EYES = {
    "typical": [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
    "protan": [(0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)],
    "deutan": [(0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)],
    "tritan": [(1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)],
}
# From linear sRGB to CIE XYZ, as parts of white's.
TO_XYZ = [(0.434, 0.376, 0.190), (0.213, 0.715, 0.072), (0.018, 0.109, 0.873)]
APART = 30  # in CIELAB, where about 2 can just be noticed side by side


def times(matrix, vector):
    return [min(max(sum(a * b for a, b in zip(row, vector, strict=True)), 0), 1) for row in matrix]


def as_seen(tint, eye):
    linear = times(EYES[eye], [channel**2.2 for channel in tint])
    x, y, z = (v ** (1 / 3) if v > 0.009 else 7.787 * v + 0.138 for v in times(TO_XYZ, linear))
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def is_told_by_colour(one, other):
    return all(dist(as_seen(one, eye), as_seen(other, eye)) >= APART for eye in EYES)


def in_words(style):
    """What somebody would say of a rhythm, but for its pace."""
    steps = [b - a for a, b in pairwise([*style.rhythm, style.rhythm[0]]) if a != b]
    if style.low == style.high:
        return "bright and still" if style.high > 0.5 else "dim and still"
    if style.stagger:
        return "running"
    if max(map(abs, steps)) == 1:
        return "flashing"
    return "beating" if sum(a > 0 > b for a, b in pairwise(steps)) > 1 else "pulsing"


def is_told_by_rhythm(one, other):
    slow, quick = sorted((one.period_ms, other.period_ms), reverse=True)
    return in_words(one) != in_words(other) or slow >= 1.5 * quick


@pytest.mark.parametrize("theme", BUILT_IN_THEMES)
def test_any_two_lights_differ_in_colour_to_every_eye_or_else_in_rhythm(theme):
    palettes, styles = load_theme(theme).lights
    palette = palettes["colour-blind"]
    # A win has the board to itself.
    names = [*(role for role in get_args(Role) if role != "win"), "winning_hole", "countdown"]
    lights = [(n, c) for n in names for c in ([styles[n].colour] if styles[n].colour else COLOURS)]
    alike = {
        frozenset((one, other))
        for (one, colour), (other, second) in combinations(lights, 2)
        if not is_told_by_colour(palette[colour], palette[second])
        and not is_told_by_rhythm(styles[one], styles[other])
    }
    # `turn` is only ever in a Home, and these two never are.
    assert alike <= {frozenset(("turn", "path")), frozenset(("turn", "countdown"))}


def test_the_standard_palette_would_not_do():
    palette = load_theme("default").lights.palettes["standard"]
    assert not is_told_by_colour(palette["green"], palette["yellow"])


@pytest.mark.parametrize("theme", BUILT_IN_THEMES)
def test_each_colour_looks_like_its_name(theme):
    for palette in load_theme(theme).lights.palettes.values():
        assert [name_of(tint) for tint in palette.values()] == list(palette)
    assert (name_of((0.85, 0.25, 0)), name_of((0.45, 1, 0.95))) == ("orange", "turquoise")
