"""show_progress.py CARD FAILURE_FILE: lights the board while troubleboard is being installed.

It unpacks the card's wheels, which takes seconds where pip takes minutes. So the lights get the
game's own drivers, with their checks of the current and of the core clock.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile


def main(card: Path, failure: Path) -> None:
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    wheels = [*card.glob("wheels/[!.]*.whl"), *card.glob(f"wheels/{python}/[!.]*.whl")]
    with TemporaryDirectory(dir="/var/tmp") as unpacked:
        for wheel in wheels:
            with ZipFile(wheel) as archive:
                names = [name for name in archive.namelist() if not name.endswith(".mp3")]
                archive.extractall(unpacked, names)
        sys.path.insert(0, unpacked)
        os.chdir(unpacked)  # lgpio makes a file wherever it runs.
        from troubleboard.card.progress import show_progress

        show_progress(card, failure, len(wheels))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
