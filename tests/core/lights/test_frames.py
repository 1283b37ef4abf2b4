from colorsys import rgb_to_hsv
from itertools import combinations, cycle, pairwise
from random import Random

import pytest

from troubleboard.config.settings import Config, Look
from troubleboard.layout.wiring import FIRST_REVISION, REFERENCE, Wiring
from troubleboard.lights import styles
from troubleboard.lights.frame import Painter, current_ma, for_screen
from troubleboard.lights.roles import Light
from troubleboard.rules import COLOURS
from troubleboard.sim.script.replay import Replay
from troubleboard.themes.theme import theme_named

THEME = theme_named("default").lights
STYLES = THEME.styles
POSITION = "position red=T5,H,H,H blue=T8,H,H,H turn=red\n"


def draw(scene, lights, look, now):
    return Painter(lights, look, THEME).draw(scene, now)


def levels(glow, look, until):
    return [sum(draw({"T0": glow}, ["T0"], look, now)[0]) for now in range(0, until, 10)]


@pytest.mark.parametrize("name", STYLES)
def test_a_lit_hole_never_goes_black(name):
    for colour in COLOURS:
        glow = Light(name, colour, not_best=True)
        assert min(levels(glow, Look(brightness=0.02, gamma=3), STYLES[name].period_ms)) > 0


@pytest.mark.parametrize("name", STYLES)
def test_nothing_flashes_more_than_three_times_a_second(name):
    series = levels(Light(name, "red"), Look(brightness=1), 8000)
    changes = [(at, b > a) for at, (a, b) in enumerate(pairwise(series)) if a != b]
    peaks = [at for (at, rose), (_, rises) in pairwise(changes) if rose and not rises]
    assert all(later - first >= 100 for first, later in zip(peaks, peaks[3:], strict=False))


@pytest.mark.parametrize(
    ("wiring", "budget"),
    [(FIRST_REVISION, 150), *((REFERENCE, ma) for ma in (300, 400, 900, 2000))],
)
def test_the_limiter_keeps_a_white_board_within_the_budget_and_lit(wiring, budget):
    scene = dict.fromkeys(wiring.lights, Light("fresh"))
    frame = draw(scene, wiring.lights, Look(brightness=1, budget_ma=budget), 0)
    assert budget * 0.7 < current_ma(frame) <= budget
    assert all(map(any, frame))


def test_a_painter_that_has_drawn_other_scenes_draws_as_a_new_one_does():
    random, look, lights = Random(9), Look(), REFERENCE.lights
    painter, styles_in_turn = Painter(lights, look, THEME), cycle(STYLES)
    for now in range(0, 200_000, 2000):
        scene = {
            name: Light(next(styles_in_turn), random.choice(COLOURS), since=random.choice((0, now)))
            for name in random.sample(lights, 20)
        }
        for moment in range(now - 200, now + 2000, 200):
            assert painter.draw(scene, moment) == draw(scene, lights, look, moment)


