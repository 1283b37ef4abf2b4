"""`lights.budget_ma` is held to what the board's fuse allows."""

from dataclasses import replace

import pytest

from troubleboard.cli import _board, _common
from troubleboard.config.calibration import FILE_NAME, encoded
from troubleboard.layout.wiring import FIRST_REVISION, SECOND_REVISION
from troubleboard.service.rehearsal import shuffled_wiring

HAND_WIRED = f"sensors = '{' '.join(shuffled_wiring(1).sensors)}'"
TOO_MUCH = "[lights]\nbudget_ma = 5000\n"


@pytest.mark.parametrize(
    ("file", "options", "budget"),
    [
        (TOO_MUCH, [], 1800),
        ("", ["budget_ma=5000"], 1800),
        ("", ["budget_ma=1800"], 1800),
        (f"{TOO_MUCH}[wiring]\nname = 'rev1'", [], 1800),
        (f"{TOO_MUCH}[wiring]\nname = 'rev2'", [], 1800),
        (f"{TOO_MUCH}[wiring]\nfull_level = 0", [], 1800),
        (f"{TOO_MUCH}[wiring]\n{HAND_WIRED}", ["wiring.name=rev1"], 1800),
        (f"{TOO_MUCH}[wiring]\n{HAND_WIRED}", [], 5000),
        (TOO_MUCH, ["sensor_kind=matrix"], 5000),
    ],
)
def test_the_circuit_boards_are_held_and_other_boards_are_not(
    tmp_path, caplog, file, options, budget
):
    (tmp_path / "config.toml").write_text(file)
    assert _common.configured(options, None, tmp_path / "config.toml").lights.budget_ma == budget
    is_held = "5000" in f"{file}{options}" and budget != 5000
    assert caplog.text.count("lights.budget_ma is held to 1800") == is_held


@pytest.mark.parametrize(
    ("wiring", "budget"),
    [
        (FIRST_REVISION, 1800),
        (replace(SECOND_REVISION, lights=("T1",)), 1800),
        (shuffled_wiring(1), 5000),
    ],
)
def test_a_calibration_shows_which_it_is(tmp_path, wiring, budget):
    (tmp_path / FILE_NAME).write_bytes(encoded(wiring))
    config = _common.configured(["budget_ma=5000"], None, base=_board.calibrated(tmp_path))
    assert config.lights.budget_ma == budget


def test_a_script_is_held_too(table):
    table.set("budget_ma=5000")
    assert table.state["settings"]["lights.budget_ma"] == "1800"


@pytest.mark.parametrize(
    ("options", "pixel_ma"),
    [
        (["pixel_ma=10"], 60),
        (["pixel_ma=80"], 80),
        (["pixel_ma=10", "sensor_kind=none", "wiring.name=rev1"], 60),
        (["pixel_ma=10", "sensor_kind=none"], 10),
    ],
)
def test_a_circuit_boards_pixels_cannot_be_said_to_draw_less(caplog, options, pixel_ma):
    assert _common.configured(options, None).lights.pixel_ma == pixel_ma
    assert ("lights.pixel_ma is held to 60" in caplog.text) == (pixel_ma == 60)
