import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from troubleboard.boards.sensors.kinds import sensor_kind
from troubleboard.boards.strip_length import most_pixels
from troubleboard.cli import _common, _tool
from troubleboard.config import calibration as saved
from troubleboard.config.calibration import NewerFormatError, Notebook
from troubleboard.config.settings import NO_SENSORS, Config
from troubleboard.config.wiring import MOST_PIXELS
from troubleboard.errors import InputError
from troubleboard.files import save
from troubleboard.layout.wiring import UNWIRED, Wiring
from troubleboard.rules import HOLES
from troubleboard.service import progress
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
    """Learn a hand-wired board's order of lights and any sensors, and save it."""
    with _tool.workshop(options) as shop:
        raise SystemExit(work(shop, afresh, seed, pixels_each))


def work(
    shop: _tool.Workshop, afresh: bool = False, seed: int = 0, pixels_each: int | None = None
) -> int:
    """Run the calibration, and return the exit status."""
    config, is_kept = _known_config(shop), shop.keeps_files
    shop.emulate(config, _wiring_to_emulate(config, seed, pixels_each or 1))
    pixels = MOST_PIXELS if shop.is_emulated else most_pixels(config.board)
    path, notes_path = shop.folder / saved.FILE_NAME, shop.folder / saved.NOTEBOOK_FILE_NAME

    def keep(notes: Notebook) -> None:
        with _saving(notes_path):
            save(notes_path, notes.encoded())

    try:
        with shop.bench(replace(config, wiring=probe_wiring(pixels))) as bench:
            notes = Notebook() if afresh else Notebook.kept_in(shop.folder)
            keep(notes)  # A folder that takes no files must say so before the work is done.
            calibration = Calibration(bench, config, notes, keep, pixels_each)
            if wiring := calibration.run():
                with _saving(path):
                    save(path, saved.encoded(wiring))
                    notes_path.unlink()
    except KeyboardInterrupt:
        shop.say("Stopped. Run it again to carry on from here." if is_kept else "Stopped.")
        return _tool.STOPPED
    shop.say_findings(calibration.findings)
    if wiring is None:
        raise click.ClickException(
            "the calibration is unfinished; mend the above, and run it again"
        )
    shop.say(_summary(replace(config, wiring=wiring)))
    if is_kept:
        shop.say(f"Saved in {path}. Check it with the selftest.")
    else:
        shop.say("Nothing is kept: with --sim, that takes --state-dir.")
    return 0


def _known_config(shop: _tool.Workshop) -> Config:
    """The configuration over what is saved. Only a calibration that would be ignored is refused."""
    try:
        known = saved.calibrated_wiring(shop.folder, otherwise=UNWIRED)
    except NewerFormatError:
        raise
    except InputError:
        known = UNWIRED
    config = shop.config(Config(wiring=known))
    stated = config.wiring.stated
    learns_sensors = config.board.sensor_kind != NO_SENSORS and "sensors" not in stated
    if ("full_level" if learns_sensors else "lights") in stated:
        in_file = f", and the keys under [wiring] in {shop.config_file}" if shop.config_file else ""
        raise _common.BadInputError(
            "a wiring is configured, which overrides a calibration; "
            f"remove any --set wiring.name{in_file}; "
            "if the installer was given a board's name, run it again with --board own"
        )
    return config


def _wiring_to_emulate(config: Config, seed: int, pixels_each: int) -> Wiring:
    """A shuffled one, with whatever the configuration states, and no more than its chips hold."""
    board, known = config.board, config.wiring
    wiring = shuffled_wiring(seed, board.is_chain, pixels_each)
    inputs = {NO_SENSORS: 0, "mcp23017": 14 * board.mcp_chips}.get(board.sensor_kind)
    wiring = dataclasses.replace(wiring, sensors=wiring.sensors[:inputs])
    if "sensors" in known.stated:
        wiring = dataclasses.replace(wiring, sensors=known.sensors, full_level=known.full_level)
    return wiring


@contextmanager
def _saving(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise click.ClickException(
            f"cannot write {path}: {error.strerror}; run this with sudo, or use --state-dir"
        ) from None


def _summary(config: Config) -> str:
    wiring, lines = config.wiring, []
    if sensors := len(config.sensed_holes):
        level = "high" if wiring.full_level else "low"
        lines.append(f"{sensors} of {len(HOLES)} sensors, which read {level} under a peg.")
    lines.append(f"{progress.lights_so_far(wiring)}.")
    if config.has_sensors:
        if not sensor_kind(config.board.sensor_kind).can_tell_a_loose_cable(wiring):
            lines.append(
                "There is no wiring signature, so a loose cable will look like moving pegs."
            )
        elif wiring.has_signature:
            lines.append("The wiring signature is learnt.")
    return "\n".join([*lines, *progress.sentences_to_come(config)])
