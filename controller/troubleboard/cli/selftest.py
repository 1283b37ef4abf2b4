from contextlib import suppress
from typing import Any

import click

from troubleboard.cli import _tool
from troubleboard.config.settings import Config
from troubleboard.service.doctor.sound_check import check_sound
from troubleboard.service.progress import sentences_to_come
from troubleboard.service.selftest import Selftest


@click.command()
@_tool.tool_options
def selftest(**options: Any) -> None:
    """Try the button, every light, any sensors and the speaker."""
    with _tool.workshop(options) as shop:
        raise SystemExit(work(shop))


def work(shop: _tool.Workshop) -> int:
    """Run the test, and return the exit status."""
    status, config = _tool.STOPPED, shop.config()
    shop.emulate(config, config.wiring)
    with shop.service_paused():
        with shop.bench(config.for_tools) as bench, suppress(KeyboardInterrupt):
            test = Selftest(bench, config.for_tools)
            test.run()
            status = 1 if test.findings else 0
        shop.say_findings(test.findings)
        if status != _tool.STOPPED:
            with suppress(KeyboardInterrupt):
                _play(shop, config)
    ending = {0: "The board is sound.", 1: "Mend the above, and test again."}.get(
        status, "Stopped."
    )
    if test.skipped and status == 0:
        ending = "What was tried is sound."
    if config.sensed_holes:
        skipped = f", and {len(test.skipped)} were skipped" if test.skipped else ""
        ending = (
            f"{len(test.passed)} of {len(config.sensed_holes)} sensors passed{skipped}. {ending}"
        )
    shop.say("\n".join([*sentences_to_come(config), ending]))
    return status


def _play(shop: _tool.Workshop, config: Config) -> None:
    """Only ears can tell whether it was heard, so this never fails the test."""
    verdicts = check_sound(config, aloud=True)
    for name, verdict in verdicts.items():
        shop.say(f"{name.title()}: {'; '.join(filter(None, verdict[1:]))}.")
    if verdicts["speaker"].status == "ok":
        sounds = "a fanfare and a sentence" if verdicts["voice"].status == "ok" else "a fanfare"
        shop.say(
            f"If you did not hear {sounds}, try the speaker's own knob, "
            "or `alsamixer` (F6 picks the card)."
        )
