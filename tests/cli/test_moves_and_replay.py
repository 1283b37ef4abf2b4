import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from troubleboard.cli import main

ROLL = "red=T5,H,H,H blue=T8,H,H,H turn=red die=3"
SCRIPT = "# Ação\nposition red=T5,H,H,H blue=T8,H,H,H turn=red\npop 3\nwait 1s\nshow\n"
SAVED_AS = {
    "upper case": lambda text: text.upper().encode(),
    "spaces": lambda text: text.replace(" ", " \t ").replace(",", " , ").encode(),
    "crlf and bom": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no bom": lambda text: text.encode("utf-16-le"),
    "cp1252": lambda text: text.encode("cp1252"),
    "no final newline": lambda text: text.strip().encode(),
}


def trouble(*arguments, stdin):
    return CliRunner().invoke(main, arguments, input=stdin)


def test_moves_prints_a_line_for_each_roll():
    stdin = f"{ROLL}\n\n# a comment\nred=H,H,H,H blue=H,H,H,H turn=red die=2\n"
    assert trouble("moves", stdin=stdin).stdout == "T5xT8\n-\n"


def test_moves_takes_a_preset():
    roll = "red=T27,H,H,H blue=H,H,H,H turn=red die=3"
    assert trouble("moves", "--rules", "classic", stdin=roll).stdout == "T27-RF3\n"


@pytest.mark.parametrize(
    ("arguments", "line", "key"),
    [(["moves", "--json"], ROLL, "moves"), (["replay", "-"], "show", "phase")],
)
def test_each_answer_comes_before_the_next_line_is_sent(arguments, line, key):
    command = [sys.executable, "-m", "troubleboard", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for _ in range(2):
            process.stdin.write(f"{line}\n".encode())
            process.stdin.flush()
            assert key in json.loads(process.stdout.readline())


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_it_makes_no_difference_how_a_file_was_saved(saved, tmp_path):
    file = tmp_path / "typed.txt"
    file.write_bytes(saved(f"# Ação\n{ROLL}\n"))
    moves = trouble("moves", "--json", str(file), stdin="")
    assert json.loads(moves.stdout) == {"moves": [{"from": "T5", "to": "T8", "captures": "blue"}]}
    file.write_bytes(saved(SCRIPT))
    piped = trouble("replay", "-", stdin=SCRIPT.encode("utf-8-sig")).stdout
    assert trouble("replay", str(file), stdin="").stdout == piped != ""


def test_show_prints_the_state_of_the_contract():
    state = json.loads(trouble("replay", "-", stdin=SCRIPT).stdout)
    assert {key: state[key] for key in list(state)[:10]} == {
        "phase": "move",
        "turn": "red",
        "die": 3,
        "pegs": {"red": ["T5", "H", "H", "H"], "blue": ["T8", "H", "H", "H"]},
        "moves": [{"from": "T5", "to": "T8", "captures": "blue"}],
        "lift": [],
        "place": [],
        "alarms": 0,
        "faults": [],
        "places": [],
    }
    assert (state["roles"]["T8"], state["pips"]) == ("capture", 3)
    assert state["pixels"].keys() == state["roles"].keys()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("jump T5", "unknown word 'jump'"),
        ("lift T28", "no hole is called 'T28'"),
        ("lift", "a word is missing"),
        ("pop 7", "use 1 to 6"),
        ("wait 3", "80ms, 1.5s"),
        ("wait -1s", "80ms, 1.5s"),
        ("wait 99h", "limit is 24h"),
        ("stick T5 half", "full, empty"),
        ("rules overshoot=far", "stay, bounce"),
        ("position red=H,H,H,H turn=red", "two colours"),
        ("expect phaze=pop", "did you mean phase"),
        ("expect T8=captur", "did you mean capture"),
        ("expect alarms=many", "use a count"),
        ("set brightnes=1", "did you mean lights.brightness"),
        ("set brightness=9", "lights.brightness cannot be '9'"),
        ("set hold=0.5s", "use 1000ms to 60000ms"),
        ("set load_pin=17", "GPIO17"),
    ],
)
def test_a_bad_line_gets_one_line_and_status_2(line, cause):
    result = trouble("replay", "-", stdin=f"wait 1s\n\n{line}\n")
    assert (result.exit_code, result.stdout) == (2, "")
    (message,) = result.stderr.splitlines()
    assert "line 3: " in message
    assert cause in message


def test_a_bad_roll_gets_one_line_and_status_2():
    result = trouble("moves", stdin=f"{ROLL}\n{ROLL[:-6]}\n")
    assert result.exit_code == 2
    assert result.stderr == "Error: line 2: the roll is missing; add one, such as die=3\n"


@pytest.mark.parametrize(
    "wrong",
    "phase=pop turn=blue die=4 red=T6,H,H,H green=H,H,H,H blue=- lift=T5 place=RH faults=link "  # noqa: SIM905
    "places=red alarms=1 T8=target T9=peg T5=-".split(),
)
def test_a_failed_expectation_gets_status_1(wrong):
    result = trouble("replay", "-", stdin=f"{SCRIPT}expect {wrong}\n")
    assert result.exit_code == 1
    assert f"line 6: expected {wrong}, but it is " in result.stderr