def test_a_blink_is_as_long_in_every_period():
    period = STYLES["target"].period_ms
    series = levels(Light("target"), Look(), 50 * period)
    assert series == series[: period // 10] * 50


def test_the_screen_undoes_gamma_and_brightness():
    look = Look(brightness=0.4)
    (pixel,) = draw({"P4": Light("spent", "red")}, ["P4"], look, 0)
    assert pixel == (22, 0, 0)
    assert for_screen(pixel, look) == [127, 0, 0]


@pytest.mark.parametrize("die", range(1, 7))
def test_the_die_tumbles_and_then_shows_its_face(die):
    table = Replay()
    assert table.play(f"{POSITION}pop {die}")["pips"] == 7
    assert table.play("wait 300ms")["pips"] == die


def test_no_move_turns_the_die_amber():
    table = Replay()
    state = table.play("position red=H,H,H,H blue=T8,H,H,H turn=red\npop 1\nwait 300ms")
    red, green, blue = state["glow"]["P4"]
    assert red > green > blue == 0
    assert table.play("wait 3s")["glow"]["P4"][1:] == [0, 0]


def test_a_place_light_has_the_colour_of_the_peg_it_wants():
    state = Replay().play(f"{POSITION}lift T5\nlift T8\nwait 6s")
    assert state["pixels"]["T5"][1:] == [0, 0]
    assert state["pixels"]["T8"][0] == 0


def test_a_capture_flashes_white_and_settles_in_the_attackers_colour():
    table = Replay()
    state = table.play(f"{POSITION}pop 3\nlift T8\nplace BH4\nlift T5\nplace T8\nwait 300ms")
    assert min(state["pixels"]["T8"]) > 20
    assert table.play("wait 1s")["pixels"]["T8"][1:] == [0, 0]


def test_the_pips_fill_while_the_button_is_held():
    table = Replay()
    table.play(f"{POSITION}press")
    assert [table.play("wait 1s")["pips"] for _ in range(3)] == [3, 5, 7]
    assert table.play("wait 100ms\nrelease 4")["die"] is None


def test_with_no_die_lights_the_roll_is_counted_out_on_the_track():
    wiring = Wiring(REFERENCE.sensors, REFERENCE.lights[7:])
    table = Replay(Config(wiring=wiring))
    state = table.play("position red=H,H,H,H blue=H,H,H,H turn=blue\npop 3\nwait 1s")
    assert [hole for hole in state["pixels"] if hole[0] == "T"] == ["T14", "T15", "T16"]


def test_purists_get_no_hints_but_are_still_corrected():
    table = Replay()
    state = table.play(f"set lights.hints=none\n{POSITION}pop 3\nwait 1s")
    assert set(state["roles"].values()) == {"peg"}
    table.play("lift T5\nplace T9\nwait 2s\nexpect T9=lift")


def test_the_lights_dim_go_out_and_wake_at_a_touch():
    table = Replay()
    awake = table.play(POSITION)["pixels"]["T5"]
    assert 0 < table.play("wait 6min")["pixels"]["T5"][0] < awake[0]
    assert table.play("wait 10min")["pixels"] == {}
    assert table.stage.daemon.is_asleep
    assert table.play("lift T8")["pixels"]["T5"] == awake
    assert table.play("place T8\nwait 16min\npress\nwait 100ms")["pixels"]["T5"] == awake


def hue_angle(pixel):
    """Of the light that the pixel gives, in degrees; None for one that is nearly white."""
    hue, saturation, _ = rgb_to_hsv(*pixel)
    return 360 * hue if saturation > 0.3 else None


@pytest.mark.parametrize("palette", THEME.palettes)
@pytest.mark.parametrize("gamma", [2.2, 2.8])
def test_no_two_colours_look_alike_at_any_brightness(palette, gamma):
    """Every step that any rhythm, dimming or limiter leaves a colour at, against every other's."""
    names = (*COLOURS, "orange", "pink", "white")
    ramps = {name: styles.Style((0, 1), 100, 0.1, 1, name) for name in names}
    theme, glows = THEME._replace(styles=STYLES | ramps), {name: Light(name) for name in names}
    filler = dict.fromkeys(REFERENCE.lights, Light("fresh"))
    seen = {name: set() for name in glows}
    for brightness, crowd in [(0.02, {}), (0.06, {}), (0.3, {}), (1, {}), (1, filler)]:
        look = Look(brightness=brightness, palette=palette, gamma=gamma, budget_ma=200)
        painter, scene = Painter([*glows, *crowd], look, theme), glows | crowd
        for now in range(100):
            for name, pixel in zip(glows, painter.draw(scene, now), strict=False):
                seen[name].add(hue_angle(pixel))
    assert seen.pop("white") == {None}
    for one, other in combinations(seen, 2):
        gaps = (abs(a - b) for a in seen[one] for b in seen[other])
        assert min(min(gap, 360 - gap) for gap in gaps) >= 5, (one, other)


@pytest.mark.parametrize("role", ["lift", "place", "capture", "target", "movable", "turn"])
def test_a_rhythm_that_asks_for_something_shows_at_the_lowest_brightness(role):
    style = STYLES[role]
    for colour in COLOURS:
        series = levels(Light(role, colour), Look(brightness=0.02), style.period_ms)
        assert max(series) >= 2 * min(series)


def test_a_fault_blinks_in_the_colour_of_the_peg_that_belongs_there_or_in_amber():
    marks = "ignore T8\nignore T9\nignore BH1\nignore GH1\nwait 1s"
    pixels = Replay().play(POSITION + marks)["pixels"]
    hues = {hole: round(hue_angle(pixels[hole]) / 60) for hole in ("T8", "T9", "BH1", "GH1")}
    assert hues == {"T8": 4, "BH1": 4, "T9": 0, "GH1": 0}
    assert pixels["T9"][1] > 0
