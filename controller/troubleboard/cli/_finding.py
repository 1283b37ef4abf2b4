"""How `pair` and `report` find the board that is running."""

from pathlib import Path
from typing import NamedTuple

import click

from troubleboard.cli import _common
from troubleboard.config.settings import WebSettings
from troubleboard.web.addresses import address_found_in, ask, is_loopback
from troubleboard.web.pairing import board_id

_sim_option = click.option("--sim", "simulator", is_flag=True, help="The board is the simulator.")


class Search(NamedTuple):
    """`running` is the address of the board that uses `folder`, if one answers."""

    folder: Path
    configured: WebSettings
    running: WebSettings | None

    def refuse_another_board(self) -> None:
        """With none found in the folder, one at the configured address is not the one meant."""
        if not self.running and ask(self.configured):
            raise click.ClickException(
                f"the board on port {self.configured.port} does not use {self.folder}, so nothing "
                "was done. Give this command that board's --state-dir, or the --port of the one "
                "that you mean."
            )


def finding_options(command: _common.Command) -> _common.Command:
    """Those that `find_board` takes."""
    return _common.config_option(
        _common.state_dir_option(_common.web_options(_sim_option(command)))
    )


def find_board(
    config_file: Path | None,
    state_dir: Path | None,
    host: str | None,
    port: int | None,
    simulator: bool,
) -> Search:
    with _common.explained():
        config_file = config_file or (None if simulator else _common.default_config_file())
        configured = _common.configured((), None, config_file, host=host, port=port).web
    folder = (state_dir or _common.default_state_dir(simulator)).absolute()
    running = running_in(folder, configured)
    if not running and not state_dir and not simulator:
        simulators = _common.default_state_dir(simulator=True)
        if running := running_in(simulators, configured):
            folder = simulators
    return Search(folder, configured, running)


def running_in(folder: Path, configured: WebSettings | None = None) -> WebSettings | None:
    for address in filter(None, (address_found_in(folder), configured)):
        if (answer := ask(address)) and answer.board == board_id(folder):
            if answer.network == is_loopback(address.host):  # It was started with another --host.
                return WebSettings("0.0.0.0" if answer.network else "127.0.0.1", address.port)
            return address
    return None
