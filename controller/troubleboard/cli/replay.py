import json
import logging
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import BinaryIO

import click

from troubleboard.cli._common import (
    BadInputError,
    computer_option,
    configured,
    explained,
    log_to_stderr,
    rules_option,
    set_option,
)
from troubleboard.config.settings import Config
from troubleboard.rules import HouseRules
from troubleboard.sim.script.parsing import read_script
from troubleboard.sim.script.replay import Replay
from troubleboard.sound.output import Output
from troubleboard.themes.sounds import SoundError


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("-v", "--verbose", is_flag=True, help="Tell each roll, move and fault on stderr.")
@click.option(
    "--audio",
    metavar="FILE.wav",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Also write what the speaker would play.",
)
@rules_option
@computer_option
@set_option
def replay(
    file: BinaryIO,
    verbose: bool,
    audio: Path | None,
    rules: HouseRules | None,
    computers: tuple[str, ...],
    settings: tuple[str, ...],
) -> None:
    """Play a script on the emulated board, on a virtual clock.

    FILE may be - for standard input. The exit status is 1 for a failed `expect`, and 2 for a bad
    line.
    """
    log_to_stderr(logging.INFO if verbose else logging.WARNING)
    if not verbose:
        logging.getLogger("troubleboard.host.log").setLevel(logging.ERROR)
    with explained(AssertionError, SoundError), ExitStack() as stack:
        config = configured(settings, rules, computers=computers)
        output = _wav_file(audio, config, lambda: table.stage.now, stack) if audio else None
        table: Replay = Replay(config, output=lambda: output)
        table.stage.on_show = lambda state: click.echo(json.dumps(state))
        is_report = has_matched = False
        for line in read_script(file):
            table.perform([line])
            is_report |= line.verb == "recording"
            has_matched |= is_report and line.verb == "expect"
    if has_matched:
        click.echo("The replay matched the report.", err=True)


def _wav_file(path: Path, config: Config, clock: Callable[[], int], stack: ExitStack) -> Output:
    from troubleboard.sound.voices import Voices, cache_folder
    from troubleboard.sound.wav_file import WavFile

    # With the two names the wrong way round, the script would be overwritten.
    if path.suffix.lower() != ".wav":
        raise BadInputError(f"--audio writes a WAV file; give {path.name} the ending .wav")
    try:
        file = stack.enter_context(path.open("wb", buffering=0))
    except OSError as error:
        raise BadInputError(f"cannot write {path}: {error.strerror}; name another file") from None
    voices = Voices(config.speaker, cache_folder())
    return stack.enter_context(closing(WavFile(file, voices, clock)))
