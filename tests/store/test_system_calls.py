"""strace fails, or kills the process at, each system call that touches the store in turn."""

import shutil
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from support.browser_games import random_game, store_games
from support.stores import histories, resumed, save, sql
from troubleboard.game import events
from troubleboard.store.schema import FILE_NAME, SNAPSHOT_NAME
from troubleboard.store.store import Store

HERE = Path(__file__).parent
WATCHED = ["", "mark", FILE_NAME, f"{FILE_NAME}-journal", f"{FILE_NAME}.damaged-1", SNAPSHOT_NAME]
WATCHED += [f".{FILE_NAME}.draft", f".{SNAPSHOT_NAME}.draft"]
OLD, GAME = random_game(1)[:30], random_game(2)[:40]

# The batch whose write fails, the one that follows it, and the games that there must then be.
COMMITS = {
    "a roll": ([GAME[20]], GAME[21:23], [OLD, GAME[:23]]),
    "a new game": (OLD[:2], OLD[2:4], [OLD, GAME[:20], OLD[:4]]),
    "a resumed game": (
        [events.Reopened(tuple(OLD))],
        [events.Restored()],
        [[*OLD, events.Resumed(), events.Restored()], GAME[:20]],
    ),
}


@pytest.fixture(scope="module", autouse=True)
def _needs_strace():
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    if subprocess.run(["strace", "-e", "trace=none", "true"], capture_output=True).returncode:
        pytest.skip("needs to be allowed ptrace")


def traced(original, batches, injection=None):
    """Runs on a copy of a folder. Returns the copy, the trace, and what the process printed."""
    folder, log = original.with_name("copy"), original.with_name("trace")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(original, folder)
    command = ["strace", "-o", log, *(f"--trace-path={folder / name}" for name in WATCHED)]
    command += [f"--inject={injection}"] if injection else []
    command += [sys.executable, HERE / "traced_daemon.py", folder]
    command += [msgspec.json.encode(batch) for batch in batches]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert "Traceback" not in result.stderr, result.stderr
    return folder, log.read_text(), result.stdout.strip()


def calls_of_step(trace, step):
    """Each call after the mark of that number, as its name and its place among its namesakes."""
    seen, marks, calls = Counter(), 0, []
    for line in trace.splitlines()[:-1]:
        name = line.partition("(")[0]
        seen[name] += 1
        if '/mark"' in line:
            marks += 1
        elif marks == step:
            calls.append((name, seen[name]))
    return calls


def last_sync(calls):
    return [call for call in calls if call[0].endswith("sync")][-1]


def swap(calls):
    return next(call for call in calls if call[0].startswith("rename"))


@pytest.fixture
def two_games(tmp_path):
    save(tmp_path / "original", [*OLD, *GAME[:20]])
    return tmp_path / "original"


@pytest.mark.parametrize("commit", COMMITS)
def test_an_error_at_any_call_of_a_commit_stores_nothing_twice(two_games, commit, thorough):
    failing, following, expected = COMMITS[commit]
    calls = calls_of_step(traced(two_games, [failing, following])[1], step=2)
    wrong = []
    for name, place in calls if thorough else [last_sync(calls)]:
        injection = f"{name}:error=EIO:when={place}"
        folder, trace, saved = traced(two_games, [failing, following], injection)
        assert "(INJECTED)" in trace
        found = resumed(folder)[-1:], histories(folder), int(saved), list(folder.glob("*damaged*"))
        if found != (following[-1:], expected, len(failing) + len(following), []):
            wrong.append(injection)
    print(f"{len(wrong)} wrong of {len(calls)}")
    assert wrong == []


@pytest.mark.parametrize("fault", ["error=EIO:when={}+", "signal=KILL:when={}"])
def test_a_commit_that_is_never_tried_again_is_whole_or_absent(two_games, fault, thorough):
    batch = GAME[20:22]
    calls = calls_of_step(traced(two_games, [batch])[1], step=2)
    for name, place in calls if thorough else [last_sync(calls)]:
        folder, trace, saved = traced(two_games, [batch], f"{name}:{fault.format(place)}")
        assert "(INJECTED)" in trace or "killed by SIGKILL" in trace
        history = resumed(folder)
        assert history == GAME[:22] or (history == GAME[:20] and saved != "2"), (name, place)
        save(folder, GAME[len(history) :])
        assert histories(folder) == [OLD, GAME], (name, place)
    print(f"{len(calls)} calls")


@pytest.mark.parametrize("fault", ["signal=KILL", "error=EIO"])
def test_the_migration_survives_at_any_call(tmp_path, fault, thorough):
    (original := tmp_path / "original").mkdir()
    shutil.copy(HERE / "fixtures/format-1.sqlite3", original / FILE_NAME)
    games, rows = histories(original), sql(original, "SELECT * FROM events")
    folder, trace, _ = traced(original, [])
    assert sql(folder, "PRAGMA user_version") == [(3,)]
    with closing(Store(folder)) as store:
        memory = store.memory
    calls = calls_of_step(trace, step=1)
    for name, place in calls if thorough else [swap(calls)]:
        folder, trace, _ = traced(original, [], f"{name}:{fault}:when={place}")
        assert "(INJECTED)" in trace or "killed by SIGKILL" in trace
        assert histories(folder) == games, (name, place)
        with closing(Store(folder)) as store:
            assert (list(store.history), store.memory) == (games[-1], memory), (name, place)
        assert sql(folder, "SELECT game, number, at, event FROM events") == rows, (name, place)
        assert sql(folder, "PRAGMA user_version") == [(3,)]
        assert list(folder.glob("*draft")) == [], (name, place)
    print(f"{len(calls)} calls")


@pytest.mark.parametrize("fault", ["signal=KILL", "error=EIO"])
def test_a_snapshot_is_the_old_one_or_the_new_after_a_fault_at_any_call(tmp_path, fault, thorough):
    first, second = [*OLD, events.Abandoned()], [*GAME, events.Abandoned()]
    save(original := tmp_path / "original", first)
    store_games(original, [second])
    calls = calls_of_step(traced(original, ["snapshot"])[1], step=2)
    for name, place in calls if thorough else [swap(calls)]:
        folder, trace, _ = traced(original, ["snapshot"], f"{name}:{fault}:when={place}")
        assert "(INJECTED)" in trace or "killed by SIGKILL" in trace
        assert histories(folder) == [first, second], (name, place)
        (folder / FILE_NAME).write_bytes(b"")
        assert histories(folder) in ([first], [first, second]), (name, place)
    print(f"{len(calls)} calls")


@pytest.mark.parametrize(
    "fault", ["signal=KILL:when={}", "error=EIO:when={}", "error=EIO:when={}+"]
)
def test_a_repair_loses_nothing_to_a_fault_at_any_call(tmp_path, fault, thorough):
    first = [*OLD, events.Abandoned()]
    save(original := tmp_path / "original", first)
    save(original, GAME)
    sql(original, "DELETE FROM head")
    sql(original, "DELETE FROM events WHERE game = 1 AND number = 9")
    calls = calls_of_step(traced(original, [])[1], step=1)
    reads = [call for call in calls[: calls.index(swap(calls))] if call[0] == "pread64"]
    for name, place in calls if thorough else [reads[-8], swap(calls)]:
        folder, trace, _ = traced(original, [], f"{name}:{fault.format(place)}")
        assert "(INJECTED)" in trace or "killed by SIGKILL" in trace
        assert resumed(folder) == GAME, (name, place)
        assert histories(folder) == [first, GAME], (name, place)
    print(f"{len(calls)} calls")
