"""Films a capture and a win in the simulator's page, for the README: python docs/animation.py

It needs Chromium and ffmpeg. The game is on the virtual clock, so the film keeps the board's time.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from support.browser import BoardPage, chromium  # noqa: E402
from support.browser_table import VirtualTable  # noqa: E402

FRAME_MS, WIDTH = 100, 400
# Each line, and the milliseconds for which it is filmed.
SCRIPT = [
    ("pace 0ms\nposition red=F4,T23 blue=T26,T3 turn=red\nwait 3s", 500),
    ("pop 3", 1600),
    ("lift T26", 300),
    ("place BH1", 300),
    ("lift T23", 300),
    ("place T26", 2600),
    ("pop 1", 900),
    ("lift T3", 200),
    ("place T4", 2000),
    ("pop 4", 1200),
    ("lift T26", 400),
    ("place RF3", 11_500),
]


def frames(folder: Path) -> Iterator[bytes]:
    with (
        chromium() as browser,
        VirtualTable(folder, simulator=True) as table,
        BoardPage(browser, table.url) as board,
    ):
        for line, ms in SCRIPT:
            table.act(line)
            for _ in range(ms // FRAME_MS):
                table.act(f"wait {FRAME_MS}ms")
                board.page.wait_for_timeout(150)  # for the state to reach the page
                yield board.page.locator("#board").screenshot()


if __name__ == "__main__":
    command = ["ffmpeg", "-y", "-v", "error", "-framerate", str(1000 // FRAME_MS), "-i", "-"]
    command += ["-vf", f"scale={WIDTH}:-1:flags=lanczos", "-c:v", "libwebp_anim", "-loop", "0"]
    command += ["-quality", "60", str(DOCS / "images/show.webp")]
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(command, input=b"".join(frames(Path(scratch))), check=True)
