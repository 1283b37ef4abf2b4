"""Everything that can be checked with nobody at the board."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing
from itertools import pairwise
from typing import Final

from troubleboard.boards.board import Board, BoardError
from troubleboard.boards.sensors.kinds import sensor_kind
from troubleboard.config.settings import BoardSettings, Config, MqttSettings
from troubleboard.layout.wiring import signature_name
from troubleboard.mqtt.connection import BrokerError, Connection, new_client_id
from troubleboard.rules import HOLES
from troubleboard.service import unit
from troubleboard.service.bench.bench import Clock
from troubleboard.service.bench.link import link_fault, sampled
from troubleboard.service.doctor import Verdict, needing, pi_checks, refused

Checks = Iterator[tuple[str, Verdict]]

_PEGS_IN_A_BOX: Final = 16


def check_pi(settings: BoardSettings) -> Checks:
    verdicts: dict[str, Verdict] = {}
    for name, check in pi_checks.checks_for(settings).items():
        needed = "packages" if name == "gpiochip" else "model"
        if needed in verdicts and verdicts[needed].status in ("fail", "skip"):
            verdicts[name] = needing(needed)
        else:
            try:
                verdicts[name] = check(settings)
            except BoardError as error:
                verdicts[name] = refused(error)
        yield name, verdicts[name]


def check_service() -> Verdict:
    state = unit.state()
    if state == "absent":
        return Verdict("skip", "not installed")
    if state == "active":
        return Verdict("ok", "running")
    if state in ("activating", "failed"):
        return Verdict("fail", "it has not started", "see why with `journalctl -u trouble -n 20`")
    return Verdict("warn", f"it is {state}", "run `sudo systemctl enable --now trouble`")


def check_board(
    opened: Callable[[], AbstractContextManager[Board]], config: Config, clock: Clock
) -> Checks:
    try:
        with opened() as board:
            scans = sampled(board, clock)
    except BoardError as error:
        yield "wiring", refused(error)
        return
    if fault := link_fault(board, scans, config):
        yield "wiring", Verdict("fail", fault.cause, fault.remedy)
        return
    wiring, kind = config.wiring, sensor_kind(config.board.sensor_kind)
    if kind.can_tell_a_loose_cable(wiring):
        good = "carry the signature" if wiring.has_signature else "are answered"
        if name := signature_name(scans[-1]):
            good += f" of a {name} board; {len(wiring.lights)} pixels are driven"
        yield "wiring", Verdict("ok", f"{len(scans)} scans {good}")
    else:
        tie = "a spare input low" if kind.has_pull_ups else "the spare inputs to ground or 3.3 V"
        remedy = f"tie {tie}, and run `trouble calibrate`"
        yield "wiring", Verdict("warn", "with no signature, a loose cable looks like pegs", remedy)
    yield "sensors", _sensors([wiring.read(scan) or frozenset() for scan in scans if scan])


def _sensors(readings: list[frozenset[str]]) -> Verdict:
    changes = [hole for before, after in pairwise(readings) for hole in before ^ after]
    if restless := [hole for hole in HOLES if changes.count(hole) > 2]:
        remedy = "check the joints and the pull-up there, then run `trouble selftest`"
        return Verdict("fail", f"changing with no peg moved: {', '.join(restless)}", remedy)
    full = [hole for hole in HOLES if hole in readings[-1]]
    if len(full) > _PEGS_IN_A_BOX:
        remedy = "run `trouble calibrate` for the polarity, or `trouble selftest` for shorts"
        return Verdict("fail", f"{len(full)} holes read full, and there are 16 pegs", remedy)
    return Verdict("ok", f"pegs seen: {', '.join(full) or 'none'}")


def check_broker(settings: MqttSettings) -> Verdict:
    try:
        with closing(Connection(settings, new_client_id())) as connection:
            connection.finish()
    except BrokerError as error:
        return refused(error)
    return Verdict("ok", f"{settings.broker} lets us in")
