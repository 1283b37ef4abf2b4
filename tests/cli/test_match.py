import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner

from troubleboard.cli import main


def match(*arguments):
    return CliRunner().invoke(main, ["match", *arguments])


def test_the_table_and_the_json_agree():
    arguments = ("Strong", "random", "--games", "20", "--rules", "classic")
    table, result = match(*arguments), json.loads(match(*arguments, "--json").stdout)
    assert table.stderr == ""
    assert (result["games"], result["seed"], result["rules"]["fill_in_order"]) == (20, 0, "no")
    assert sum(player["wins"] for player in result["players"]) == 20
    rows = table.stdout.splitlines()[2:]
    for row, player, seat in zip(rows, result["players"], ("red strong", "blue easy"), strict=True):
        wins, (low, high) = player["wins"], player["interval"]
        assert low < player["share"] == wins / 20 < high
        assert " ".join(row.split()) == f"{seat} {wins} {wins / 20:.1%} {low:.1%} to {high:.1%}"


def test_two_players_with_partners_take_a_side_each():
    arguments = ("normal", "easy", "--games", "20", "--rules", "quick partners=yes", "--json")
    red, green, blue, yellow = json.loads(match(*arguments).stdout)["players"]
    assert (blue, yellow) == (red | {"colour": "blue"}, green | {"colour": "yellow"})
    assert (red["level"], green["level"], red["wins"] + green["wins"]) == ("normal", "easy", 20)


def test_the_seed_decides_the_games():
    def wins(seed):
        output = match(*["easy"] * 4, "--games", "20", "--seed", seed, "--json").stdout
        return [player["wins"] for player in json.loads(output)["players"]]

    assert wins("1") == wins("1") != wins("2")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "needs 2 to 4 players, not 0"),
        (["easy"] * 5, "needs 2 to 4 players, not 5"),
        (["strnog", "easy"], "did you mean strong?"),
        (["easy", "easy", "--games", "0"], "--games"),
        (["easy", "easy", "--rules", "clasic"], "did you mean classic?"),
        (["easy"] * 3 + ["--rules", "partners=yes"], "partners needs all four colours, not 3"),
    ],
)
def test_bad_arguments_are_explained(arguments, message):
    result = match(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.posix
def test_a_terminal_gets_a_progress_bar_that_stays_out_of_the_result():
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "troubleboard", "match", "easy", "easy", "--games", "5", "--json"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    ) as process:
        os.close(terminal)
        shown = b""
        with os.fdopen(screen, "rb", buffering=0) as reader, suppress(OSError):
            while chunk := reader.read(4096):
                shown += chunk
        assert json.load(process.stdout)["games"] == 5
    assert b"Playing" in shown
