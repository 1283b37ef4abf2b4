import json
import logging
from typing import BinaryIO

import click

from troubleboard.cli._common import (
    computer_option,
    configured,
    explained,
    log_to_stderr,
    rules_option,
)
from troubleboard.cli._scripts import streamed_script
from troubleboard.rules import HouseRules
from troubleboard.sim.replay import Replay


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("-v", "--verbose", is_flag=True, help="Tell each roll, move and fault on stderr.")
@rules_option
@computer_option
def replay(
    file: BinaryIO, verbose: bool, rules: HouseRules | None, computers: tuple[str, ...]
) -> None:
    """Play a script on the emulated board, on a virtual clock.

    FILE may be - for standard input. The exit status is 1 for a failed `expect`, and 2 for a bad
    line.
    """
    log_to_stderr(logging.INFO if verbose else logging.WARNING)
    if not verbose:
        logging.getLogger("troubleboard.daemon").setLevel(logging.ERROR)
    with explained(AssertionError):
        table = Replay(configured((), rules, computers=computers))
        table.stage.on_show = lambda state: click.echo(json.dumps(state))
        is_report = has_matched = False
        for line in streamed_script(file):
            table.perform([line])
            is_report |= line.verb in ("recording", "checkpoint")
            has_matched |= is_report and line.verb == "expect"
    if has_matched:
        click.echo("The replay matched the report.", err=True)
