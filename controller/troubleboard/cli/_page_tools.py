"""`selftest` and `calibrate`, as the page runs them. Neither is imported until then."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from troubleboard.service.bench.instruction import Attendant, Tool


def page_tools(**options: Any) -> "dict[str, Tool]":
    """`options` are some of those of `_tool.tool_options`."""
    usual = {"kind": None, "device": None, "state_dir": None, "simulator": False, "faults": ()}
    return {name: partial(_run, name, usual | options) for name in ("selftest", "calibrate")}


def _run(name: str, options: dict[str, Any], page: "Attendant") -> None:
    from troubleboard.cli._tool import Workshop

    try:
        with Workshop(options, page) as shop:
            import_module(f"troubleboard.cli.{name}").work(shop)
    except click.ClickException as error:
        page.say(error.message)
