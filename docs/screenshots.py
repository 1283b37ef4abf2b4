"""Takes the manual's pictures of the page: python docs/screenshots.py

With a folder, it puts there one sheet for each size of screen and each language instead, with every
view on it. Look at those after changing the page. It needs Chromium and ffmpeg.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from support.browser import LAPTOP, SCREENS, BoardPage, chromium  # noqa: E402
from support.browser_games import random_game, store_games  # noqa: E402
from support.browser_table import VirtualTable  # noqa: E402

NAMES = {"red": "Ana", "green": "Tom"}
MIDDLE = (
    "set names.red=Ana names.green=Tom computers.yellow=normal computer_pause=1h\n"
    "position red=F4,T2,T15,H green=F4,T9,H,H blue=T19,T26,H,H yellow=F4,T8,T22,H turn=green\n"
    "pop 2\nlift T9\nplace T11\nwait 1s\n"
    "position red=F4,T2,T15,H green=F4,T11,H,H blue=T19,T26,H,H yellow=F4,T8,T22,H turn=red\n"
)
LAST_LAP = "position red=F4,F3,F2,T21 green=F4,T9,H,H blue=T24,T3,H,H yellow=T8,H,H,H turn=red\n"
# Each picture's address, and the script that leads to it from the one before.
SHOTS = {
    "first": ("#game", ""),
    "new-game": ("#game/new", ""),
    "move": ("#game", f"{MIDDLE}pop 4\nwait 1s"),
    "hand": ("#game", "set hints=coach\nlift T19\nlift T15\nwait 1s"),
    "players": ("#game/players", "set hints=legal"),
    "fix": ("#game", f"{MIDDLE}lift T2\nplace T5\nwait 2s\npop\nwait 2s"),
    "chooser": ("#game", f"{MIDDLE}hold 3.2s\nwait 1s"),
    "win": (
        "#game",
        f"{LAST_LAP}pop 6\nlift T21\nplace T27\nwait 1s\npop 1\nlift T27\nplace RF1\nwait 12s",
    ),
    "history": ("#history", ""),
    "replay": ("#history/1/review", ""),
    "rules": ("#rules", "abandon\nrules quick safe_start=yes"),
    "settings": ("#settings", ""),
    "service": ("#service", ""),
}
GUESTS_SHOTS = {
    "guest-pop": f"{MIDDLE.replace('turn=red', 'turn=blue')}wait 10s",
    "guest-choice": "pop 3\nwait 1s",
    "guest-fix": "lift T2\nplace T5\nwait 3s",
    "guest-win": SHOTS["win"][1],
}


def shots(size: dict[str, int], locale: str) -> dict[str, bytes]:
    taken = {}
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        store_games(Path(scratch), [random_game(seed, ("red", "green"), NAMES) for seed in (1, 2)])
        with (
            VirtualTable(Path(scratch), simulator=True) as table,
            BoardPage(browser, table.url, size, locale=locale) as board,
        ):
            table.act("abandon")
            for name, (address, script) in SHOTS.items():
                table.act(script)
                board.page.goto(table.url + address)
                board.page.wait_for_timeout(2500 if name == "replay" else 500)
                taken[name] = board.page.screenshot()
            return taken | guests_shots(table, board.page)


def guests_shots(table: VirtualTable, page: Page) -> dict[str, bytes]:
    table.act(f"rules\nlight blue\n{MIDDLE}")
    page.goto(f"{table.url}#game/new")
    page.fill("#guest-name", "Vovó")
    page.click("#invite")
    page.wait_for_timeout(500)
    taken, link = {"invitation": page.screenshot()}, page.input_value("#invitation-link")
    page.click("#invitation-close")
    taken["guests"] = page.screenshot()
    page.goto(link)
    for name, script in GUESTS_SHOTS.items():
        table.act(script)
        page.wait_for_timeout(1000)
        taken[name] = page.screenshot()
    return taken


def write_sheet(pictures: list[bytes], across: int, file: Path) -> None:
    down = -(-len(pictures) // across)
    tiles = f"tile={across}x{down}:padding=16:color=0x2a3356"
    command = ["ffmpeg", "-y", "-v", "error", "-i", "-", "-vf", tiles, "-frames:v", "1", str(file)]
    subprocess.run(command, input=b"".join(pictures), check=True)


if __name__ == "__main__" and sys.argv[1:]:
    for size in SCREENS:
        for locale in ("en-GB", "pt-BR"):
            file = Path(sys.argv[1]) / f"{size['width']}x{size['height']}-{locale}.png"
            write_sheet([*shots(size, locale).values()], 5 if size["width"] < 900 else 3, file)
elif __name__ == "__main__":
    phone = shots(SCREENS[1], "en-GB")
    chosen = [phone[name] for name in ("new-game", "move", "win")]
    write_sheet(chosen, 3, DOCS / "images/phone.png")
    chosen = [phone[name] for name in ("invitation", "guest-pop", "guest-choice")]
    write_sheet(chosen, 3, DOCS / "images/guest.png")
    (DOCS / "images/simulator.png").write_bytes(shots(LAPTOP, "en-GB")["move"])
