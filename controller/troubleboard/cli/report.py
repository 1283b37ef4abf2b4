from contextlib import closing
from http.client import HTTPConnection, HTTPException, InvalidURL
from pathlib import Path
from typing import Any

import click

from troubleboard.cli import _common
from troubleboard.cli._finding import find_board, finding_options
from troubleboard.errors import quoted
from troubleboard.web.addresses import reached_at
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
    script = _fetch(reached_at(web.host), web.port, _key_in(search.folder) if is_private else None)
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


def _fetch(host: str, port: int, key: str | None) -> bytes:
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    try:
        with closing(HTTPConnection(host, port, timeout=15)) as connection:
            connection.request("GET", "/api/report", headers=headers)
            response = connection.getresponse()
            script = response.read()
    except (InvalidURL, UnicodeError):
        raise _common.BadInputError(
            f"web.host cannot be {quoted(host)}; use 127.0.0.1, or 0.0.0.0 for the network"
        ) from None
    except (OSError, HTTPException) as error:
        raise click.ClickException(
            f"no board answers on port {port} ({error}). "
            "Run this where `trouble run` or `trouble sim` is running, with its --state-dir if it "
            "has one. A board that has crashed leaves a report in that folder."
        ) from None
    if response.status != 200 or not script.startswith(b"#"):
        raise click.ClickException(
            f"port {port} gave no report (status {response.status}). Check --port, and try again."
        )
    return script
