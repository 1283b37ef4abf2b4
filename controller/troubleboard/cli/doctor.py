import json
from typing import Any, Final

import click

from troubleboard.boards.sensors.kinds import sensor_kind
from troubleboard.cli import _common, _tool
from troubleboard.config.settings import Config
from troubleboard.errors import InputError
from troubleboard.service import unit
from troubleboard.service.doctor import Verdict, needing, refused
from troubleboard.service.doctor.checks import (
    Checks,
    check_board,
    check_broker,
    check_pi,
    check_service,
)
from troubleboard.service.doctor.sound_check import check_sound
from troubleboard.service.doctor.store_check import check_store

_COLOURS: Final = {"ok": "green", "warn": "yellow", "fail": "red", "skip": None}
_NEEDED_TO_OPEN: Final = {
    "model",
    "packages",
    "gpiochip",
    "spi",
    "i2c",
    "core clock",
    "permissions",
}


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@_tool.tool_options
def doctor(as_json: bool, **options: Any) -> None:
    """Check the computer, the wiring and the store, and say how to mend what is wrong."""
    checks = []
    with _tool.workshop(options) as shop:
        for name, verdict in _checks(shop):
            checks.append({"name": name, **verdict._asdict()})
            if not as_json:
                _echo(name, verdict)
    is_well = all(check["status"] != "fail" for check in checks)
    if as_json:
        click.echo(json.dumps({"ok": is_well, "checks": checks}))
    raise SystemExit(0 if is_well else 1)


def _checks(shop: _tool.Workshop) -> Checks:
    try:
        config = shop.config()
        sensor_kind(config.board.sensor_kind)
    except InputError as error:
        yield "configuration", refused(error)
        yield "wiring", needing("configuration")
    else:
        shop.emulate(config, config.wiring)
        yield "configuration", Verdict("ok", str(shop.config_file or "the defaults"))
        yield from _hardware(shop, config)
        if config.mqtt.broker:
            yield "mqtt", check_broker(config.mqtt)
    is_services = unit.is_installed() and shop.folder == _common.SERVICE_STATE_DIR
    yield "store", check_store(shop.folder, is_services)


def _hardware(shop: _tool.Workshop, config: Config) -> Checks:
    if shop.is_emulated:
        yield from check_board(shop.board, config, shop.clock)
        yield from check_sound(config, aloud=False).items()
        return
    verdicts = dict(check_pi(config.board)) if config.board.kind == "gpio" else {}
    yield from verdicts.items()
    yield "service", check_service()
    failed = {name for name, verdict in verdicts.items() if verdict.status == "fail"}
    if blocking := sorted(failed & _NEEDED_TO_OPEN):
        yield "wiring", needing(blocking[0])
        return
    try:
        with unit.paused():
            found = [*_real_board(shop, config), *check_sound(config, aloud=False).items()]
    except unit.HeldError as error:
        found = [("wiring", refused(error, "warn"))]
    yield from found


def _real_board(shop: _tool.Workshop, config: Config) -> Checks:
    if config.board.kind == "pico":
        from troubleboard.boards.pico.board import diagnose

        if problem := diagnose(config.board):
            yield "pico", refused(problem)
            yield "wiring", needing("pico")
            return
        yield "pico", Verdict("ok", "it answers, with matching firmware")
    yield from check_board(shop.board, config, shop.clock)


def _echo(name: str, verdict: Verdict) -> None:
    status = click.style(f"{verdict.status:<4}", fg=_COLOURS[verdict.status])
    click.echo(f"{status}  {name:<13}  {verdict.detail}")
    if verdict.remedy:
        click.echo(f"{'':<19}  -> {verdict.remedy}")
