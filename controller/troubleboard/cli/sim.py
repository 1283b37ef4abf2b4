import tempfile
import threading
from contextlib import ExitStack
from importlib import resources
from ipaddress import ip_address
from pathlib import Path

import click

from troubleboard.boards.board import BoardError
from troubleboard.cli import _common, _serve
from troubleboard.cli._page_tools import page_tools
from troubleboard.daemon.loop import monotonic_ms
from troubleboard.host.crashes import crashes_reported
from troubleboard.host.host import Host
from troubleboard.rules import HouseRules
from troubleboard.sim.script.parsing import Line, parse_script, whole_script
from troubleboard.sim.simulator.live import Simulator
from troubleboard.store.errors import StoreError
from troubleboard.web.addresses import ListenError, listen


@click.command()
@_common.web_options
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@_common.state_dir_option
@click.option("--seed", type=int, help="Make the dice repeatable.")
@click.option("--script", metavar="FILE", help="Play a script on screen, or a demo: try `tour`.")
@click.option("--loop", is_flag=True, help="Play the script over and over.")
@_common.rules_option
@_common.computer_option
@click.option("--no-auto-move", is_flag=True, help="Leave the computer's pegs for you to move.")
@_common.config_option
@_common.set_option
def sim(
    host: str | None,
    port: int | None,
    no_browser: bool,
    state_dir: Path | None,
    seed: int | None,
    script: str | None,
    loop: bool,
    rules: HouseRules | None,
    computers: tuple[str, ...],
    no_auto_move: bool,
    config_file: Path | None,
    settings: tuple[str, ...],
) -> None:
    """Play on an emulated board, in the browser."""
    if loop and script is None:
        raise click.UsageError("--loop needs --script FILE")
    _common.log_to_stderr()
    with _common.explained(BoardError, ListenError, StoreError), ExitStack() as stack:
        config, typed = _common.layered(
            settings, rules, config_file, computers=computers, host=host, port=port
        )
        lines = None if script is None else _read(script)
        folder = lasting_folder = state_dir or _common.default_state_dir(simulator=True)
        if lines is not None and state_dir is None:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        port_socket = stack.enter_context(listen(config.web.host, config.web.port))
        simulator = Simulator(Host(config, typed, real_time=True), folder, seed, monotonic_ms())
        stack.callback(simulator.close)
        stack.enter_context(crashes_reported(lambda: simulator.daemon, lasting_folder))
        simulator.moves_for_computers = not no_auto_move
        if lines:
            simulator.put_on(lines, loop)
        running = _serve.started_loop(simulator.step, simulator.mailbox)
        address = _serve.page_address(port_socket)
        click.echo(f"The board is at {address} (Ctrl-C stops it)")
        if not ip_address(port_socket.getsockname()[0]).is_loopback:
            click.echo(f"To control it, pair a browser: {_common.pair_command(folder)}")
        stack.enter_context(_serve.logging_in_the_background())
        tools = page_tools(simulator=True, config_file=config_file, settings=settings)
        page, backstage = simulator.page, simulator.backstage
        stack.enter_context(
            _serve.served(page, backstage, port_socket, folder, config, simulator, tools)
        )
        if not no_browser:
            import webbrowser

            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        running.run()


def _read(script: str) -> list[Line]:
    folder = resources.files("troubleboard.sim.simulator") / "demos"
    demos = {demo.name[2:].removesuffix(".txt"): demo for demo in sorted(folder.iterdir(), key=str)}
    try:
        return whole_script(Path(script))
    except OSError as error:
        if script == "tour":
            return [line for name in demos for line in parse_script(demos[name].read_bytes())]
        if script in demos:
            return parse_script(demos[script].read_bytes())
        raise _common.BadInputError(
            f"cannot read {script}: {error.strerror}. "
            f"Name a file, or a demo: {', '.join(demos)} or tour",
        ) from None
