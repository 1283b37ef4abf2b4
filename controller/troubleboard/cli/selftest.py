from contextlib import suppress
from typing import Any

import click

from troubleboard.cli import _tool
from troubleboard.rules import HOLES
from troubleboard.service.selftest.selftest import Selftest


@click.command()
@_tool.tool_options
def selftest(**options: Any) -> None:
    """Try the button, every light and every sensor, with a peg in your hand."""
    status = _tool.STOPPED
    with _tool.workshop(options) as shop:
        config = shop.config()
        shop.emulate(config, config.wiring)
        with shop.bench(config, config.wiring) as bench, suppress(KeyboardInterrupt):
            test = Selftest(bench, config)
            test.run()
            status = 1 if test.findings else 0
    _tool.echo_findings(test.findings)
    ending = {0: "The board is sound.", 1: "Mend the above, and test again."}.get(
        status, "Stopped."
    )
    click.echo(f"{len(test.passed)} of {len(HOLES)} sensors passed. {ending}")
    raise SystemExit(status)
