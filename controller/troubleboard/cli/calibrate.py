from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from troubleboard.boards.sensors.kinds import sensor_kind
from troubleboard.boards.strip_length import most_pixels
from troubleboard.cli import _common, _tool
from troubleboard.config import calibration as saved
from troubleboard.config.calibration import NewerFormatError, Notebook
from troubleboard.config.settings import Config
from troubleboard.config.wiring import MOST_PIXELS
from troubleboard.errors import InputError
from troubleboard.files import save
from troubleboard.layout.geometry import PIPS
from troubleboard.layout.wiring import UNUSED, Wiring
from troubleboard.service.calibration import Calibration, probe_wiring
from troubleboard.service.rehearsal import shuffled_wiring


@click.command()
@click.option("--afresh", is_flag=True, help="Forget an unfinished calibration.")
@click.option("--seed", type=int, default=0, help="With --sim: shuffle the wiring another way.")
@click.option(
    "--pixels-per-hole",
    "pixels_each",
    type=click.IntRange(1, 8),
    help="The most pixels that one hole has.  [default: 1, or 2 on a rev2 board]",
)
@_tool.tool_options
def calibrate(afresh: bool, seed: int, pixels_each: int | None, **options: Any) -> None:
    """Learn a hand-wired board's order of sensors and lights, and save it."""
    is_kept = options["state_dir"] is not None or not options["simulator"]
    with _tool.workshop(options) as shop:
        config = _unwired_config(shop)
        shop.emulate(config, shuffled_wiring(seed, config.board.is_chain, pixels_each or 1))
        pixels = MOST_PIXELS if shop.is_emulated else most_pixels(config.board)
        path, notes_path = shop.folder / saved.FILE_NAME, shop.folder / saved.NOTEBOOK_FILE_NAME

        def keep(notes: Notebook) -> None:
            with _saving(notes_path):
                save(notes_path, notes.encoded())

        try:
            with shop.bench(config, probe_wiring(pixels)) as bench:
                notes = Notebook() if afresh else Notebook.kept_in(shop.folder)
                keep(notes)  # A folder that takes no files must say so before the work is done.
                calibration = Calibration(bench, config, notes, keep, pixels_each)
                if wiring := calibration.run():
                    with _saving(path):
                        save(path, saved.encoded(wiring))
                        notes_path.unlink()
        except KeyboardInterrupt:
            click.echo("Stopped. Run it again to carry on from here." if is_kept else "Stopped.")
            raise SystemExit(_tool.STOPPED) from None
    _tool.echo_findings(calibration.findings)
    if wiring is None:
        raise click.ClickException(
            "the calibration is unfinished; mend the above, and run it again"
        )
    click.echo(_summary(wiring, config))
    if is_kept:
        click.echo(f"Saved in {path}. Check it with: trouble selftest")
    else:
        click.echo("Nothing is kept: with --sim, that takes --state-dir.")


def _unwired_config(shop: _tool.Workshop) -> Config:
    """An old calibration, even a damaged one, is no obstacle. One that would be ignored is."""
    try:
        saved.calibrated_wiring(shop.folder)
    except NewerFormatError:
        raise
    except InputError:
        pass
    unset = Wiring((), (), full_level=-1)
    config = shop.config(Config(wiring=unset))
    if config.wiring != unset:
        in_file = f", and the keys under [wiring] in {shop.config_file}" if shop.config_file else ""
        raise _common.BadInputError(
            "a wiring is configured, which overrides a calibration; "
            f"remove any --set wiring.name{in_file}"
        )
    return config


@contextmanager
def _saving(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise click.ClickException(
            f"cannot write {path}: {error.strerror}; run this with sudo, or use --state-dir"
        ) from None


def _summary(wiring: Wiring, config: Config) -> str:
    lit = len(wiring.lights) - wiring.lights.count(UNUSED)
    lines = [
        f"60 sensors, which read {'high' if wiring.full_level else 'low'} under a peg.",
        f"{lit} lights, on a strip of {len(wiring.lights)} pixels.",
    ]
    if not sensor_kind(config.board.sensor_kind).can_tell_a_loose_cable(wiring):
        lines.append("There is no wiring signature, so a loose cable will look like moving pegs.")
    elif wiring.has_signature:
        lines.append("The wiring signature is learnt.")
    if not set(PIPS) <= set(wiring.lights):
        lines.append("Without all seven die lights, each roll is counted out on the track.")
    return "\n".join(lines)
