from random import Random

import pytest

from troubleboard.config.settings import BoardSettings
from troubleboard.sim.emulated.chips import LONGEST_BOUNCE, Button
from troubleboard.sim.emulated.sensor_chips import ShiftRegisterChips
from troubleboard.sim.emulated.strip import Strip

HERTZ = 6_400_000
REST = bytes(224)


class OneBitAtATime:
    """The 74HC165's function table, with CLK INH low and SER high."""

    def __init__(self, inputs):
        self.inputs, self.stages, self.shift_load = inputs, [1] * len(inputs), True

    def settle(self):
        if not self.shift_load:
            self.stages = list(self.inputs)

    def clock(self):
        output = self.stages[0]
        if self.shift_load:
            self.stages = [*self.stages[1:], 1]
        return output


def number(bits):
    return int("".join(map(str, bits)), 2)


def pulses(*levels):
    return bytes(0xF0 if bit == "1" else 0xC0 for level in levels for bit in f"{level:08b}")


def test_the_chain_follows_the_function_table():
    random = Random(165)
    model = OneBitAtATime([0] * 24)
    chain = ShiftRegisterChips(lambda: number(model.inputs).to_bytes(3), BoardSettings(load_pin=5))
    for _ in range(3000):
        match random.choice(["inputs", "shift_load", "clock"]):
            case "inputs":
                model.inputs = random.choices((0, 1), k=24)
            case "shift_load":
                model.shift_load = not model.shift_load
                chain.write_pin(5, model.shift_load)
            case "clock":
                count = random.randint(1, 5)
                expected = number([model.clock() for _ in range(count * 8)])
                assert chain.spi_read(count) == expected.to_bytes(count, "big")
        model.settle()


@pytest.mark.parametrize("seed", range(5))
def test_the_button_bounces_and_then_rests(seed):
    now = 0
    button = Button(lambda: now, Random(seed))
    for down in (True, False):
        button.set_down(down)
        levels = []
        for _ in range(20):
            levels.append(button.is_closed())
            now += 1
        assert set(levels[:LONGEST_BOUNCE]) == {True, False}
        assert set(levels[LONGEST_BOUNCE:]) == {down}


def test_a_short_frame_changes_only_the_pixels_that_it_fills():
    strip = Strip(lambda: 0, 2, "GRB")
    strip.hear(pulses(1, 2, 3, 4, 5, 6, 7, 8, 9) + REST, HERTZ)
    assert strip.pixels() == [(2, 1, 3), (5, 4, 6)]
    strip.hear(pulses(9, 9, 9, 9) + REST, HERTZ)
    assert strip.pixels() == [(9, 9, 9), (5, 4, 6)]


def test_frames_run_together_unless_the_line_rests_for_280_microseconds():
    now = 0
    strip = Strip(lambda: now, 2, "RGB")
    strip.hear(pulses(1, 2, 3) + REST[1:] + pulses(4, 5, 6), HERTZ)
    assert strip.pixels() == [(0, 0, 0), (0, 0, 0)]
    now = 1
    assert strip.pixels() == [(1, 2, 3), (4, 5, 6)]


def test_a_strip_of_no_pixels_shows_none():
    strip = Strip(lambda: 0, 0, "GRB")
    strip.hear(pulses(1, 2, 3) + REST, HERTZ)
    assert strip.pixels() == []


def test_a_slow_clock_turns_pixels_white():
    strip = Strip(lambda: 0, 1, "GRB")
    strip.hear(pulses(0, 0, 0) + REST, HERTZ // 2)
    assert strip.pixels() == [(255, 255, 255)]


def test_pulses_need_not_keep_to_bytes():
    strip = Strip(lambda: 0, 1, "RGB")
    strip.hear(b"\xc8" * 4 + b"\x03\xc0" * 8 + pulses(5) + REST, HERTZ)
    assert strip.pixels() == [(0, 255, 5)]


def test_the_white_of_an_rgbw_pixel_adds_to_its_colours():
    strip = Strip(lambda: 0, 1, "GRBW")
    strip.hear(pulses(1, 250, 3, 10) + REST, HERTZ)
    assert strip.pixels() == [(255, 11, 13)]
