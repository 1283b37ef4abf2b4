from pathlib import Path
from typing import Any

import click

from troubleboard.cli import _common
from troubleboard.cli._finding import find_board, finding_options
from troubleboard.cli._qr_code import drawn
from troubleboard.config.settings import WebSettings
from troubleboard.web.addresses import ask, is_loopback, network_names
from troubleboard.web.pairing import issue_key, kept_key, phones


@click.command()
@finding_options
@click.option("--revoke", is_flag=True, help="Unpair every browser, and make a new code.")
def pair(revoke: bool, **where: Any) -> None:
    """Show the QR code that lets a phone control the board."""
    folder, configured, running = search = find_board(**where)
    if not running and configured.port == 0:
        raise _common.BadInputError("port 0 is any port; name the one in use with --port")
    search.refuse_another_board()
    if running and folder == _common.default_state_dir(simulator=True):
        click.echo("The board that is running is the simulator.")
    old_key, key = _keys(folder, revoke, is_running=bool(running))
    if running:
        _confirm(running, folder, key, revoked=old_key if revoke else None)

    address = running or configured
    if revoke and not running:
        click.echo(f"The key in {folder} is changed. A board started there refuses the old one.")
    elif revoke and not is_loopback(address.host):
        click.echo("Every browser is unpaired.")
    _show_code(address, key)
    revoking = f"{_common.pair_command(folder)} --revoke"
    click.echo(f"Whoever has it can control the game, until: {revoking}")
    _warn(address, folder, is_running=bool(running))


def _keys(folder: Path, revoke: bool, is_running: bool) -> tuple[str | None, str]:
    """The key that the folder had, and the one that it has now."""
    try:
        old_key = kept_key(folder)
        if revoke and not (old_key or phones(folder) or is_running):
            raise click.ClickException(
                f"{folder} has no key, and no running board was found that uses it, so nobody "
                "was unpaired. Give this command the board's --state-dir, or --sim."
            )
        return old_key, issue_key(folder, fresh=revoke)
    except OSError as error:
        remedy = "run this with sudo" if isinstance(error, PermissionError) else "check --state-dir"
        raise click.ClickException(
            f"cannot keep the key in {folder}: {error.strerror}; {remedy}"
        ) from None


def _confirm(address: WebSettings, folder: Path, key: str, revoked: str | None) -> None:
    answer = ask(address, key)
    if not answer or not answer.control:
        raise click.ClickException(
            f"the board on port {address.port} does not accept the key in {folder}. "
            "Check that the user who runs the board owns that folder, and try again."
        )
    if revoked and answer.network and not ((old := ask(address, revoked)) and not old.control):
        raise click.ClickException("the board was not seen to refuse the old key; try again")


def _show_code(address: WebSettings, key: str) -> None:
    names = network_names(address.host)
    first, *others = (f"http://{name}:{address.port}/#pair={key}" for name in names)
    click.echo(drawn(first))
    click.echo(f"Scan the code with a phone on the board's network, or open\n  {first}")
    for link in others:
        click.echo(f"or, if the board's address may change,\n  {link}")


def _warn(address: WebSettings, folder: Path, is_running: bool) -> None:
    remedy = "Set web.host to 0.0.0.0, or start the board with --host 0.0.0.0."
    if not is_running:
        warning = f"No running board was found that uses {folder}, so the code has not been tried."
        if is_loopback(address.host):
            warning += f" With these settings the page is not open to the network. {remedy}"
        click.echo(warning, err=True)
    elif is_loopback(address.host):
        click.echo(
            "The page is not open to the network, and any browser on this computer may control "
            f"it without pairing. {remedy}",
            err=True,
        )
