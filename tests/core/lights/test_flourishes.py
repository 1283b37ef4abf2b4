"""The lights that notice what happens, frame by frame."""

from itertools import pairwise

import pytest

from troubleboard.config.settings import BUILT_IN_THEMES, Look
from troubleboard.lights.frame import current_ma, spare_levels
from troubleboard.rules.holes import LANE, TRACK
from troubleboard.sim.script.replay import Replay

FRAME_MS = 50
CAPTURE = "position red=T5,H blue=T8,H turn=red\npop 3\nlift T8\nplace BH2\nlift T5\nplace T8"
IN_FINISH = "position red=T27,T3 blue=T8,H turn=red\npop 4\nlift T27\nplace RF4"
WIN = "position red=T27 green=T1 blue=T8 yellow=T9 turn=red\npop 4\nlift T27\nplace RF4"
NEARLY_WON = "position red=F4,T26 blue=F4,T13 turn=red"
SCENES = {
    "capture": (CAPTURE, 4),
    "short chase": (CAPTURE.replace("T5", "T13").replace("T8", "T16"), 3),
    "capture in light": ("light red blue\nposition red=T5,F4 blue=T8,H turn=red\npop 3", 7),
    "in Finish": (IN_FINISH, 3),
    "near miss": ("position red=T5,H blue=T8,H turn=red\npop 2\nlift T5\nplace T7", 3),
    "lead": ("position red=T19,H blue=T6,H turn=red\npop 4\nlift T19\nplace T23", 3),
    "freed": ("position red=H,H blue=H,H turn=red\n" + "pop 1\nwait 1s\n" * 10 + "pop 6", 3),
    "nearly won": (NEARLY_WON, 4),
    "win": (WIN, 18),
}


def film(script, seconds, settings="hints=legal"):
    table = Replay()
    table.play(f"set {settings}\n{script}")
    if script.endswith("pop 6"):
        table.play("wait 2s\nlift RH1\nplace T0")
    for _ in range(seconds * 1000 // FRAME_MS):
        table.advance(FRAME_MS)
        table.stage.show()
        yield table.stage.board.lights(), table.stage.board.strip()


def flashes(levels, least):
    """The frames at which a light begins to fall, after rising, by `least` or more."""
    found, turned_at, is_rising = [], levels[0], False
    for frame, level in enumerate(levels):
        if (level >= turned_at) == is_rising:
            turned_at = level
        elif abs(level - turned_at) >= least > 0:
            found += [frame] * is_rising
            turned_at, is_rising = level, not is_rising
    return found


def test_the_count_of_flashes_sees_a_strobe():
    assert flashes([0, 9, 9, 0, 0] * 4, 1) == [3, 8, 13, 18]


@pytest.mark.parametrize("theme", BUILT_IN_THEMES)
@pytest.mark.parametrize("scene", SCENES)
def test_no_flourish_flashes_too_often_or_passes_the_current_limit(scene, theme):
    frames = list(film(*SCENES[scene], f"theme={theme} brightness=1 budget_ma=750"))
    assert max(current_ma(strip) for _, strip in frames) <= 750
    names = {name for lit, _ in frames for name in lit}
    series = {name: [sum(lit.get(name, ())) for lit, _ in frames] for name in names}
    series["the whole board"] = [sum(map(sum, strip)) for _, strip in frames]
    for name, levels in series.items():
        # A tenth of the most that a light shows, or that the limit lets the board show.
        most = spare_levels(Look(budget_ma=750), 127) if name == "the whole board" else max(levels)
        peaks = flashes(levels, most / 10)
        seconds = [
            (last - first) * FRAME_MS / 1000 for first, last in zip(peaks, peaks[3:], strict=False)
        ]
        assert min(seconds, default=1) >= 1, name


def first_lit(frames, hole, channel):
    return next(n for n, lit in enumerate(frames) if lit.get(hole, (0, 0, 0))[channel] > 20)


def test_a_captured_peg_is_chased_back_the_way_that_it_came():
    frames = [lit for lit, _ in film(CAPTURE, 3)][5:]
    way = [f"T{hole % 28}" for hole in range(7, -15, -1)]
    fleeing, chasing = ([first_lit(frames, hole, channel) for hole in way] for channel in (2, 0))
    assert fleeing == sorted(fleeing)
    assert all(0 < chaser - victim <= 4 for victim, chaser in zip(fleeing, chasing, strict=True))
    assert not any(hole in lit for lit in frames for hole in ("T9", "T13"))


def test_finish_sparkles_until_a_touch_or_a_pop():
    for touch in ("lift T8", "pop 1", "wait 2s"):
        table = Replay()
        assert table.play(f"{IN_FINISH}\nwait 500ms")["pixels"].keys() >= {*LANE["red"]}
        state = table.play(f"{touch}\nwait 100ms")
        assert not (state["pixels"].keys() - state["roles"].keys()) & {*LANE["red"]}


def test_no_flourish_hides_a_hint():
    table = Replay()
    table.play(f"{CAPTURE}\nwait 300ms")
    for _ in range(40):
        state = table.play("wait 50ms")
        assert state["roles"]["BH1"] == "turn"
        assert state["glow"]["BH1"][2] >= 0.39 * 255


def test_the_winning_hole_glows_with_so_many_lights_as_the_number_needed():
    table = Replay()
    state = table.play(NEARLY_WON)
    assert state["pixels"].keys() - state["roles"].keys() == {"T27", "RF1", "RF2", "RF3", "BF3"}
    state = table.play("pop 5\nwait 1s")
    assert state["pixels"].keys() - state["roles"].keys() == {"BF1", "BF2", "BF3", "RF3"}


def test_the_way_to_the_winning_hole_hides_no_light_peg():
    state = Replay().play("light red\nposition red=F4,F1,T24 blue=T11,H,H turn=red\nwait 3s")
    assert state["glow"]["RF1"][1:] == [0, 0]
    assert min(state["glow"]["RF2"]) > 0


def test_the_finale_gives_each_player_a_lap_and_the_winner_the_last():
    frames = [lit for lit, _ in film(WIN, 18)][70:]
    hues = {(0, 1, 0): "green", (0, 0, 1): "blue", (1, 1, 0): "yellow", (1, 0, 0): "red"}
    pixels = (lit["T20"] for lit in frames if max(lit.get("T20", [0])) > 20)
    seen = [hues[tuple(int(channel > max(pixel) / 2) for channel in pixel)] for pixel in pixels]
    assert [one for one, other in pairwise([*seen, None]) if one != other] == [*hues.values()]
    assert any(lit.keys() >= {*TRACK} for lit in frames[-80:])
    assert frames[-1].keys() & {*TRACK} == {"T1", "T8", "T9"}


def test_the_finale_delays_no_pop():
    assert Replay().play(f"{WIN}\nwait 3.4s\npop 2")["rolling"]
