import click

from troubleboard.boards.board import BoardError
from troubleboard.cli import _common


@click.command()
@click.option("--device", metavar="PORT", help="The Pico's serial port.  [default: the only Pico]")
def flash(device: str | None) -> None:
    """Put the firmware on a Raspberry Pi Pico."""
    from troubleboard.boards.pico.flash import flash_pico

    with _common.explained(BoardError):
        flash_pico(device or "", click.echo)
