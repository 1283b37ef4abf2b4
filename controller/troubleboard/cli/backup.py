from pathlib import Path

import click

from troubleboard.cli import _common
from troubleboard.store.backups import write_backup
from troubleboard.store.errors import StoreError, disk_failure_explained
from troubleboard.store.schema import FILE_NAME, is_ours


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@click.option("--sim", "simulator", is_flag=True, help="Back up the simulator's games.")
@_common.state_dir_option
def backup(file: Path, simulator: bool, state_dir: Path | None) -> None:
    """Save the games, the settings chosen at the table and the calibration in FILE."""
    folder = state_dir or _common.default_state_dir(simulator)
    with _common.explained(StoreError), disk_failure_explained(f"cannot back {folder} up"):
        if not (folder / FILE_NAME).exists():
            hint = "" if simulator or state_dir else " For the simulator's, add --sim."
            raise _common.BadInputError(f"{folder} has no games.{hint}")
        _refuse_to_overwrite(file)
        games = write_backup(folder, file)
    click.echo(f"{_common.counted(games, 'game')} backed up in {file}.")


def _refuse_to_overwrite(file: Path) -> None:
    """Only an earlier backup, or an empty file, may be replaced."""
    if file.name.startswith(FILE_NAME):
        raise _common.BadInputError(f"{file} is named as a board's own store; choose another name")
    if file.exists():
        with file.open("rb") as there:
            is_spare = file.is_file() and (not (header := there.read(100)) or is_ours(header))
        if not is_spare:
            raise _common.BadInputError(f"{file} exists, and is no backup; choose another name")
