"""The gaps between scans while a maker's additions misbehave. It needs Mosquitto."""

import multiprocessing
import signal
import socket
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from itertools import pairwise
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.broker import Broker
from troubleboard.cli._serve import served, started_loop
from troubleboard.config.settings import Computers, Config, MqttSettings
from troubleboard.daemon.loop import monotonic_ms
from troubleboard.host.host import Host
from troubleboard.sim.script.parsing import parse_script
from troubleboard.sim.simulator.live import Simulator
from troubleboard.web.addresses import listen

GAME = b"""
set computer_pause=0
position red=T5,H,H,H blue=T8,H,H,H turn=red
pop 3\nlift T8\nplace BH4\nlift T5\nplace T8\ndie 6\nwait 4s
"""
WATCHERS = 50


def hang(position, die, rules):
    while True:
        pass


def run_board(config, pipe, script=GAME, is_repeated=True):
    scans = []
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        board = stack.enter_context(
            closing(Simulator(Host(config, real_time=True), Path(folder), 0, monotonic_ms()))
        )

        def step(now):
            scans.append(time.monotonic())
            return board.step(now)

        board.put_on(parse_script(script), is_repeated)
        loop, listener = started_loop(step, board.mailbox), listen("127.0.0.1", 0)
        stack.enter_context(
            served(board.page, board.backstage, listener, Path(folder), config, board)
        )
        pipe.send(listener.getsockname()[1])
        loop.run()
    pipe.send(scans)


def measure(name, config, seconds, disturb=lambda port: None):
    processes = multiprocessing.get_context("spawn")
    pipe, boards_end = processes.Pipe()
    board = processes.Process(target=run_board, args=(config, boards_end))
    board.start()
    port = pipe.recv()
    time.sleep(3)
    start = time.monotonic()
    disturb(port)
    time.sleep(seconds)
    board.terminate()
    print_pace(name, [scan for scan in pipe.recv() if scan >= start])
    board.join()


def print_pace(name, times):
    gaps = sorted(1000 * (later - scan) for scan, later in pairwise(times))
    rate, usual = len(gaps) / (times[-1] - times[0]), gaps[len(gaps) * 99 // 100]
    print(f"{name:28}{rate:7.1f} scans/s, gap p99 {usual:4.1f} ms, longest {gaps[-1]:3.0f} ms")
    return rate


@click.command(help=__doc__)
@click.option("--seconds", default=40, help="How long each case runs.")
def main(seconds):
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:

        def watch(port):
            for _ in range(WATCHERS):
                line = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
                line.sendall(b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
                assert line.recv(12) == b"HTTP/1.1 200"

        broker = stack.enter_context(Broker(Path(folder)))
        told = Config(mqtt=MqttSettings(broker.address))
        measure("nothing added", Config(), seconds)
        measure(f"{WATCHERS} unread event streams", Config(), seconds, watch)
        measure("a working broker", told, seconds)
        measure(
            "a frozen broker", told, seconds, lambda _: broker.process.send_signal(signal.SIGSTOP)
        )
        measure("no broker", told, seconds, lambda _: broker.kill())
        measure("a player that hangs", Config(computers=Computers(blue="additions:hang")), seconds)


if __name__ == "__main__":
    main()
