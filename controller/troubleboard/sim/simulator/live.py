"""The simulator in real time: scripts queue up and are played between the daemon's steps."""

import logging
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from itertools import cycle
from pathlib import Path
from typing import Final, cast

import msgspec

from troubleboard.api.remote import Remote, Snapshot, UnavailableError
from troubleboard.api.state import State
from troubleboard.config.file import read_limited
from troubleboard.config.keys import Setting, refuse_own_players
from troubleboard.config.times import NEVER
from troubleboard.daemon.daemon import Daemon
from troubleboard.daemon.loop import Mailbox
from troubleboard.daemon.scanner import ASLEEP_SCAN_MS, SCAN_MS
from troubleboard.errors import InputError
from troubleboard.files import save
from troubleboard.host.backstage import Backstage
from troubleboard.host.dome_pairing import DomePairing
from troubleboard.host.host import Host
from troubleboard.host.recess import Recess
from troubleboard.rules import HOLES
from troubleboard.sim.script.parsing import Line, parse_script
from troubleboard.sim.script.pegs import Pegs
from troubleboard.sim.script.stage import Stage
from troubleboard.sim.simulator import robot_hand
from troubleboard.store.errors import StoreError
from troubleboard.store.store import Store
from troubleboard.table.view import View

PEGS_FILE: Final = "pegs.json"
# Of one script, between two scans. A line is one part, and one more for each of its pauses.
MOST_PARTS_A_STEP: Final = 20

# These start a daemon, which waits for the disk, and need not pause. A step has room for one.
_STARTING_VERBS: Final = ("poweron", "recording")
_PAUSE_BETWEEN_LOOPS_MS: Final = 1500
_TIME_TO_SEE_THE_BOARD_MS: Final = 500
_log = logging.getLogger(__name__)


