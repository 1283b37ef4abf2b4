"""Draws card.svg from playing.md's tables and the lights' own styles: python docs/card.py"""

import re
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from troubleboard.layout.choices import DRAWINGS, SEAT_PLAYERS, TRACK_CHOICES
from troubleboard.lights.styles import Style, Tint
from troubleboard.rules.holes import COLOURS, SEAT_SPACING, TRACK
from troubleboard.themes.theme import DEFAULT_THEME, theme_named

DOCS = Path(__file__).parent

# Millimetres. The card fits inside the margins of both A4 and Letter.
WIDTH, HEIGHT, MARGIN = 184, 250, 7
LINE, ALL_LIGHTS = 4.5, 86
MOMENTS, SHOWN_MS = 16, 2000

PALETTES, STYLES = theme_named(DEFAULT_THEME).lights
PALETTE = PALETTES["standard"]
STYLES_BY_WORDS = {
    "die fades": STYLES["no_move"],
    "die beats": STYLES["refused"],
    "seven pips": STYLES["no_link"],
    "middle pip": STYLES["waiting"],
}
GAME = (
    ("Set up", "Fill a Home for each player. With only one, you play the computer."),
    ("Pop", "The Home that swirls is to pop. The first pops decide who starts."),
    ("Move", "Take a peg that breathes to a hole that blinks. Send a captured peg Home."),
    ("Again", "After a win, pop to play on for places. For a new game: pegs Home, and pop."),
)
CHOICE_NAMES = {"takeback": "take back", "quick": "quick game", "human": "a person plays"}
MARKS_A_ROW = 4
MISHAPS = (
    (
        "A slip or a spill",
        "Lift an orange peg, and put it where its own colour is lit; and so on.",
    ),
    ("Second thoughts", "Until the next pop, put the peg back or move another."),
    ("A lost peg", "Any peg of an unused colour can stand in. Or play with three pegs each."),
    ("A dark board", "It is asleep. Any peg or press wakes it. A power cut loses nothing."),
)


def table(first_heading: str) -> list[list[str]]:
    page = (DOCS / "playing.md").read_text(encoding="utf-8")
    rows = re.findall(rf"^\| {first_heading} \|.*\n.*\n((?:\|.*\n)+)", page, re.MULTILINE)[0]
    return [[cell.strip(" `") for cell in row.split("|")[1:-1]] for row in rows.splitlines()]


def text(x: float, y: float, words: str, kind: str = "") -> str:
    return f'<text x="{x:g}" y="{y:.1f}" class="{kind}">{escape(words)}</text>'


def rgb(tint: Tint, level: float = 1) -> str:
    return "#" + "".join(f"{round(255 * part * level):02x}" for part in tint)


def film(style: Style, y: float, own: Tint) -> Iterator[str]:
    """One light over two seconds, from left to right."""
    yield f'<rect x="{MARGIN}" y="{y - 3.5:.1f}" width="52" height="4.6" rx="2.3" fill="#15171c"/>'
    for moment in range(MOMENTS):
        phase = moment * SHOWN_MS / MOMENTS / style.period_ms % 1
        level = style.level(phase)
        colour = rgb(PALETTE[style.colour] if style.colour else own, 0.35 + 0.65 * level)
        place = f'cx="{MARGIN + 3.1 + 3.05 * moment:.2f}" cy="{y - 1.2:.1f}"'
        yield f'<circle {place} r="{0.35 + 1.1 * level:.2f}" fill="{colour}"/>'


def mark(name: str, x: float, y: float, words: str, where: str) -> str:
    drawing = f'<path d="{DRAWINGS[name]}" transform="translate({x + 3:g} {y + 0.6:.1f}) scale(.7)"'
    labels = text(x + 7.5, y, words, "small name") + text(x + 7.5, y + 3.5, where, "small")
    return f'{drawing} class="mark"/>{labels}'


