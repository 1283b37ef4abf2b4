"""How soon a sound starts, its memory, and whether a bad speaker delays a scan (docs/testing.md).

The daemon runs in real time, with the real aplay. A preloaded function notes each
write to ALSA, from which an ideal device plays each sample after those before it. It needs gcc.
"""

import logging
import os
import re
import struct
import subprocess
import sys
import tempfile
import time
from array import array
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles

from troubleboard.config.settings import Config, SpeakerSettings
from troubleboard.daemon.loop import monotonic_ms
from troubleboard.host.host import Host
from troubleboard.sim.script.parsing import parse_script
from troubleboard.sim.script.pegs import Pegs
from troubleboard.sim.script.stage import Stage
from troubleboard.sound.speaker import Speaker
from troubleboard.store.store import Store
from troubleboard.themes.sounds import RATE
from troubleboard.themes.theme import theme_named

# With DEVICE_FAILS it blocks, or reports a device that is gone, after a second of sound.
SPY = r"""
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
long snd_pcm_writei(void *pcm, const short *samples, unsigned long count) {
    static int log, total;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    double head[] = {now.tv_sec + now.tv_nsec / 1e9, count};
    char *fails = getenv("DEVICE_FAILS");
    if (*fails && (total += count) > 22050) return *fails == 'b' ? pause() : -ENODEV;
    if (!log) log = open(getenv("WRITES"), O_WRONLY | O_CREAT | O_APPEND, 0600);
    write(log, head, sizeof head);
    write(log, samples, 2 * count);
    return count;
}
"""
START = "position red=H,H,H,H blue=H,H,H,H turn=red\nwait 1s\n"
PLAYING = """
import sys, time
import troubleboard.cli.run, troubleboard.web.server
from troubleboard.config.keys import with_words
from troubleboard.config.settings import Config
from troubleboard.host.runner import Runner
from troubleboard.sim.emulated import EmulatedBoard
from troubleboard.store.store import Store

now, words = 0, {"volume": sys.argv[1], "alsa_device": "null", "sensor_kind": "none"}
config = with_words(Config(), words)
chips = EmulatedBoard(lambda: now, config.for_play.wiring, config.board)
runner = Runner(lambda: (chips.open(), Store(None), config), lambda: 0)
for now in range(0, 36_000, 10):
    {1000: chips.press, 1100: chips.release}.get(now % 3000, int)()
    runner.step(now)
    time.sleep(0.003)
print(open("/proc/self/status").read().split("VmRSS:")[1].split()[0])
runner.close()
"""
POPS = 40
QUIET = 0.01  # a volume that leaves a sound in the mix, but far below AUDIBLE
AUDIBLE = 30


class TimedSpeaker(Speaker):
    """Only one kind of sound is loud, so that its start can be found. `asked` has its steps."""

    def __init__(self, folder, loud):
        effects = theme_named("default").effects.values()
        super().__init__(SpeakerSettings(alsa_device="null"), folder / "cache", effects)
        self.loud, self.asked, self.step_began = loud, [], 0

    def play(self, effect, volume):
        self.asked += [self.step_began] * (self.loud == "effects")
        super().play(effect, volume if self.loud == "effects" else QUIET)

    def say(self, utterance):
        is_loud = self.loud == "sentences" and re.match(r"[^.]*\d", utterance.text) is not None
        self.asked += [self.step_began] * is_loud
        utterance.volume = utterance.volume if is_loud else QUIET
        super().say(utterance)


def play(folder, script, loud="", fails=""):
    """Gives when each loud sound was asked for, and when each scan began."""
    (folder / "writes").write_bytes(b"")
    os.environ |= {"WRITES": str(folder / "writes"), "DEVICE_FAILS": fails}
    scans, store = [], Store(None)
    with closing(TimedSpeaker(folder, loud)) as speaker:
        stage = Stage(
            Host(Config(), output=lambda: speaker), lambda: store, Pegs(), now=monotonic_ms()
        )
        for line in parse_script(script.encode()):
            for wait in stage.perform(line):
                until = stage.now + wait
                while stage.now < until:
                    time.sleep(max((stage.now + 10) / 1000 - time.monotonic(), 0))
                    scans.append(time.monotonic())
                    speaker.step_began = scans[-1]
                    stage.step(monotonic_ms())
    return speaker.asked, scans


def played(folder):
    """When each audible sample is played, and how often the device ran dry in mid-sound."""
    data, at, cursor, moments, gaps, was_loud = (folder / "writes").read_bytes(), 0, 0, [], 0, False
    while at < len(data):
        written_at, count = struct.unpack_from("dd", data, at)
        samples = array("h", data[at + 16 : (at := at + 16 + 2 * int(count))])
        gaps += was_loud and written_at > cursor
        cursor = max(cursor, written_at)
        loud = [cursor + n / RATE for n, sample in enumerate(samples) if abs(sample) > AUDIBLE]
        moments, was_loud, cursor = moments + loud[:1], bool(loud), cursor + count / RATE
    return moments, gaps


def in_ms(times):
    return f"median {median(times) * 1e3:.1f} ms, at worst {max(times) * 1e3:.1f} ms"


def delay(name, folder, script, loud):
    asked, _ = play(folder, script, loud)
    moments, gaps = played(folder)
    delays = [next(moment for moment in moments if moment > at) - at for at in asked]
    print(f"{name}: {in_ms(delays)}, of {len(delays)}; {gaps} dropouts", flush=True)


def resident_mib(folder, volume):
    """Of a process of its own, with the real Runner and speaker, after a dozen pops."""
    command = [sys.executable, "-c", PLAYING, volume]
    environment = os.environ | {"WRITES": str(folder / "writes"), "DEVICE_FAILS": ""}
    return int(subprocess.check_output(command, env=environment)) / 1024


def main(folder):
    sys.setswitchinterval(0.001)
    logging.basicConfig(format="  %(message)s")
    library = folder / "spy.so"
    gcc = ["gcc", "-w", "-shared", "-fPIC", "-o", library, "-xc", "-"]
    subprocess.run(gcc, input=SPY, text=True, check=True)
    os.environ["LD_PRELOAD"] = str(library)
    pops = "".join(f"pop {1 + number % 5}\nwait 900ms\n" for number in range(POPS))
    delay("an effect, out of silence", folder, f"set voice=off\n{START}{pops}", "effects")
    delay("an effect, over speech", folder, START + pops, "effects")
    # Each is over before the next pop, so that the last one's tail is not taken for its start.
    slow_pops = "".join(f"pop {1 + number % 5}\nwait 5.5s\n" for number in range(20))
    delay("a sentence", folder, START + slow_pops, "sentences")
    muted, sounding = (median(resident_mib(folder, v) for _ in range(3)) for v in ("0", "0.75"))
    print(f"resident: {muted:.1f} MiB muted, and {sounding - muted:.1f} MiB more with sound")
    for name, setting, fails in (
        ("sound off", "set volume=0\n", ""),
        ("a working speaker", "", ""),
        ("a speaker that blocks", "", "blocks"),
        ("a speaker that is pulled out", "", "gone"),
    ):
        scans = play(folder, setting + START + pops[: len(pops) // 2], fails=fails)[1][100:]
        gaps = [later - earlier for earlier, later in pairwise(scans)]
        print(
            f"between scans, with {name}: 99th {quantiles(gaps, n=100)[98] * 1e3:.1f} ms,", end=""
        )
        print(f" at worst {max(gaps) * 1e3:.1f} ms", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
