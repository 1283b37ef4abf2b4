"""No frame goes out over SPI where the core clock is known to vary."""

from unittest.mock import patch

import pytest

from support.fake_pi import CLOCK_NOTE, needs_pi_drivers
from support.fake_pi_system import pi_system, trouble
from troubleboard.boards.board import BoardError
from troubleboard.boards.gpio.pi import open_pi_board
from troubleboard.config.settings import BoardSettings
from troubleboard.layout.wiring import REFERENCE

pytestmark = needs_pi_drivers

CONFIG_TXT = "boot/firmware/config.txt"
FIXED = "core_freq=500\ncore_freq_min=500\n"
IN_THE_SANDBOX = 'echo "Can\'t open device file: /dev/vcio"; exit 255'


def is_refused(**settings):
    try:
        open_pi_board(BoardSettings(**settings), REFERENCE).close()
    except BoardError as error:
        assert "core clock" in str(error)  # noqa: PT017
        return True
    return False


@pytest.mark.parametrize("command", [["run", "--port=0"], ["doctor"], ["selftest"], ["calibrate"]])
def test_every_command_says_what_to_do_and_sends_nothing(tmp_path, command):
    with pi_system(tmp_path) as system:
        system.firmware(500, 0)
        with patch.object(system.pi, "transfer", side_effect=SystemExit("sent")) as transfer:
            result = trouble(*command)
        assert (transfer.call_count, result.exit_code, system.pi.handles) == (0, 1, [])
    assert "put core_freq=500 and core_freq_min=500 in /boot/firmware/config.txt" in result.output


@pytest.mark.parametrize(
    ("model", "note", "refused"),
    [
        (3, "arm_freq=1200\ncore_freq=400\n", True),
        (3, "arm_freq=1200\n", True),
        (3, "core_freq=250\n", False),
        (4, "core_freq=250\n", True),
        (4, "core_freq=500\ncore_freq_min=200\n", True),
        (4, "core_freq=500\nforce_turbo=1\n", False),
        (4, FIXED, False),
        (3, "core_freq_fixed=1\n", False),
        (4, "core_freq=500\ncore_freq_min=200\ncore_freq_fixed=1\n", False),
        (4, "core_freq=500\ncore_freq_fixed=0\n", True),
        (5, "core_freq=910\ncore_freq_min=500\n", False),
    ],
)
def test_the_service_goes_by_the_note_from_this_boot(tmp_path, model, note, refused):
    with pi_system(tmp_path, model=model) as system:
        system.commands.add("vcgencmd", IN_THE_SANDBOX)
        system.write(CLOCK_NOTE, note)
        system.write(CONFIG_TXT, FIXED)
        assert is_refused() == refused


@pytest.mark.parametrize(
    ("config_txt", "refused"),
    [("dtparam=spi=on\n#core_freq=500\n", True), (FIXED, False), ("include more.txt\n", False)],
)
def test_with_no_word_from_the_firmware_config_txt_can_still_tell(
    tmp_path, caplog, config_txt, refused
):
    with pi_system(tmp_path) as system:
        system.commands.add("vcgencmd", IN_THE_SANDBOX)
        system.write(CONFIG_TXT, config_txt)
        assert is_refused() == refused
    assert ("is not checked" in caplog.text) == (not refused)


def test_pwm_lights_do_not_mind(tmp_path):
    with pi_system(tmp_path, root=True) as system:
        system.firmware(500, 200)
        assert not is_refused(light_driver="pwm")