def marks() -> Iterator[tuple[str, str, str]]:
    """Each with its name and its place, for a board whose face lacks them."""
    for choice, hole in TRACK_CHOICES.items():
        seat, steps = divmod(TRACK.index(hole), SEAT_SPACING)
        yield choice, CHOICE_NAMES.get(choice, choice), f"{COLOURS[seat]} START + {steps}"
    for slot, player in enumerate(SEAT_PLAYERS, start=1):
        yield player, CHOICE_NAMES.get(player, f"{player} computer"), f"its Finish, slot {slot}"


def body() -> Iterator[str]:
    y = 17.0
    yield text(MARGIN, y, "Trouble: the lights and the button", "title")
    for seat, tint in enumerate(map(PALETTE.__getitem__, COLOURS)):
        yield f'<circle cx="{WIDTH - 31 + 7 * seat}" cy="14.5" r="2.8" fill="{rgb(tint)}"/>'

    def heading(words: str, aside: str = "") -> Iterator[str]:
        nonlocal y
        y += 9
        yield text(MARGIN, y, words, "heading")
        yield text(WIDTH - MARGIN, y, aside, "aside")
        yield f'<path d="M{MARGIN} {y + 1.8:.1f}H{WIDTH - MARGIN}" class="rule"/>'
        y += 1.6

    def pairs(rows: Iterable[tuple[str, str]], indent: float) -> Iterator[str]:
        nonlocal y
        for name, words in rows:
            y += LINE
            yield text(MARGIN, y, name, "name") + text(MARGIN + indent, y, words)

    yield from heading("A game")
    yield from pairs(GAME, 17)
    yield from heading(
        "The lights", "Each strip is two seconds. Green stands for a player's colour."
    )
    by_role = {str(role): style for role, style in STYLES.items()}
    for light, role, meaning in table("light"):
        y += ALL_LIGHTS / len(table("light"))
        named = (style for words, style in STYLES_BY_WORDS.items() if words in light)
        if style := by_role.get(role) or next(named, None):
            yield from film(style, y, PALETTE["green" if role else "white"])
        yield text(MARGIN + 55, y, light, "small") + text(MARGIN + 104, y, meaning, "small name")
    yield from heading("Holding the button", "When the lights object, it says: the pegs are right.")
    yield from pairs(((hold, f"with {when}: {then}") for hold, when, then in table("hold")), 17)
    yield from heading("The chooser", "On a right board: hold, put any peg in a hole, and pop.")
    for number, each in enumerate(marks()):
        # The seats begin a row of their own.
        place = (
            number if number < len(TRACK_CHOICES) else number + -len(TRACK_CHOICES) % MARKS_A_ROW
        )
        row, column = divmod(place, MARKS_A_ROW)
        yield mark(each[0], MARGIN + 43 * column, y + 4.6 + 8.4 * row, *each[1:])
    y += 8.4 * (row + 1)
    yield from heading("Mishaps")
    yield from pairs(MISHAPS, 36)
    if y > HEIGHT - MARGIN:
        raise ValueError("the card is over one page; shorten it, or lessen ALL_LIGHTS")


def card() -> str:
    lines = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}mm" height="{HEIGHT}mm" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}">',
        "<title>Trouble: the lights and the button</title>",
        "<style>text { font: 3.5px Helvetica, Arial, sans-serif; fill: #15171c }",
        ".title { font-size: 7px } .heading { font-size: 4.6px } .small { font-size: 3px }",
        ".rule { stroke: #999; stroke-width: .2 }",
        ".mark { fill: none; stroke: #066; stroke-width: .9; stroke-linecap: round }",
        ".title, .heading, .name { font-weight: bold }",
        ".aside { font-size: 3px; text-anchor: end; fill: #555 }</style>",
        f'<rect x=".3" y=".3" width="{WIDTH - 0.6}" height="{HEIGHT - 0.6}" rx="4" fill="#fff" '
        'stroke="#999" stroke-width=".3"/>',
        *body(),
        "</svg>\n",
    )
    return "\n".join(lines)


if __name__ == "__main__":
    (DOCS / "card.svg").write_text(card(), encoding="utf-8", newline="\n")
