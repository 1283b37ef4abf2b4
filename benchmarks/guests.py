"""How soon a guest's pop is lit, and the gaps between scans while their port is flooded.

It needs wrk. The status is 1 if a target is missed.
"""

import json
import multiprocessing
import random
import subprocess
import sys
import time
from bisect import bisect
from contextlib import closing
from http.client import HTTPConnection
from statistics import median
from unittest.mock import patch

import additions
import click

from support.process import free_port
from troubleboard.config.settings import Config, WebSettings
from troubleboard.lights.listener import LightsListener
from troubleboard.sim.script.rig import Dice

# Nobody pops a 6, so two guests take turns for ever.
GAME = b"light blue\nposition red=H,H,H,H blue=H,H,H,H turn=red"
SLOWEST_POP_MS = 50
FEWEST_SCANS_A_SECOND = 99


def run_board(config, pipe):
    """Lastly it sends the time at which each roll's first frame had been written to the bus."""
    lit, see = {}, LightsListener.see

    def timed_see(lights, view, now):
        due = see(lights, view, now)
        if view.rolling:
            lit.setdefault(view.last_at.rolled, time.monotonic())
        return due

    with (
        patch.object(LightsListener, "see", timed_see),
        patch.object(Dice, "__call__", lambda _: 1),
    ):
        additions.run_board(config, pipe, GAME, is_repeated=False)
    pipe.send(sorted(lit.values()))


def post(connection, route, body, token=""):
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
    connection.request("POST", f"/api/{route}", json.dumps(body), headers)
    answer = connection.getresponse()
    return answer.status, answer.read()


def pop_for(seconds, connection, tokens):
    """The time just before each pop was sent."""
    sent, ends_at = [], time.monotonic() + seconds
    while time.monotonic() < ends_at:
        time.sleep(random.uniform(0.75, 0.8))
        sent.append(time.monotonic())
        status, text = post(connection, "pop", {}, tokens[1 - len(sent) % 2])
        assert status == 200, text
    return sent


def measure(name, flood, seconds):
    processes, port = multiprocessing.get_context("spawn"), free_port()
    pipe, boards_end = processes.Pipe()
    config = Config(web=WebSettings(guest_port=port, guest_url="https://board.example.org"))
    board = processes.Process(target=run_board, args=(config, boards_end))
    board.start()
    try:
        with closing(HTTPConnection("127.0.0.1", pipe.recv())) as owner:
            time.sleep(3)
            answers = [post(owner, "invite", {"colour": c}) for c in ("red", "blue", "green")]
        *tokens, third = (json.loads(text)["link"].partition("#seat=")[2] for _, text in answers)
        command = ["wrk", "-t1", f"-d{seconds}s", f"http://127.0.0.1:{port}/api/state"]
        command += [option.format(token=third) for option in flood]
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.connect()
            start = time.monotonic()
            wrk = flood and subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
            sent = pop_for(seconds, connection, tokens)
        requests = float(wrk.communicate()[0].split("Requests/sec:")[1].split()[0]) if wrk else 0
    finally:
        board.terminate()
    scans, lit = pipe.recv(), pipe.recv()
    board.join()
    rate = additions.print_pace(name, [scan for scan in scans if start <= scan <= start + seconds])
    delays = [1000 * (lit[bisect(lit, began)] - began) for began in sent]
    pops = (
        f"{len(delays)} pops lit in a median of {median(delays):.1f} ms, {max(delays):.1f} at worst"
    )
    print(f"  {requests:,.0f} answers a second; {pops}")
    return rate >= FEWEST_SCANS_A_SECOND and max(delays) <= SLOWEST_POP_MS


@click.command(help=__doc__)
@click.option("--seconds", default=60, help="How long each case runs.")
def main(seconds):
    floods = {
        "no flood": [],
        "a stranger's flood": ["-c64"],
        "a third guest's flood": ["-c64", "-H", "Authorization: Bearer {token}"],
        "a connection each": ["-c64", "-H", "Connection: close"],
        "too many connections": ["-c500"],
    }
    are_met = [measure(name, flood, seconds) for name, flood in floods.items()]
    sys.exit(not all(are_met))


if __name__ == "__main__":
    main()
