import logging
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

import click

from troubleboard.boards import machine
from troubleboard.boards.board import Board, BoardError
from troubleboard.boards.opening import open_board
from troubleboard.build import failed_upgrade
from troubleboard.cli import _board, _common, _serve
from troubleboard.cli._page_tools import page_tools
from troubleboard.config.settings import Config
from troubleboard.daemon.loop import monotonic_ms
from troubleboard.host.crashes import crashes_reported
from troubleboard.host.runner import Runner
from troubleboard.host.systemd import Notifier
from troubleboard.rules import HouseRules
from troubleboard.store.errors import StoreError
from troubleboard.store.store import Store
from troubleboard.web.addresses import ListenError, listen

_log = logging.getLogger(__name__)


@click.command()
@_board.board_options
@_common.web_options
@_common.rules_option
@_common.computer_option
def run(
    kind: str | None,
    device: str | None,
    config_file: Path | None,
    host: str | None,
    port: int | None,
    state_dir: Path | None,
    rules: HouseRules | None,
    computers: tuple[str, ...],
    settings: tuple[str, ...],
) -> None:
    """Drive a real board."""
    _common.log_to_stderr()
    with _common.explained(BoardError, StoreError), ExitStack() as stack:
        folder = _board.state_folder(state_dir)
        settings = tuple(_board.board_settings(kind, device, settings))
        config_file = config_file or _common.default_config_file()

        @cache  # After a recess, only a new calibration is reason to read the file again.
        def configured(base: Config) -> tuple[Config, dict[str, str]]:
            return _common.layered(
                settings, rules, config_file, computers=computers, base=base, host=host, port=port
            )

        config, typed = configured(_board.calibrated(folder))
        if config.board.kind == "gpio":
            machine.require_pi()
        runner = Runner(
            lambda: _opened(folder, configured(_board.calibrated(folder))[0]), monotonic_ms, typed
        )
        # The lights go off first, since the page may take a while to stop.
        stopped_later = stack.enter_context(ExitStack())
        stack.callback(runner.close)
        notifier = Notifier()
        stack.callback(notifier.stopping)
        stopped_later.enter_context(crashes_reported(lambda: runner.daemon, folder))
        loop = _serve.started_loop(notifier.watching(runner.step), runner.mailbox)
        stopped_later.enter_context(_serve.logging_in_the_background())
        port_socket = None
        try:
            port_socket = stopped_later.enter_context(listen(config.web.host, config.web.port))
        except ListenError as error:
            _log.warning("Playing without the page: %s", error)
        else:
            click.echo(f"The page is at {_serve.page_address(port_socket)}")
        if failed := failed_upgrade(folder):
            _log.warning("Version %s did not start, so the upgrade to it was undone.", failed)
        tools = page_tools(config_file=config_file, state_dir=folder, settings=settings)
        stopped_later.enter_context(
            _serve.served(runner.page, runner.backstage, port_socket, folder, config, tools=tools)
        )
        loop.run()


def _opened(folder: Path, config: Config) -> tuple[Board, Store, Config]:
    with ExitStack() as undo:
        store = undo.enter_context(closing(Store(folder)))
        board = open_board(config.for_play.board, config.for_play.wiring)
        undo.pop_all()
    return board, store, config
