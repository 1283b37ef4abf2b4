"""A few trials of each scene. benchmarks/soak.py makes thousands."""

import pytest

from support.scenes import SCENES, act_out, variants_of


@pytest.mark.parametrize("name", SCENES)
def test_no_scene_ends_badly(name, thorough):
    for variant in variants_of(name):
        for seed in range(70 if thorough else 2):
            assert act_out(name, variant, seed).seen["lift"] == [], (variant, seed)
