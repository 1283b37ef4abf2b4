"""Several pixels for a hole, and long strips."""

from dataclasses import replace

import pytest

from support.fake_pi import FakePi, needs_pi_drivers
from troubleboard.boards.board import BoardError
from troubleboard.boards.gpio.pi import open_pi_board
from troubleboard.config.file import with_toml
from troubleboard.config.settings import BoardSettings, Config
from troubleboard.layout.wiring import REFERENCE, UNUSED
from troubleboard.lights.frame import current_ma
from troubleboard.rules import HOLES
from troubleboard.sim.script.replay import Replay

THREE_EACH = replace(REFERENCE, lights=(*REFERENCE.lights, *reversed(HOLES)))
LONGEST = replace(REFERENCE, lights=(*[UNUSED] * 385, *REFERENCE.lights))


def test_a_holes_pixels_shine_alike_and_all_count_against_the_budget():
    table = Replay(Config(wiring=THREE_EACH))
    table.play(
        "set brightness=1 budget_ma=400\nposition red=T5,H,H,H blue=T8,H,H,H turn=red\npop 3"
    )
    drawn = []
    for _ in range(20):
        state, strip = table.play("wait 70ms"), table.stage.board.strip()
        for name, pixel in zip(THREE_EACH.lights, strip, strict=True):
            assert name not in HOLES or list(pixel) == state["pixels"].get(name, [0, 0, 0])
        drawn.append(current_ma(strip))
    assert 380 < max(drawn) <= 400


@pytest.mark.parametrize(
    ("lights", "warning"),
    [
        ([*HOLES, *HOLES], None),
        ([*HOLES, "RH1"], None),
        ([*HOLES[1:], *HOLES[1:]], None),
        (["T1", *HOLES[1:]], "repeats T1, and lacks T0"),
    ],
)
def test_a_table_that_looks_like_a_slip_is_taken_with_a_warning(lights, warning, caplog):
    config = with_toml(Config(), f"wiring.lights = '{' '.join(lights)}'".encode())
    assert list(config.wiring.lights) == lights
    assert [warning in line for line in caplog.messages] == ([True] if warning else [])


@needs_pi_drivers
@pytest.mark.parametrize("driver", ["spi", "pwm"])
def test_the_longest_strip_is_lit_to_its_end(tmp_path, driver):
    settings = BoardSettings(light_driver=driver)
    pi = FakePi(root=True, wired_as=settings, wiring=LONGEST, spi_buffer=32768)
    with pi.installed(tmp_path):
        board = open_pi_board(settings, LONGEST)
        frame = [(n % 7, n % 11, n % 13) for n in range(512)]
        board.show(frame)
        assert pi.emulated.strip() == frame
        board.close()


@needs_pi_drivers
def test_with_the_kernels_usual_buffer_it_says_how_to_get_more(tmp_path):
    with FakePi().installed(tmp_path), pytest.raises(BoardError, match=r"spidev\.bufsiz=32768"):
        open_pi_board(BoardSettings(), LONGEST)
