"""What doctor, selftest and calibrate share: a real board or an emulated one, and a way out."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

import click

from troubleboard.boards.board import Board, BoardError
from troubleboard.boards.opening import open_board
from troubleboard.cli import _board, _common
from troubleboard.config.settings import Config
from troubleboard.layout.wiring import Wiring
from troubleboard.service import unit
from troubleboard.service.bench.bench import Bench, Clock, RealClock
from troubleboard.service.bench.instruction import Attendant, Finding, Person
from troubleboard.service.bench.terminal import is_live, opened_terminal
from troubleboard.service.rehearsal import Builder, VirtualClock, plant
from troubleboard.sim.emulated import EmulatedBoard
from troubleboard.sim.emulated.pins import board_on

STOPPED: Final = 130

_sim_option = click.option(
    "--sim", "simulator", is_flag=True, help="Watch it work on an emulated board."
)
_plant_option = click.option(
    "--plant",
    "faults",
    metavar="FAULT",
    multiple=True,
    help="With --sim: dead=T5, stuck=T5, chatter=T5, bridge=T5,T6 or unplugged.",
)


def tool_options(command: _common.Command) -> _common.Command:
    return _board.board_options(_sim_option(_plant_option(command)))


class Workshop(ExitStack[bool | None]):
    """One run of a tool. It takes the options of `tool_options`.

    With a `page`, it has no terminal, and runs inside a daemon that has let go of the board.
    """

    def __init__(self, options: dict[str, Any], page: Attendant | None = None) -> None:
        super().__init__()
        self._page = page
        self.keeps_files = options["state_dir"] is not None or not options["simulator"]
        self.is_emulated: bool = options["simulator"]
        self._faults: tuple[str, ...] = options["faults"]
        if self._faults and not self.is_emulated:
            raise click.UsageError("--plant needs --sim")
        self._settings = _board.board_settings(
            options["kind"], options["device"], options["settings"]
        )
        self.config_file: Path | None = options["config_file"]
        state_dir: Path | None = options["state_dir"]
        if not self.is_emulated:
            self.config_file = self.config_file or _common.default_config_file()
        elif state_dir is None:
            state_dir = Path(self.enter_context(TemporaryDirectory()))
        self.folder = _board.state_folder(state_dir)
        self._virtual_clock = VirtualClock(paced=page is not None or is_live())
        self.clock: Clock = self._virtual_clock if self.is_emulated else RealClock()
        self._emulated: EmulatedBoard | None = None

    def say(self, text: str) -> None:
        if self._page:
            self._page.say(click.unstyle(text))
        else:
            click.echo(text)

    def say_findings(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self.say(f"{click.style(str(finding), fg='red')}\n  {finding.remedy}")

    def config(self, base: Config | None = None) -> Config:
        """Raises InputError."""
        base = base or _board.calibrated(self.folder)
        return _common.configured(self._settings, None, self.config_file, base=base)

    def emulate(self, config: Config, wiring: Wiring) -> None:
        """Build the board that `--sim` asks for. Raises InputError."""
        if self.is_emulated:
            self._emulated = EmulatedBoard(self._virtual_clock, wiring, config.board)
            for fault in self._faults:
                plant(self._emulated, fault)

    def service_paused(self) -> AbstractContextManager[object]:
        return nullcontext() if self.is_emulated or self._page else unit.paused()

    @contextmanager
    def board(self, config: Config) -> Iterator[Board]:
        """The service is stopped while a real board is open. Raises BoardError."""
        with self.service_paused(), ExitStack() as stack:
            if self._emulated:
                board = board_on(self._emulated.cable, config.board, config.wiring)
            else:
                board = open_board(config.board, config.wiring)
            yield stack.enter_context(closing(board))

    @contextmanager
    def bench(self, config: Config) -> Iterator[Bench]:
        with self.board(config) as board, ExitStack() as stack:
            person: Person = self._page or stack.enter_context(opened_terminal())
            if self._emulated:
                person = Builder(self._emulated, self._virtual_clock, person)
            yield Bench(board, len(config.wiring.lights), person, self.clock)


@contextmanager
def workshop(options: dict[str, Any]) -> Iterator[Workshop]:
    _common.log_to_stderr()
    with _common.explained(BoardError), unit.interrupted_by_signals(), Workshop(options) as shop:
        yield shop
