"""The whole board as solids, put together from the generated files.

The figures for light are typical of each material, and were not measured.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Final

from manifold3d import Manifold

from boardgen import case, made, parts, popper
from boardgen import dimensions as d
from boardgen.computers import LIGHTS_PLUG, Computer
from boardgen.light.rays import Body, Material
from boardgen.pegs import PAINT
from boardgen.solids import block, joined, rod, slab
from troubleboard.layout.geometry import HOLE_PLACES, Point
from troubleboard.rules.holes import Colour

Bodies = dict[str, Body]

WHITE: Final = Material(0.85, colour="#e4e4e0")
OPAL: Final = Material(0.92, 0.43, colour="#f1eee4")  # 3 mm passes 40%
CLEAR: Final = Material(refractive_index=1.49, colour="#bfe3f2")
BLACK: Final = Material(0.05, colour="#33363b")
_WHITE_FILAMENT: Final = Material(0.92, 1.2, colour="#f6f6f6")  # 0.8 mm passes 47%
_SOLDER_MASK: Final = Material(0.15, colour="#25874b")
_LIGHTS_CASE: Final = Material(0.6, colour="#fff3c4")
_PEG_ALBEDO: Final = 0.15
_METAL: Final = Material(colour="#c2a552")
_WOOD: Final = Material(colour="#cdab7e")
_AIR: Final = 0.01
_PIN_TAILS: Final = 1.5
_HEIGHTS: Final = {p.value: p.height for p in vars(parts).values() if isinstance(p, parts.Part)}
# Of the spacer, the floor, the guide, the halo and the face.
LAYERS: Final = {
    "spacer": (0, d.SHEET, WHITE),
    "floor": (d.SHEET + _AIR, d.FLOOR_TOP - _AIR, CLEAR),
    "guide": (d.FLOOR_TOP, d.FLOOR_TOP + d.SHEET, WHITE),
    "halo": (d.FLOOR_TOP + d.SHEET, d.FACE_TOP - d.SHEET - _AIR, WHITE),
    "face": (d.FACE_TOP - d.SHEET, d.FACE_TOP, OPAL),
}


def light_places(files: Path) -> tuple[list[Point], list[Point]]:
    """On the quadrants, and on the hub."""
    quadrant, hub = (
        [part.at for part in made.circuit_board(files, name)[1] if part.value == parts.LIGHT.value]
        for name in ("quadrant", "hub")
    )
    return d.all_round(*quadrant), hub


def plate(files: Path) -> Bodies:
    """What the light meets: the sheets, the circuit boards, the die, its rods and the dome."""
    bodies = {
        name: Body(slab(made.sheet(files, name), bottom, top), material)
        for name, (bottom, top, material) in LAYERS.items()
    }
    paint = slab(made.sheet(files, "face", "ENGRAVE"), d.FACE_TOP + _AIR, d.FACE_TOP + 2 * _AIR)
    dome = made.printed(files, "dome")
    dome = _raised(dome, popper.DOME_TOP - dome.bounding_box()[5])
    quadrant = _circuit_board(files, "quadrant", 0)
    return {
        **bodies,
        "engraving": Body(paint, BLACK),
        **{f"quadrant{kind}": Body(_four(s), material) for kind, (s, material) in quadrant.items()},
        **{f"hub{kind}": body for kind, body in _circuit_board(files, "hub", d.HUB_TOP).items()},
        "die": Body(_raised(made.printed(files, "die"), d.HUB_TOP), BLACK),
        "dome": Body(dome, _WHITE_FILAMENT),
        "rods": Body(popper.rods(), CLEAR),
    }


def pegs(files: Path, colours: Mapping[str, Colour], turns: Mapping[str, float]) -> Bodies:
    return {
        f"peg in {hole}": Body(
            made.printed(files, f"pegs-{colour}")
            .rotate((0, 0, turns.get(hole, 0)))
            .translate((*HOLE_PLACES[hole], d.FLOOR_TOP)),
            Material(_PEG_ALBEDO, colour=PAINT[colour]),
        )
        for hole, colour in colours.items()
    }


def whole(files: Path, computer: Computer) -> Bodies:
    walls = case.standing(made.sheet(files, f"walls-{computer.mount}"))
    base = slab(made.sheet(files, "base"), d.BASE_TOP - d.SHEET, d.BASE_TOP)
    pillar, spring = made.printed(files, "pillars"), made.printed(files, "spring")
    feet = _rods(15, d.TABLE_TOP, d.BASE_TOP - d.SHEET, case.FEET)
    return {
        **plate(files),
        **_fixings(),
        "spring": Body(_raised(spring, popper.RING_BOTTOM), Material(colour="#e8862c")),
        "pillars": Body(joined(pillar.translate((*at, d.BASE_TOP)) for at in d.PILLARS), BLACK),
        **{f"{side} wall": Body(wall, _WOOD) for side, wall in walls.items()},
        "base": Body(base, _WOOD),
        "feet": Body(feet, BLACK),
        "speaker": Body(case.SPEAKER, BLACK),
        "computer": Body(computer.board, _SOLDER_MASK),
        "computer's sockets": Body(joined(port.socket for port in computer.ports), _METAL),
        "computer's standoffs": Body(computer.standoffs(), _METAL),
        "ribbon": Body(computer.lead, Material(colour="#9aa0a8")),
    }


def plugs(computer: Computer) -> Bodies:
    every = joined(port.plug for port in computer.ports)
    return {"computer's plugs": Body(every, BLACK), "lights' plug": Body(LIGHTS_PLUG, BLACK)}


def _fixings() -> Bodies:
    across, under, hub_under = 6.4, -d.PCB, d.HUB_TOP - d.PCB  # an M3 hexagon's corners
    hub_screws, corners = d.all_round(d.HUB_SCREW), d.all_round(d.TIES[0])
    small = [
        _rods(across, under - 5, under, d.all_round(*d.TIES)),
        _rods(across, d.BASE_TOP, d.BASE_TOP + 5, corners),
        _rods(5.7, hub_under - 1.7, hub_under, [*hub_screws, *d.DIE_SCREWS]),
        _rods(5.7, 0, 1.7, hub_screws),
    ]
    stops = _rods(popper.STOP_DIAMETER, d.HUB_TOP, d.HUB_TOP + popper.STOP_HEIGHT, d.PILLARS)
    return {
        "posts": Body(_rods(across, d.BASE_TOP, under, d.all_round(*d.POSTS)), _METAL),
        "standoffs": Body(_rods(across, d.HUB_TOP, under, hub_screws), _METAL),
        "stops": Body(stops, _METAL),
        "nuts and screws": Body(joined(small), _METAL),
    }


def _circuit_board(files: Path, name: str, top: float) -> Bodies:
    """Each part fills its courtyard, except a light, whose own shape matters to the rays."""
    outline, footprints = made.circuit_board(files, name)
    bottom, lights, others = top - d.PCB, [], []
    for value, (x, y), angle, courtyard, underneath, pins in footprints:
        height, room = _HEIGHTS.get(value, 0), courtyard & outline
        face, back, way = (bottom, top, -1) if underneath else (top, bottom, 1)
        if value == parts.LIGHT.value:
            light = block((-2.5, 2.5), (-2.5, 2.5), (top, top + height))
            lights.append(light.rotate((0, 0, angle)).translate((x, y, 0)))
        elif height:
            others.append(slab(room, *sorted((face, face + way * height))))
        if not pins.is_empty:
            others.append(slab(pins, *sorted((back, back - way * _PIN_TAILS))))
        if value == parts.SWITCH.value:
            others.append(rod(3.3, top, top + d.SWITCH_HEIGHT, (x, y)))
    return {
        "": Body(slab(outline, bottom, top), _SOLDER_MASK),
        "'s lights": Body(joined(lights), _LIGHTS_CASE),
        "'s parts": Body(joined(others), BLACK),
    }


def _rods(diameter: float, bottom: float, top: float, places: Iterable[Point]) -> Manifold:
    return joined(rod(diameter, bottom, top, place) for place in places)


def _raised(solid: Manifold, height: float) -> Manifold:
    return solid.translate((0, 0, height))


def _four(solid: Manifold) -> Manifold:
    return joined(solid.rotate((0, 0, 90 * seat)) for seat in range(4))
