from dataclasses import replace

import pytest

from support.fake_pi_system import trouble
from troubleboard.cli import _board, _common
from troubleboard.config.calibration import FILE_NAME, encoded
from troubleboard.errors import InputError
from troubleboard.layout.wiring import REFERENCE, SECOND_REVISION
from troubleboard.service.rehearsal.boards import shuffled_wiring

CALIBRATED = shuffled_wiring(0)
ACTIVE_HIGH = replace(SECOND_REVISION, full_level=1)


def configured(folder, keys="", *settings):
    (folder / "my.toml").write_text(f"[wiring]\n{keys}")
    return _common.configured(settings, None, folder / "my.toml", base=_board.calibrated(folder))


@pytest.mark.parametrize(
    ("keys", "settings", "wiring"),
    [
        ("name = 'rev1'", [], REFERENCE),
        ("name = 'Rev2'", [], SECOND_REVISION),
        ("", ["wiring.name=rev2"], SECOND_REVISION),
        ("", ["name=rev2"], SECOND_REVISION),
        ("name = 'rev2'", ["wiring.name=rev1"], REFERENCE),
        ("name = 'rev2'\nfull_level = 1", [], ACTIVE_HIGH),
        ("full_level = 1\nname = 'rev2'", [], ACTIVE_HIGH),
        ("full_level = 1\nname = 'rev1'", ["wiring.name=rev2"], ACTIVE_HIGH),
    ],
)
@pytest.mark.parametrize("is_calibrated", [False, True])
def test_a_name_lies_over_a_calibration_and_under_the_other_keys(
    tmp_path, keys, settings, wiring, is_calibrated
):
    if is_calibrated:
        (tmp_path / FILE_NAME).write_bytes(encoded(CALIBRATED))
    config = configured(tmp_path, keys, *settings)
    assert (config.wiring, config.is_wiring_assumed) == (wiring, False)


@pytest.mark.parametrize("keys", ["", "name = ''"])
def test_the_wiring_is_assumed_only_until_it_is_calibrated(tmp_path, keys):
    assert configured(tmp_path, keys, "brightness=1").is_wiring_assumed
    (tmp_path / FILE_NAME).write_bytes(encoded(REFERENCE))
    assert not configured(tmp_path, keys).is_wiring_assumed


@pytest.mark.parametrize(
    "given", [["name = 'rev3'"], ["name = 2"], ["name = []"], ["", "wiring.name=second"]]
)
def test_an_unknown_name_is_refused_with_the_known_ones(tmp_path, given):
    with pytest.raises(InputError, match=r"unknown wiring\.name '.*'; use rev1 or rev2, or leave"):
        configured(tmp_path, *given)


def test_the_emulated_board_is_the_named_one(tmp_path):
    (tmp_path / "script").write_text("setup red yellow\npop 6\nexpect phase=rolloff faults=-\n")
    assert trouble("replay", "--set", "wiring.name=rev2", tmp_path / "script").exit_code == 0
    assert "rev2 board; 127 pixels" in trouble("doctor", "--sim", "--set=wiring.name=rev2").output