class Simulator:
    """A stage that the page can watch and play on. `host` must be in real time."""

    def __init__(self, host: Host, folder: Path, seed: int | None, now: int) -> None:
        self.mailbox = Mailbox()
        self.page = Remote(self._look, self._live_daemon, self.mailbox, host.notices)
        host.listeners.append(self.page)
        self._recess = Recess(self._stop, self._start, self.page, self.mailbox)
        self.backstage = Backstage(self._recess, DomePairing(host))
        self.moves_for_computers = True
        self._pegs_file = folder / PEGS_FILE
        self._stage = Stage(host, lambda: Store(folder), self._load_pegs(), seed, now)
        self._sim_state = self._stage.sim_state()
        self._saved_pegs = msgspec.json.encode(self._stage.pegs)
        self._requests = _Performer()
        self._show = _Performer()
        self._started_at = NEVER
        if self._stage.pegs.computers_move:
            self._requests.add(self._finishing_the_computers_move())

    @property
    def daemon(self) -> Daemon:
        return self._stage.daemon

    def step(self, now: int) -> int:
        stage = self._stage
        stage.step(now)
        if not stage.is_powered:
            self.page.see(stage.daemon.table.view, now)
        if self._recess.is_on:
            return ASLEEP_SCAN_MS
        if self._requests.queue or self._show.queue:
            if self._requests.advance(now) | self._show.advance(now):
                self._after_lines()
            return SCAN_MS
        if self.moves_for_computers and robot_hand.is_needed(stage):
            self._requests.add(robot_hand.make_the_move(stage))
        return ASLEEP_SCAN_MS if stage.daemon.is_asleep and stage.board.is_quiet() else SCAN_MS

    def close(self) -> None:
        self._recess.close()
        self._stage.close()

    def play(self, script: bytes) -> "Future[State]":
        """Queue a script. The caller's thread parses it, so that the scans need not wait."""
        answer: Future[State] = Future()
        answer.set_running_or_notify_cancel()
        try:
            lines = [line for line in parse_script(script) if line.verb != "caption"]
            for line in lines:
                if line.verb == "set":
                    refuse_own_players(cast(tuple[Setting, ...], line.arguments[0]))
        except InputError as error:
            answer.set_exception(error)
        else:
            self.mailbox.call(lambda: self._requests.add(self._answering(lines, answer)))
        return answer

    def put_on(self, lines: Sequence[Line], loop: bool) -> None:
        """Play a script on screen, beside whatever the page asks for."""
        self._show.add(self._showing(lines, loop))

    def _look(self, view: View) -> Snapshot:
        """What a borrower shows is left out, since that may be a pairing code."""
        host = self._stage.host
        pixels = host.lights.frame if host.lender.borrower else self._stage.board.latched_pixels()
        return Snapshot(view, host.config.wiring.lights, pixels, self._sim_state, host.sound.heard)

    def _stop(self) -> None:
        self._live_daemon()
        self._stage.power_off(finish=True)

    def _start(self) -> None:
        self._stage.power_on(alarms=0)
        self._stage.show()

    def _live_daemon(self) -> Daemon:
        if self._recess.is_on:
            raise UnavailableError.in_recess()
        if not self._stage.is_powered:
            raise UnavailableError.power_off()
        if self._stage.is_playing_back:
            raise UnavailableError("a recording is being played", "wait until it has ended")
        return self._stage.daemon

    def _after_lines(self) -> None:
        """Save and show the pegs, the cable and the power, of which the daemon tells nobody."""
        stage = self._stage
        self._save_pegs()
        self._sim_state = stage.sim_state()
        stage.show()
        self.page.see(stage.daemon.table.view, stage.now)

    def _finishing_the_computers_move(self) -> Iterator[int]:
        yield _TIME_TO_SEE_THE_BOARD_MS
        yield from robot_hand.finish_the_move(self._stage)

    def _answering(self, lines: Sequence[Line], answer: "Future[State]") -> Iterator[int]:
        try:
            for line in lines:
                yield from self._perform(line)
        except (AssertionError, InputError, StoreError) as error:
            answer.set_exception(error)
        else:
            self._after_lines()
            answer.set_result(self.page.state())

    def _showing(self, lines: Sequence[Line], loop: bool) -> Iterator[int]:
        for script in cycle([lines]) if loop else [lines]:
            for line in script:
                try:
                    yield from self._perform(line)
                except (AssertionError, InputError, StoreError) as error:
                    _log.warning("%s", error)
            yield _PAUSE_BETWEEN_LOOPS_MS

    def _perform(self, line: Line) -> Iterator[int]:
        """Act a line. A pause comes first, so that one that fails is counted too."""
        yield 0
        if line.verb in _STARTING_VERBS:
            while self._started_at == self._stage.now:
                yield SCAN_MS
            self._started_at = self._stage.now
        yield from self._stage.perform(line)

    def _load_pegs(self) -> Pegs:
        try:
            pegs = msgspec.json.decode(read_limited(self._pegs_file), type=Pegs)
        except (ValueError, msgspec.DecodeError):
            return Pegs()
        carried = (hole for carry in pegs.computers_move for hole in (carry.source, carry.target))
        return pegs if {*pegs.on_board, *carried} <= set(HOLES) else Pegs()

    def _save_pegs(self) -> None:
        """Write the pegs now, so that the daemon never knows more than this file."""
        pegs = msgspec.json.encode(self._stage.pegs)
        if pegs != self._saved_pegs:
            self._saved_pegs = pegs
            try:
                save(self._pegs_file, pegs, synced=False)
            except OSError as error:
                _log.debug("Cannot keep the pegs: %s", error)


class _Performer:
    """Plays queued generators of waits, one after the other."""

    def __init__(self) -> None:
        self.queue: deque[Iterator[int]] = deque()
        self._resume_at = 0

    def add(self, waits: Iterator[int]) -> None:
        self.queue.append(waits)

    def advance(self, now: int) -> bool:
        """Play whatever is due, and say whether there was anything."""
        parts = 0
        while self.queue and now >= self._resume_at and parts < MOST_PARTS_A_STEP:
            parts += 1
            wait = next(self.queue[0], None)
            if wait is None:
                self.queue.popleft()
            else:
                self._resume_at = now + wait
        return parts > 0
