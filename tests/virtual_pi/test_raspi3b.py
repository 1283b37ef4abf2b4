"""The service on QEMU's Pi 3, through Debian's GPIO and SPI drivers. Nothing is on the header."""

import time

import pytest

from virtual_pi import cards
from virtual_pi.machine import VirtualPi, card_over, eventually

pytestmark = pytest.mark.virtual_pi

FRAMES, SCANS = "spi0.0", "spi0.1"
NOTHING_WIRED = "every input reads low: check the cable"
CONFIG_TXT = "/boot/firmware/config.txt"


@pytest.fixture(scope="module")
def pi(image):
    card = card_over(cards.installed(image), image.cards / "raspi3b.qcow2")
    with VirtualPi(image, card, "raspi3b") as pi:
        pi.boot()
        yield pi


def transfers(pi, device):
    """As the kernel has counted them since the boot."""
    return int(pi.run(f"cat /sys/bus/spi/devices/{device}/statistics/transfers"))


def restart_with(pi, gpio, more=""):
    pi.run("systemctl stop trouble; journalctl --rotate; journalctl -q --vacuum-time=1s")
    pi.write(cards.CONFIG, f'board.gpio = "{gpio}"\n{more}')
    pi.run("systemctl start --no-block trouble")


def logs(pi, words):
    eventually(lambda: words in pi.journal(), words, pause=5)


def expect_scans_and_frames(pi):
    before = [transfers(pi, device) for device in (SCANS, FRAMES)]
    time.sleep(10)
    scans, frames = (transfers(pi, d) - n for d, n in zip((SCANS, FRAMES), before, strict=True))
    print(f"{scans} scans and {frames} frames in 10 s")
    assert (scans > 50, frames > 3) == (True, True)


def expect_it_to_run_in_its_sandbox(pi):
    logs(pi, NOTHING_WIRED)
    expect_scans_and_frames(pi)
    status = pi.run(f"cat /proc/{pi.service('MainPID')}/status").split()
    confinement = [
        status[status.index(name) + 1] for name in ("Seccomp:", "NoNewPrivs:", "CapEff:")
    ]
    assert confinement == ["2", "1", "0" * 16]
    assert status[status.index("Uid:") + 1] == pi.run("id -u troubleboard")
    assert "is not checked" not in pi.journal()


def test_lgpio_scans_from_the_sandbox(pi):
    restart_with(pi, "lgpio")
    expect_it_to_run_in_its_sandbox(pi)
    claimed = pi.run("grep '|lg' /sys/kernel/debug/gpio")
    assert ("GPIO17" in claimed, "GPIO25" in claimed) == (True, True)
    doctor = pi.run("trouble doctor", status=1)
    assert ("fixed at 250 MHz" in doctor, "every input reads low" in doctor) == (True, True)


def test_rpigpio_as_far_as_debians_kernel_allows(pi):
    """It has no /dev/gpiomem. Root reaches the registers by /dev/mem; the service gets a file."""
    restart_with(pi, "rpigpio")
    logs(pi, "/dev/gpiomem is missing: set board.gpio=lgpio")
    pi.run("systemctl stop trouble")
    scans = transfers(pi, SCANS)
    assert "every input reads low" in pi.run("trouble doctor", status=1)
    assert transfers(pi, SCANS) > scans + 50

    pi.run("truncate --size 4096 /dev/gpiomem; chgrp gpio /dev/gpiomem; chmod 660 /dev/gpiomem")
    restart_with(pi, "rpigpio")
    expect_it_to_run_in_its_sandbox(pi)


def test_a_makers_additions_start_in_the_sandbox(pi):
    pi.write("/etc/troubleboard/mine.py", "print('mine is loaded')\nchoose = print\n")
    restart_with(pi, "lgpio", f'{cards.A_MAKERS}computers.red = "mine:choose"\n')
    for words in ("mine is loaded", "the MCP23017 at 0x20 is lost", "Connection refused"):
        logs(pi, words)
    assert "/dev/i2c-1" in pi.run(f"ls -l /proc/{pi.service('MainPID')}/fd")
    print(pi.journal())

    restart_with(pi, "lgpio", 'board.sensor_kind = "matrix"\n')
    logs(pi, "The sensors do not answer")
    assert pi.run("grep -c '|lg' /sys/kernel/debug/gpio") == "17"
    print(pi.journal())


def test_no_frame_is_sent_until_the_pi_has_booted_with_a_fixed_clock(pi):
    restart_with(pi, "lgpio")
    pi.run(f"cp {CONFIG_TXT} /root; sed -i /core_freq/d {CONFIG_TXT}")
    pi.reboot()
    logs(pi, "the core clock is not fixed")

    pi.run(f"cp /root/config.txt {CONFIG_TXT}")
    restart_with(pi, "lgpio")
    logs(pi, "the core clock is not fixed")
    for tool in ("doctor", "selftest"):
        assert "put core_freq=250" in pi.run(f"trouble {tool}", status=1)
    assert transfers(pi, FRAMES) == 0

    pi.reboot()
    expect_it_to_run_in_its_sandbox(pi)
