"""Everything that can be checked with nobody at the board."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing
from itertools import pairwise
from typing import Final

from troubleboard.boards.board import Board, BoardError
from troubleboard.boards.sensors.kinds import sensor_kind
from troubleboard.config.settings import NO_SENSORS, BoardSettings, Config, MqttSettings
from troubleboard.layout.wiring import REFERENCE, Wiring, signature_name
from troubleboard.mqtt.connection import BrokerError, Connection, new_client_id
from troubleboard.rules import HOLES
from troubleboard.service import progress, unit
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
    opened: Callable[[Config], AbstractContextManager[Board]], config: Config, clock: Clock
) -> Checks:
    try:
        with opened(config.for_tools) as board:
            scans = sampled(board, clock)
    except BoardError as error:
        yield "wiring", refused(error)
        return
    if fault := link_fault(board, scans, config.for_tools):
        yield "wiring", Verdict("fail", fault.cause, fault.remedy)
        return
    yield "wiring", _link(scans, config.for_tools)
    yield "sensors", _sensors(scans, config)
    yield "lights", _lights(config)


def _link(scans: list[bytes | None], config: Config) -> Verdict:
    wiring, kind = config.wiring, sensor_kind(config.board.sensor_kind)
    if not wiring.sensors:
        return Verdict("ok", "the button and the lights open")
    if config.has_sensors and not kind.can_tell_a_loose_cable(wiring):
        tie = "a spare input low" if kind.has_pull_ups else "the spare inputs to ground or 3.3 V"
        remedy = f"tie {tie}, and run `trouble calibrate`"
        return Verdict("warn", "with no signature, a loose cable looks like pegs", remedy)
    good = "carry the signature" if wiring.has_signature else "are answered"
    if name := signature_name(scans[-1]):
        good += f" of a {name} board; {len(wiring.lights)} pixels are driven"
    return Verdict("ok", f"{len(scans)} scans {good}")


def _lights(config: Config) -> Verdict:
    wiring = config.wiring
    if to_come := progress.lights_to_come(wiring):
        return Verdict("warn", to_come, _how_to_add("lights", wiring))
    if wiring is REFERENCE and not config.has_sensors:
        cause = "their order is not calibrated, so it is taken to be that of the circuit boards"
        return Verdict("warn", cause, "run `trouble calibrate`, or use the page's Service view")
    return Verdict("ok", progress.lights_so_far(wiring))


def _how_to_add(part: str, wiring: Wiring) -> str:
    how = f"add them to wiring.{part}" if part in wiring.stated else "run `trouble calibrate`"
    return f"once they are fitted, {how}"


def _sensors(scans: list[bytes | None], config: Config) -> Verdict:
    to_come = progress.sensors_to_come(config)
    if config.board.sensor_kind == NO_SENSORS:
        return Verdict("skip", to_come)
    wiring = config.for_tools.wiring
    readings = [wiring.read(scan) or frozenset() for scan in scans if scan is not None]
    changes = [hole for before, after in pairwise(readings) for hole in before ^ after]
    if restless := [hole for hole in HOLES if changes.count(hole) > 2]:
        remedy = "check the joints and the pull-up there, then run `trouble selftest`"
        return Verdict("fail", f"changing with no peg moved: {', '.join(restless)}", remedy)
    full = [hole for hole in HOLES if hole in readings[-1]]
    if len(full) > _PEGS_IN_A_BOX:
        remedy = "run `trouble calibrate` for the polarity, or `trouble selftest` for shorts"
        return Verdict("fail", f"{len(full)} holes read full, and there are 16 pegs", remedy)
    seen = f"pegs seen: {', '.join(full) or 'none'}"
    if to_come:
        return Verdict("warn", f"{seen}; {to_come}", _how_to_add("sensors", wiring))
    return Verdict("ok", seen)


def check_broker(settings: MqttSettings) -> Verdict:
    try:
        with closing(Connection(settings, new_client_id())) as connection:
            connection.finish()
    except BrokerError as error:
        return refused(error)
    return Verdict("ok", f"{settings.broker} lets us in")
