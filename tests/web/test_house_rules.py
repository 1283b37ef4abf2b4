"""House rules from HTTP to the store and back, over the real daemon."""

from click.testing import CliRunner

from support.browser_table import PARTNERS_WIN, VirtualTable
from troubleboard.cli import main


def test_a_sides_win_is_told_and_counted_once_for_each_person(tmp_path):
    with VirtualTable(tmp_path) as table:
        assert table.act(*PARTNERS_WIN)["winners"] == ["red", "blue"]
        game = table.get("games/latest")
        assert [player["colour"] for player in game["winners"]] == ["red", "blue"]
        moved = [step for step in game["steps"] if step["kind"] == "moved"]
        assert [(s.get("finished"), s.get("place")) for s in moved] == [(True, None), (None, 1)]
        records = {r["name"]: (r["games"], r["wins"]) for r in table.get("statistics")["players"]}
        assert records == {"Ana": (1, 1), "Bo": (1, 0), None: (1, 0)}
    listed = CliRunner().invoke(main, ["games", "--state-dir", str(tmp_path)]).stdout
    assert listed.endswith(": red and blue won\n")


def test_a_resumed_game_has_its_own_rules_and_what_its_turn_had_used(tmp_path):
    with VirtualTable(tmp_path) as table:
        table.act("rules quick tries=3", "position red=H,H blue=T3,H turn=red", "pace 1s")
        table.act("pop 2", "pop 3", "rules", "position red=T1,H,H,H blue=H,H,H,H turn=red")
        assert table.post("games/1/resume").status == 200
        state = table.act(*(f"lift {hole}" for hole in ("RH3", "BH2", "BH3", "BH4")))
        assert (state["rules"]["pegs"], state["tries_left"]) == ("2", 1)
        table.act("place T3 blue", "lift T1", "wait 1s", "expect lift=- place=-")
        table.act("pop 4", "expect turn=blue")
