"""What the second revision's 127 pixels draw, by the frames that the emulated strip decodes."""

from random import Random

import pytest

from support import model
from support.fake_pi_system import trouble
from support.family import Family
from support.pico_bench import pico_bench
from troubleboard.config.keys import with_words
from troubleboard.config.settings import Config, Look
from troubleboard.layout.wiring import SECOND_REVISION
from troubleboard.lights.frame import Painter, current_ma
from troubleboard.lights.roles import Light
from troubleboard.rules import COLOURS
from troubleboard.sim.emulated.strip import LatchedPixels, Strip
from troubleboard.sim.script.replay import Replay
from troubleboard.themes.theme import theme_named

THEME = theme_named("default").lights


class DrawnReplay(Replay):
    """It draws at every scan, as a real board does."""

    def advance(self, time):
        end = self.stage.now + time
        for now in range(self.stage.now // 10 * 10 + 10, end + 1, 10):
            self.stage.step(now)
        self.stage.now = end


@pytest.fixture
def currents(monkeypatch):
    """That of each frame which an emulated strip latches."""
    currents, latch = [], Strip._latch

    def measured_latch(strip):
        latch(strip)
        pixels = list(LatchedPixels(strip._latched, "GRB"))
        assert len(pixels) == 127
        currents.append(current_ma(pixels))

    monkeypatch.setattr(Strip, "_latch", measured_latch)
    return currents


@pytest.mark.parametrize("budget", [150, 400, 900])
def test_no_frame_of_a_whole_game_passes_the_budget(currents, budget):
    words = {"brightness": "1", "budget_ma": str(budget)}
    table = DrawnReplay(with_words(Config(wiring=SECOND_REVISION), words))
    table.play("setup red green blue")
    family = Family(table, Random(1), ["red", "green", "blue"], model.DEFAULT)
    family.roll_off()
    family.play_to_a_win()
    table.play("wait 5s")
    assert 0.9 * budget < max(currents) <= budget


@pytest.mark.parametrize("budget", [150, 400, 900])
def test_no_frame_of_the_selftest_passes_the_budget(currents, budget):
    result = trouble("selftest", "--sim", "--set=wiring.name=rev2", f"--set=budget_ma={budget}")
    assert "The board is sound" in result.output
    assert 140 < max(currents) <= budget


@pytest.mark.parametrize("budget", [150, 900, 2000])
@pytest.mark.parametrize("gamma", [1, 2.2, 3])
@pytest.mark.parametrize("palette", THEME.palettes)
def test_nor_does_any_light_on_every_pixel_at_once(budget, gamma, palette):
    look = Look(brightness=1, gamma=gamma, budget_ma=budget, palette=palette)
    painter = Painter(SECOND_REVISION.lights, look, THEME)
    for style in THEME.styles:
        for colour in COLOURS:
            scene = dict.fromkeys(SECOND_REVISION.lights, Light(style, colour))
            assert current_ma(painter.draw(scene, 0)) <= budget


@pytest.mark.parametrize("pixel_ma", [10, 60, 100])
def test_the_limiter_goes_by_what_a_pixel_is_said_to_draw(pixel_ma):
    look = Look(brightness=1, budget_ma=400, pixel_ma=pixel_ma)
    scene = dict.fromkeys(SECOND_REVISION.lights, Light("place", "yellow"))
    painter = Painter(SECOND_REVISION.lights, look, THEME)
    assert 300 < max(current_ma(painter.draw(scene, t), pixel_ma) for t in (0, 250, 500)) <= 400


@pytest.mark.posix
def test_the_picos_own_limit_holds(tmp_path):
    with pico_bench(tmp_path, SECOND_REVISION) as bench:
        bench.board.show([(255, 255, 255)] * 127)
        bench.scans(30)
        assert all(map(all, bench.chips.strip()))
        assert 870 < current_ma(bench.chips.strip()) <= 900
