"""Whether scans keep their pace, and memory its bound, with 50 watchers of which one never reads.

python benchmarks/watchers.py [--seconds 60] [--games 500]

The board is the emulated one, in a process of its own, playing the tour of its demos. The status is
1 if a target is missed. Memory is read from /proc, so this needs Linux.
"""

import asyncio
import json
import multiprocessing
import sys
import tempfile
import time
from array import array
from contextlib import closing
from importlib import resources
from itertools import pairwise
from pathlib import Path

import aiohttp
import click

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.browser_games import random_game, store_games
from support.browser_table import deaf_watcher
from troubleboard.cli._serve import served, started_loop
from troubleboard.config.settings import Config
from troubleboard.daemon.loop import monotonic_ms
from troubleboard.host.host import Host
from troubleboard.sim.script.parsing import parse_script
from troubleboard.sim.simulator.live import Simulator
from troubleboard.web.addresses import listen

WATCHERS = 50
FEWEST_SCANS_A_SECOND = 95
MOST_GROWTH_MIB = 5


def run_board(folder, pipe):
    """Sends its port; and, when it is stopped, the time of each scan."""
    scans = array("d")
    demos = sorted((resources.files("troubleboard.sim.simulator") / "demos").iterdir(), key=str)
    with closing(Simulator(Host(Config(), real_time=True), folder, 0, monotonic_ms())) as simulator:

        def step(now):
            scans.append(time.monotonic())
            return simulator.step(now)

        simulator.put_on(parse_script(b"\n".join(demo.read_bytes() for demo in demos)), loop=True)
        loop, listener = started_loop(step, simulator.mailbox), listen("127.0.0.1", 0)
        with served(simulator.page, simulator.backstage, listener, folder, Config(), simulator):
            pipe.send(listener.getsockname()[1])
            loop.run()
    pipe.send(scans)


def resident_mib(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


async def watch(session, frames):
    """As the page does: read every frame, and fetch the moves when they change."""
    events = None
    async with session.ws_connect("/api/watch") as watcher:
        async for frame in watcher:
            frames.append(len(frame.data))
            if events != (events := json.loads(frame.data)["events"]):
                await fetch(session, "/api/moves")


async def count_games(session):
    while (tally := await fetch(session, "/api/statistics"))["counted"] < tally["games"]:
        pass


async def fetch(session, path):
    async with session.get(path, raise_for_status=True) as response:
        return await response.json()


async def measure(port, pid, seconds):
    phases, frames = [], []

    async def phase(name, work):
        start, seen = time.monotonic(), len(frames)
        await work
        phases.append((name, start, time.monotonic(), len(frames) - seen, resident_mib(pid)))

    connector = aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}", connector=connector) as session:
        await fetch(session, "/api/state")
        await phase("nobody watching", asyncio.sleep(seconds / 2))
        with deaf_watcher(port):
            watchers = [asyncio.create_task(watch(session, frames)) for _ in range(WATCHERS - 1)]
            for half in ("first", "second"):
                await phase(f"{WATCHERS} watchers, {half} half", asyncio.sleep(seconds / 2))
            await phase("and counting the history", count_games(session))
        for watcher in watchers:
            if not watcher.cancel():
                raise click.ClickException(f"a watcher was lost: {watcher.exception()!r}")
        await asyncio.wait(watchers)
    return phases


@click.command(help=__doc__)
@click.option("--seconds", default=60, help="How long the watchers watch.")
@click.option("--games", default=500, help="How many past games the store holds.")
def main(seconds, games):
    processes = multiprocessing.get_context("spawn")
    pipe, boards_end = processes.Pipe()
    with tempfile.TemporaryDirectory() as folder:
        game = random_game(0, ("red", "green", "blue", "yellow"))
        store_games(Path(folder), [game] * games)
        board = processes.Process(target=run_board, args=(Path(folder), boards_end))
        board.start()
        try:
            phases = asyncio.run(measure(pipe.recv(), board.pid, seconds))
        finally:
            board.terminate()
        scans = pipe.recv()
        board.join()
    print(f"{games} stored games of {len(game)} events")
    print(f"{'':26}  seconds  scans/s  gap p99  gap max  frames/s each  MiB")
    rates = []
    for name, start, end, frames, mib in phases:
        times = [scan for scan in scans if start <= scan <= end]
        gaps = sorted(1000 * (later - scan) for scan, later in pairwise(times))
        rates.append(len(times) / (end - start))
        usual = gaps[len(gaps) * 99 // 100]
        print(
            f"{name:26}  {end - start:7.1f}  {rates[-1]:7.1f}  {usual:4.1f} ms"
            f"  {gaps[-1]:4.0f} ms  {frames / (WATCHERS - 1) / (end - start):13.1f}  {mib:.1f}"
        )
    growth = phases[2][-1] - phases[0][-1]
    sys.exit(min(rates[:3]) < FEWEST_SCANS_A_SECOND or growth > MOST_GROWTH_MIB)


if __name__ == "__main__":
    main()
