from http.client import HTTPException, InvalidURL
from pathlib import Path
from typing import Any

import click

from troubleboard.cli import _common
from troubleboard.cli._finding import find_board, finding_options
from troubleboard.config.settings import WebSettings
from troubleboard.errors import quoted
from troubleboard.web.addresses import response_from
from troubleboard.web.pairing import issue_key


@click.command()
@finding_options
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file, and not to standard output.",
)
def report(output: Path | None, **where: Any) -> None:
    """Fetch what the running board has just seen, as a script for `trouble replay`."""
    search = find_board(**where)
    if where["state_dir"] or where["simulator"]:
        search.refuse_another_board()
    web = search.running if search.running and not where["port"] else search.configured
    is_private = search.running and search.running.private and search.running.port == web.port
    script = _fetch(web, _key_in(search.folder) if is_private else None)
    if output is None:
        click.echo(script, nl=False)
        return
    try:
        output.write_bytes(script)
    except OSError as error:
        raise click.ClickException(f"cannot write {output}: {error.strerror}") from None


def _key_in(folder: Path) -> str:
    try:
        return issue_key(folder)
    except OSError:
        raise click.ClickException("only the paired may watch this board; use sudo") from None


def _fetch(web: WebSettings, key: str | None) -> bytes:
    try:
        with response_from(web, "/api/report", key) as response:
            script = response.read()
    except (InvalidURL, UnicodeError):
        raise _common.BadInputError(
            f"web.host cannot be {quoted(web.host)}; use 127.0.0.1, or 0.0.0.0 for the network"
        ) from None
    except (OSError, HTTPException) as error:
        raise click.ClickException(
            f"no board answers on port {web.port} ({error}). "
            "Run this where `trouble run` or `trouble sim` is running, with its --state-dir if it "
            "has one. A board that has crashed leaves a report in that folder."
        ) from None
    if response.status != 200 or not script.startswith(b"#"):
        raise click.ClickException(
            f"port {web.port} gave no report (status {response.status}). "
            "Check --port, and try again."
        )
    return script
