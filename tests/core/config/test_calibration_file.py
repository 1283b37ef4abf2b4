from pathlib import Path

import pytest

from troubleboard.config.calibration import FILE_NAME, CalibrationError, calibrated_wiring, encoded
from troubleboard.layout.wiring import REFERENCE

# Boards have such files, so this one is never rewritten: a new format gets a new fixture.
FORMAT_1 = (Path(__file__).parent / "calibration-format-1.json").read_bytes()


def test_the_first_format_loads(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(FORMAT_1)
    wiring = calibrated_wiring(tmp_path)
    assert (wiring.sensors[:3], len(wiring.sensors)) == (("T8", "T7", "RH2"), 80)
    assert (wiring.lights[:3], len(wiring.lights), wiring.full_level) == (("P2", "-", "RF4"), 71, 0)
    (tmp_path / FILE_NAME).write_bytes(encoded(wiring))
    assert calibrated_wiring(tmp_path) == wiring


def test_without_one_the_board_is_the_reference(tmp_path):
    assert calibrated_wiring(tmp_path / "nowhere") == REFERENCE


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b'{"format": 2, "sensors": {}}', "newer troubleboard"),
        (FORMAT_1[:200], "is damaged"),
        (FORMAT_1.replace(b"T8 ", b"T7 "), "T7 twice"),
        (FORMAT_1.replace(b"T8", b"\xff"), "is damaged"),
        (b'{"a":' + b"[" * 50_000, "is damaged"),
        (b"", "is damaged"),
    ],
    ids=range(6),
)
def test_a_wiring_is_never_guessed(tmp_path, data, words):
    (tmp_path / FILE_NAME).write_bytes(data)
    with pytest.raises(CalibrationError, match=words):
        calibrated_wiring(tmp_path)
