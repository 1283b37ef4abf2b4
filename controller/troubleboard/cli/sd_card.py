import io
from pathlib import Path

import click
import segno

from troubleboard.build import shipped_folder, this_version
from troubleboard.card import files
from troubleboard.card.boot_partition import BootPartition
from troubleboard.card.wheels import DownloadError, wheels
from troubleboard.cli import _common
from troubleboard.cli._qr_code import drawn
from troubleboard.config.file import read_limited
from troubleboard.files import save
from troubleboard.layout.wiring import NAMED_BOARDS
from troubleboard.web.pairing import KEY_FILE, new_key


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--board",
    type=click.Choice([*NAMED_BOARDS, "own"], case_sensitive=False),
    help="The board that you built.  [default: as before, or else rev2]",
)
@click.option(
    "--config",
    "config_file",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Replace the board's configuration with this file.",
)
@click.option("--pair", is_flag=True, help="Also print a link that pairs a phone without the dome.")
def sd_card(folder: Path, board: str | None, config_file: Path | None, pair: bool) -> None:
    """Prepare a Pi's memory card to install or upgrade itself. FOLDER is its drive bootfs."""
    try:
        with _common.explained(DownloadError):
            _prepare(BootPartition(folder), board, config_file, pair)
    except OSError as error:
        raise click.ClickException(
            f"cannot prepare {folder}: {error.strerror}; check that the card is not locked or "
            "full, and run this again"
        ) from None


def _prepare(card: BootPartition, board: str | None, config_file: Path | None, pair: bool) -> None:
    # What an earlier run left, and the Pi has not taken, still holds.
    names = (files.BOARD_FILE, files.CONFIG_FILE, KEY_FILE)
    chosen = {
        name: (card.ours / name).read_bytes() for name in names if (card.ours / name).exists()
    }
    if board:
        chosen[files.BOARD_FILE] = board.encode()
    if pair:
        chosen[KEY_FILE] = new_key().encode()
    board = chosen.get(files.BOARD_FILE, b"").decode()
    port = files.configuration(board, config_file).web.port
    if config_file:
        chosen[files.CONFIG_FILE] = read_limited(config_file)
    click.echo("Fetching the Pi's packages ...")
    files.fill(
        card.ours, chosen | wheels() | files.files_under(shipped_folder("systemd"), "systemd")
    )
    card.add_hooks()

    address = f"http://{card.hostname or 'raspberrypi'}.local:{port}/"
    segno.make_qr(address).save(picture := io.BytesIO(), kind="png", scale=12)
    save(card.ours / "address.png", picture.getvalue())
    if card.hostname:  # firstrun.sh, which may be all that has it, is gone after the first boot.
        save(card.ours / files.HOSTNAME_FILE, card.hostname.encode())
    click.echo(drawn(address))
    click.echo(f"The board's page will be at {address}")
    click.echo(f"For the box, print {card.ours / 'address.png'} before you eject the card.")
    if pair:
        click.echo(
            f"Whoever opens this link is paired:\n  {address}#pair={chosen[KEY_FILE].decode()}"
        )
    _say_what_is_next(card, board)


def _say_what_is_next(card: BootPartition, board: str) -> None:
    version = this_version()
    if card.is_used:
        click.echo(f"The Pi will upgrade to {version} as it boots, and keep its games.")
    else:
        click.echo(f"The Pi will install {version} as it boots, for the board {board or 'rev2'}.")
    click.echo(
        f"Eject the card, and put it in the Pi. Its log will be {card.ours / files.LOG_FILE}"
    )
    if not (board or card.is_used):
        _warn("No --board was given. If yours is not rev2, run this again with its name.")
    if not card.hostname:
        _warn("The card does not name the Pi. If you named it, the address has that name.")
    if card.lacks_wifi:
        _warn("The card has no Wi-Fi settings. The board will play, but its page needs a cable.")


def _warn(text: str) -> None:
    click.secho(text, fg="yellow", err=True)
