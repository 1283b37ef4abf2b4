import json
from http.client import HTTPException
from pathlib import Path

import click

from troubleboard.cli import _common
from troubleboard.cli._finding import running_in
from troubleboard.config.settings import WebSettings
from troubleboard.store import backups
from troubleboard.store.errors import StoreError, disk_failure_explained
from troubleboard.store.folder import locked, transfer_file
from troubleboard.web.addresses import response_from
from troubleboard.web.pairing import issue_key


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--sim", "simulator", is_flag=True, help="Restore to the simulator.")
@_common.state_dir_option
def restore(file: Path, simulator: bool, state_dir: Path | None) -> None:
    """Replace the games, settings and calibration with a backup's, and keep the old ones."""
    folder = (state_dir or _common.default_state_dir(simulator)).absolute()
    with _common.explained(StoreError), disk_failure_explained(f"cannot restore to {folder}"):
        backups.check_beginning(file)
        before = backups.replaced_in(folder)
        running = running_in(folder)
        done = _through_the_page(file, running, folder) if running else _directly(file, folder)
        click.echo(f"{_common.counted(done.games, 'game')} restored to {folder}.")
        if done.calibration_left_out:
            click.echo("The calibration has more lights than the board can drive, and is left out.")
        if (kept := backups.replaced_in(folder)) != before:
            click.echo(f"What was there is kept as {backups.replaced_path(folder, kept[0].number)}")


def _directly(file: Path, folder: Path) -> backups.Restored:
    with locked(folder), transfer_file(folder) as copy:
        backups.copy_in(file, copy)
        backups.check_backup(copy)
        return backups.restore(folder, copy)


def _through_the_page(file: Path, address: WebSettings, folder: Path) -> backups.Restored:
    headers = {"Content-Type": backups.CONTENT_TYPE, "Content-Length": str(file.stat().st_size)}
    key = issue_key(folder)
    try:
        with (
            file.open("rb") as body,
            response_from(address, "/api/restore", key, body, headers, patience=None) as response,
        ):
            answer = response.read().decode().strip()
    except (ConnectionError, HTTPException):
        raise click.ClickException("the board stopped answering; see its log") from None
    if response.status != 200:
        raise (_common.BadInputError if response.status == 400 else click.ClickException)(answer)
    return backups.Restored(**json.loads(answer))
