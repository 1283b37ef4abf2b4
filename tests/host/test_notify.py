"""`trouble run` with a real socket where systemd's would be."""

import socket
import tempfile
from pathlib import Path

import pytest

from support.fake_pi import FakePi, needs_pi_drivers
from support.fake_pi_process import trouble_on
from troubleboard.host.systemd import Notifier

pytestmark = needs_pi_drivers


@pytest.fixture
def systemd(monkeypatch):
    # A socket's path must be short, which pytest's own folders are not.
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener,
    ):
        listener.bind(str(Path(folder, "notify")))
        monkeypatch.setenv("NOTIFY_SOCKET", listener.getsockname())
        monkeypatch.setenv("WATCHDOG_USEC", "200000")
        yield listener


def heard(listener, patience):
    listener.settimeout(patience)
    try:
        return listener.recv(100).decode()
    except (TimeoutError, BlockingIOError):
        return None


def test_the_watchdog_is_fed_only_while_the_loop_turns(tmp_path, systemd):
    command = ("run", "--port=0", f"--state-dir={tmp_path / 'state'}")
    with trouble_on(FakePi(), tmp_path, *command) as (process, hands):
        assert [heard(systemd, 20) for _ in range(3)] == ["READY=1", "WATCHDOG=1", "WATCHDOG=1"]
        assert hands.lights()

        hands.hang_the_bus()
        for _ in range(20):
            if heard(systemd, 0.5) is None:
                break
        else:
            pytest.fail("the watchdog is fed by a loop that hangs")
        hands.free_the_bus()
        assert heard(systemd, 20) == "WATCHDOG=1"

        process.terminate()
        while (message := heard(systemd, 20)) == "WATCHDOG=1":
            pass
        assert (message, process.wait(20), hands.parting_lights()) == ("STOPPING=1", 0, {})


def test_it_is_fed_four_times_a_timeout(systemd):
    step, messages = Notifier().watching(lambda now: 10), []
    for now in range(0, 410, 10):
        assert step(now) == 10
        messages += filter(None, [heard(systemd, 0)])
    assert messages == ["READY=1", *["WATCHDOG=1"] * 8]


def test_a_listener_that_has_gone_does_not_stop_play(systemd):
    step = Notifier().watching(lambda now: 10)
    systemd.close()
    assert step(0) == 10
