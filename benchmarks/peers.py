"""The other side of speed.py. It runs in an environment that has `mpf` and `ludopy`.

python peers.py ludopy SECONDS    prints rolls a second
python peers.py mpf FOLDER COUNT  prints `lit` at the first light, then its figures as JSON
"""

import json
import os
import random
import sys
import time
from pathlib import Path

LIGHTS = 60


def machine_config():
    lines = ["#config_version=6", "hardware:", "  platform: virtual", "switches:"]
    lines += [f"  s{n}:\n    number: {n}" for n in range(LIGHTS + 1)]
    lines += ["lights:", *(f"  l{n}:\n    number: {n}\n    subtype: led" for n in range(LIGHTS))]
    lines += ["playfields:", "  playfield:", "    tags: default", "    default_source_device: None"]
    lines += ["light_player:", "  init_done:", "    l0: red"]
    for n in range(LIGHTS):
        lines += [f"  s{n}_active:\n    l{n}: white", f"  s{n}_inactive:\n    l{n}: blue"]
    return "\n".join(lines) + "\n"


def mpf(folder, count):
    config = Path(folder) / "config/config.yaml"
    if not config.exists():
        config.parent.mkdir(parents=True)
        config.write_text(machine_config())
    from mpf.commands import run_from_command_line
    from mpf.platforms.virtual import VirtualLight

    set_fade, latencies, switched_at = VirtualLight.set_fade, [], []

    def switch(machine):
        done = len(latencies)
        if done == count:
            status = Path("/proc/self/status").read_text()
            kib = int(status.split("VmRSS:")[1].split()[0])
            print(json.dumps({"latencies": latencies, "kib": kib}), flush=True)
            os._exit(0)
        switched_at[:] = [time.perf_counter()]
        machine.switch_controller.process_switch(f"s{done % LIGHTS}", 1 - done // LIGHTS % 2)
        machine.clock.loop.call_later(0.07, switch, machine)

    def watched(light, start, start_time, target, target_time):
        set_fade(light, start, start_time, target, target_time)
        if switched_at:
            latencies.append(time.perf_counter() - switched_at.pop())
        elif target and not hasattr(watched, "has_lit"):
            watched.has_lit = True
            print("lit", flush=True)
            light.machine.clock.loop.call_later(0.3 if count else 0, switch, light.machine)

    VirtualLight.set_fade = watched
    sys.argv = ["mpf", "game", folder, "-t", "-b", "-x"]
    run_from_command_line()


def ludopy(seconds):
    from ludopy import Game

    rolls, began = 0, time.perf_counter()
    while time.perf_counter() - began < seconds:
        game, is_won = Game(), False
        while not is_won:
            (_, movable, *_), _ = game.get_observation()
            *_, is_won = game.answer_observation(random.choice(movable) if len(movable) else -1)
            rolls += 1
    print(rolls / (time.perf_counter() - began))


if __name__ == "__main__":
    if sys.argv[1] == "mpf":
        mpf(sys.argv[2], int(sys.argv[3]))
    else:
        ludopy(float(sys.argv[2]))
