from contextlib import suppress
from typing import Any

import click

from troubleboard.cli import _tool
from troubleboard.config.settings import Config
from troubleboard.rules import HOLES
from troubleboard.service.doctor.sound_check import check_sound
from troubleboard.service.selftest import Selftest


@click.command()
@_tool.tool_options
def selftest(**options: Any) -> None:
    """Try the button, every light, every sensor and the speaker, with a peg in your hand."""
    status = _tool.STOPPED
    with _tool.workshop(options) as shop:
        config = shop.config()
        shop.emulate(config, config.wiring)
        with shop.service_paused():
            with shop.bench(config, config.wiring) as bench, suppress(KeyboardInterrupt):
                test = Selftest(bench, config)
                test.run()
                status = 1 if test.findings else 0
            _tool.echo_findings(test.findings)
            if status != _tool.STOPPED:
                with suppress(KeyboardInterrupt):
                    _play(config)
    ending = {0: "The board is sound.", 1: "Mend the above, and test again."}.get(
        status, "Stopped."
    )
    click.echo(f"{len(test.passed)} of {len(HOLES)} sensors passed. {ending}")
    raise SystemExit(status)


def _play(config: Config) -> None:
    """Only ears can tell whether it was heard, so this never fails the test."""
    verdicts = check_sound(config, aloud=True)
    for name, verdict in verdicts.items():
        click.echo(f"{name.title()}: {'; '.join(filter(None, verdict[1:]))}.")
    if verdicts["speaker"].status == "ok":
        sounds = "a fanfare and a sentence" if verdicts["voice"].status == "ok" else "a fanfare"
        click.echo(
            f"If you did not hear {sounds}, try the speaker's own knob, "
            "or `alsamixer` (F6 picks the card)."
        )
