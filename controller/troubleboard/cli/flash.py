from contextlib import nullcontext

import click

from troubleboard.boards import machine
from troubleboard.boards.board import BoardError
from troubleboard.cli import _common
from troubleboard.service import unit


@click.command()
@click.option("--device", metavar="PORT", help="The Pico's serial port.  [default: the only Pico]")
def flash(device: str | None) -> None:
    """Put the firmware on a Raspberry Pi Pico. Under sudo, the service is stopped meanwhile."""
    from troubleboard.boards.pico.flash import flash_pico

    # A service that drives the header leaves the Pico free, so sudo is not always needed.
    service_paused = unit.paused() if machine.is_root() else nullcontext()
    with _common.explained(BoardError), unit.interrupted_by_signals(), service_paused:
        flash_pico(device or "", click.echo)
