"""A FakePi with an operating system round it, on which the tools run in this very process."""

import os
from contextlib import contextmanager
from unittest.mock import patch

from click.testing import CliRunner

from support.fake_pi import FakePi
from support.fake_pi_commands import Commands
from support.fake_pico import FakePico
from troubleboard.boards.opening import open_board
from troubleboard.cli import _common, _tool, main
from troubleboard.service.rehearsal import Builder, VirtualClock


def trouble(*arguments):
    return CliRunner().invoke(main, [str(word) for word in arguments], catch_exceptions=False)


class System:
    def __init__(self, pi, folder):
        self.pi, self.root = pi, folder / "pi"
        self.commands = Commands(folder / "bin")
        self.state_dir = self.root / "var/lib/troubleboard"
        self.state_dir.mkdir(parents=True)
        self.write("etc/os-release", 'PRETTY_NAME="Debian 12"\nVERSION_CODENAME=bookworm\n')
        self.write("etc/troubleboard/config.toml", "")
        self.firmware()

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def firmware(self, core_freq=500, core_freq_min=500, throttled="0x0"):
        config = f"echo core_freq={core_freq}; echo core_freq_min={core_freq_min}"
        self.commands.add(
            "vcgencmd", f'case "$1" in get_config) {config} ;; *) echo throttled={throttled}; esac'
        )

    def install_service(self, state="active"):
        self.write("etc/systemd/system/trouble.service", "")
        self.write("etc/group", f"spi:x:{os.getegid()}:\n")
        self.write("etc/passwd", f"troubleboard:x:{os.geteuid()}:1::/:/usr/sbin/nologin\n")
        for device in (self.root / "dev").iterdir():
            device.chmod(0o660)
        self.commands.state = state

    def service_actions(self):
        verbs = (call.split()[2] for call in self.commands.calls("systemctl"))
        return [verb for verb in verbs if verb != "is-active"]


@contextmanager
def pi_system(folder, **options):
    clock = VirtualClock()
    system = System(FakePi(clock=clock, clock_note="", **options), folder)
    places = {
        "SERVICE_STATE_DIR": system.state_dir,
        "SERVICE_CONFIG_DIR": system.root / "etc/troubleboard",
    }
    with (
        system.pi.installed(system.root),
        patch.dict(os.environ, PATH=str(system.commands.folder)),
        patch.multiple(_common, **places),
        patch.object(_tool, "RealClock", lambda: clock),
    ):
        yield system


@contextmanager
def builder_at(chips, clock, kind=Builder):
    """Put an emulated builder where the person at the terminal would be."""

    @contextmanager
    def terminal():
        yield kind(chips, clock)

    with patch.object(_tool, "opened_terminal", terminal):
        yield


@contextmanager
def hurried():
    """Shorten the tools' and the builder's waits, where the drivers make each scan dear."""
    with (
        patch("troubleboard.service.bench.bench.STEADY_MS", 60),
        patch("troubleboard.service.bench.lamps._WALK_MS", 30),
        patch.multiple("troubleboard.service.rehearsal", STEADY_MS=60, _REACH_MS=40),
    ):
        yield


@contextmanager
def tools_on_a_pico(folder, wiring):
    """Yield a FakePico with a builder at its board, and the options that lead a tool to it."""
    boards = []

    def opening(*arguments):
        boards.append(open_board(*arguments))
        return boards[-1]

    class PicosClock:
        def tick(self):
            assert boards[-1]._port.wait(30)
            pico.advance(10)
            return pico.now

    with (
        FakePico(folder, wiring, virtual=True) as pico,
        patch.multiple(_tool, RealClock=PicosClock, open_board=opening),
        builder_at(pico.chips, pico.clock),
    ):
        yield pico, ("--board=pico", "--device", pico.device, "--state-dir", folder / "state")
