"""What happens at real tables. Each scene is acted by a Household, and must end well.

A scene returns False if the position does not allow it.
"""

from random import Random

from support import model
from support.hands import arranging_lines, home_holes, move_lines
from support.household import CHOSEN_BY_ACCIDENT, VARIANTS, Household
from support.slips import FALSE_ALARM, MishapError
from troubleboard.layout.choices import TRACK_CHOICES
from troubleboard.rules import HOLES

TRACK = [f"T{number}" for number in range(28)]
CUTS = [("powercut", "poweron"), ("unplug", "replug")]


def act_out(name, variant, seed):
    """Play one trial, and return its household. Raises MishapError."""
    random = Random(f"{name} {variant} {seed}")
    while SCENES[name](home := Household(random, variant)) is False:
        pass
    return home


def variants_of(name):
    return ["light"] if "light" in name.split() else list(VARIANTS)


def beside(hole, offsets=(-2, -1, 1, 2)):
    return [TRACK[(TRACK.index(hole) + off) % 28] for off in offsets] if hole in TRACK else []


def free(home, holes):
    return [hole for hole in holes if hole not in home.pegs]


# Parts of scenes.


def touch_a_peg(home):
    """A toddler holds up to three pegs. Most go back where they were, or near there."""
    random, hand = home.random, home.table.stage.pegs.hand
    if not hand or (len(hand) < 3 and home.pegs and random.random() < 0.45):
        on_track = [hole for hole in home.pegs if hole in TRACK]
        home.do(f"lift {random.choice([*on_track * 2, *home.pegs])}")
        return
    colour, source = random.choice(hand)
    near = free(home, [*(hole for _, hole in hand), source, *beside(source, range(1, 7))])
    holes = near if near and random.random() < 0.7 else free(home, HOLES)
    home.do(f"place {random.choice(holes)} {colour}")


def press_the_dome(home):
    home.do(home.random.choice(["pop", "pop", "hold 1.5s", "hold 3.5s", "hold 11s", "hold 11s"]))


def toddle(home, *deeds):
    for _ in range(home.random.randint(3, 10)):
        home.random.choice(deeds)(home)
        home.do(f"wait {home.random.choice([0, 0, 500, 2000, 5500])}ms")


def slip(home):
    """A miscount, or somebody else's peg carried to a target. Gives whether there was one."""
    random, moves = home.random, home.moves
    targets = {target for _, target, _ in moves}
    miscounts = [
        (source, hole, home.board.get(hole))
        for source, target, _ in moves
        for hole in beside(target)
        if home.board.get(hole) != home.turn and hole not in targets
    ]
    captures = [move for move in miscounts if move[2]]
    carried = [(hole, *move[1:]) for hole, move in home.wrong_pegs(moves)]
    if not (kinds := [kind for kind in (miscounts, captures, carried) if kind]):
        return False
    wrong = random.choice(random.choice(kinds))
    colour = home.board.get(wrong[0], home.turn)
    home.do(*move_lines(random, home.pegs, colour, wrong))
    return True


def scoop(home, fewest=3, most=6):
    """Gives the pegs that are picked up. Those on the track are the likeliest."""
    holes = sorted(home.pegs, key=lambda hole: home.random.random() + 0.5 * (hole[1] == "H"))
    stood = {hole: home.pegs[hole] for hole in holes[: home.random.randint(fewest, most)]}
    home.do(*(f"lift {hole}" for hole in stood), pace=home.random.choice([0, 20, 150]))
    home.do("wait 200ms")
    return stood


def interrupt(home):
    """Part of the way through the fix, the board is blind for a while, and nobody moves a peg."""
    home.do("wait 5.5s")
    if steps := home.random.randrange(4):
        home.obey(steps)
    cut, mend = home.random.choice(CUTS)
    home.do("wait 200ms", cut, "wait 3s", mend)


def put_back(home, pegs):
    home.do(f"wait {home.random.choice([200, 1000, 6000])}ms")
    for hole, colour in home.random.sample(sorted(pegs.items()), len(pegs)):
        home.do(f"place {hole} {colour}")


def play_another_game(home, players, pegs):
    """It is set up and begun, and then the first is taken back."""
    lines = arranging_lines(home.pegs, {}, players, pegs)
    if home.random.random() < 0.5:
        home.random.shuffle(lines)
        lines.sort(key=lambda line: line.startswith("place"))
    home.do(f"set rules.pegs={pegs} rules.partners=no", *lines, "wait 1s", "pop", "wait 1s")
    if home.seen["takes_back"] != "game":
        return False
    home.table.stage.pegs.hand.clear()  # What is left over goes into the box.
    home.do("takeback")
    return home.settle()


def roll_for_a_light(home, captures=False):
    """A computer in light gets the turn, and a roll with one move. Gives that, if there is one."""
    home.turn = home.random.choice(home.in_light)
    rolls = [(die, model.moves(home.board, home.turn, die, home.rules)) for die in range(1, 7)]
    forced = [(die, min(moves)) for die, moves in rolls if len(moves) == 1]
    if not (forced := [each for each in forced if each[1][1] in home.pegs or not captures]):
        return None
    die, move = home.random.choice(forced)
    position = model.notation(home.board, home.players, home.turn, home.rules)
    home.do(f"position {position}", f"pop {die}")
    home.board = model.moved(home.board, home.turn, move)
    is_last = model.has_finished(home.board, home.turn, home.rules)
    return None if is_last else move


# The scenes.


def toddler_while_a_light_moves(home):
    """The light's move is made whatever happens, and only once the pegs are right."""
    if not roll_for_a_light(home, captures=home.random.random() < 0.5):
        return False
    home.do(f"wait {home.random.randrange(3000)}ms")
    toddle(home, touch_a_peg)
    if home.random.random() < 0.3:
        interrupt(home)
    home.obey()
    return home.settle()


def captured_by_a_light(home):
    """The victim is taken Home early, late or in the dark, or is put somewhere else."""
    random = home.random
    if not (move := roll_for_a_light(home, captures=True)):
        return False
    lines, is_right = home.way_home(move), random.random() < 0.6
    if not is_right:
        lines[1] = f"place {random.choice(free(home, HOLES))} {move[2]}"
    if random.random() < 0.4:
        begins, ends = sorted(random.choices(range(3), k=2))
        cut, mend = random.choice(CUTS)
        lines = [*lines[:begins], cut, *lines[begins:ends], mend, *lines[ends:]]
    home.do(f"wait {random.choice([1300, 2000, 3300, 9000])}ms", *lines)
    home.obey()
    if is_right and home.seen["alarms"]:
        raise MishapError(FALSE_ALARM, lines)
    return home.settle()


def toddler_with_the_dome(home):
    if not home.roll():
        return False
    toddle(home, press_the_dome)
    home.moves = []  # None may be made.
    return home.settle()


def toddler_with_pegs(home):
    home.roll()
    toddle(home, touch_a_peg)
    return home.settle(takes_back=True)


def toddler_with_both(home):
    home.roll()
    toddle(home, touch_a_peg, touch_a_peg, press_the_dome)
    return home.settle(takes_back=True)


def cut_in_a_fix(home):
    if not home.roll() or not slip(home):
        return False
    interrupt(home)
    return home.settle()


def slip_in_the_dark(home):
    if not home.roll():
        return False
    cut, mend = home.random.choice(CUTS)
    home.do(cut)
    if not slip(home):
        return False
    home.do(mend)
    return home.settle()


def cut_in_a_spill(home):
    home.roll()
    stood = scoop(home)
    guessed = list(stood)[: home.random.randint(0, 2)]
    colours = home.random.sample(list(stood.values()), len(guessed))
    home.do(*(f"place {hole} {c}" for hole, c in zip(guessed, colours, strict=True)))
    interrupt(home)
    return home.settle()


def scooped_and_mixed_up(home):
    home.roll()
    stood = scoop(home)
    colours = home.random.sample(list(stood.values()), len(stood))
    put_back(home, dict(zip(stood, colours, strict=True)))
    return home.settle()


def scooped_and_misremembered(home):
    """Some go back a few holes off, perhaps where a light showed, and the last may be left out."""
    random, pegs, targets = home.random, {}, [target for _, target, _ in home.roll()]
    for hole, colour in (stood := scoop(home, 2, 4)).items():
        others = free(home, random.choice([targets, beside(hole, range(-3, 7))]))
        others = [each for each in others if each not in stood and each not in pegs]
        pegs[random.choice(others) if others and random.random() < 0.4 else hole] = colour
    put_back(home, dict(list(pegs.items())[random.randrange(2) :]))
    return home.settle(takes_back=True)


def scooped_and_dropped_into_homes(home):
    home.roll()
    for colour in scoop(home).values():
        own, any_home = home_holes(colour), [h for c in model.ORDER for h in home_holes(c)]
        holes = free(home, own if home.random.random() < 0.7 else any_home) or free(home, HOLES)
        home.do(f"place {home.random.choice(holes)} {colour}")
    return home.settle()


def move_out_of_turn(home):
    if not home.roll():
        return False
    other = home.random.choice([colour for colour in home.players if colour != home.turn])
    if other in home.in_light:
        return False
    dice = (model.moves(home.board, other, die, home.rules) for die in range(1, 7))
    if not (moves := sorted((move for moves in dice for move in moves), key=str)):
        return False
    in_the_way = {hole for move in home.moves for hole in move[:2]}
    move = home.random.choice([move for move in moves if move[1] in in_the_way] or moves)
    home.do(*move_lines(home.random, home.pegs, other, move))
    return home.settle()


def slip_beside_a_marked_sensor(home):
    """The sensor is dead, or it sticks, under a peg that may move or where one would land."""
    holes = [hole for move in home.roll() for hole in move[:2] if hole in TRACK]
    if not holes:
        return False
    hole = home.random.choice(holes)
    home.marked.add(hole)
    home.do(f"ignore {hole}", f"stick {hole} {home.random.choice(['full', 'empty'])}")
    if not slip(home):
        return False
    home.obey_to_the_end()
    # A move onto that hole counts at the next pop, and a hold is what the board is left with.
    home.do("wait 1s", "pop", "wait 3.5s")
    return home.settle(takes_back=True)


def several_people_fixing(home):
    if not home.roll() or not slip(home):
        return False
    scoop(home, 0, 2)
    return home.settle(people=home.random.randint(2, 3))


def second_slip_in_a_fix(home):
    if not home.roll() or not slip(home):
        return False
    home.do("wait 5.5s")
    home.obey(home.random.randint(1, 3))
    for _ in range(home.random.randint(1, 4)):
        lit = free(home, [hole for hole, role in home.seen["roles"].items() if role == "place"])
        homes = [home_holes(colour)[-1] for colour in home.players]
        holes = free(home, [*lit, *homes, *(h for each in lit for h in beside(each, (-1, 1)))])
        if holes and home.held and home.random.random() < 0.6:
            home.do(f"place {home.random.choice(holes)} {home.random.choice(sorted(home.held))}")
        else:
            home.do(f"lift {home.random.choice(sorted(home.pegs))}")
    return home.settle(takes_back=True)


def boxed_and_set_up_later(home):
    """The plug is pulled before the pegs are boxed, or after. Some go back from memory."""
    home.roll()
    random, stood = home.random, dict(home.pegs)
    evening = [*(f"lift {hole}" for hole in random.sample(sorted(stood), len(stood)))]
    evening.insert(random.choice([0, len(evening)]), "powercut")
    homes = [hole for hole in stood if hole[1] == "H"]
    on_track = random.sample(sorted(home.real_board), random.randint(0, len(home.real_board)))
    remembered = random.choice([[], homes, homes + on_track, on_track + homes])
    colours = [stood[hole] for hole in remembered]
    if len(remembered) >= 2 and random.random() < 0.5:
        one, other = random.sample(range(len(colours)), 2)
        colours[one], colours[other] = colours[other], colours[one]
    morning = [f"place {hole} {colour}" for hole, colour in zip(remembered, colours, strict=True)]
    morning.insert(random.choice([0, len(morning)]), "poweron")
    home.do(*evening, "wait 8h", *morning)
    return home.settle()


def move_before_popping(home):
    """The pop is refused, so the player pops again, and then leans on the dome."""
    dice = (model.moves(home.board, home.turn, die, home.rules) for die in range(1, 7))
    moves = sorted((move for moves in dice for move in moves), key=str)
    if home.turn == home.computer or not moves:
        return False
    home.do(*move_lines(home.random, home.pegs, home.turn, home.random.choice(moves)))
    home.do(*["pop", "wait 1s", "pop", "hold 11s"][: home.random.randint(1, 4)])
    return home.settle()


def back_out_of_a_capture(home):
    """Part of the way or all of it, and the pegs go back in any order, or to each other's holes."""
    random = home.random
    if not (captures := [move for move in home.roll() if move[2]]):
        return False
    stood = dict(home.pegs)
    lines = move_lines(random, home.pegs, home.turn, random.choice(captures))
    home.do(*lines[: random.randint(2, 4)], f"wait {random.choice([0, 600])}ms")
    if home.seen["phase"] == "over":
        return False
    while home.pegs != stood and random.random() < 0.85:
        astray = [f"lift {hole}" for hole, colour in home.pegs.items() if stood.get(hole) != colour]
        vacant = [hole for hole in stood if hole not in home.pegs]
        right = [f"place {hole} {stood[hole]}" for hole in vacant if home.held[stood[hole]]]
        wrong = [f"place {hole} {colour}" for hole in vacant for colour in sorted(home.held)]
        steps = wrong if wrong and random.random() < 0.2 else astray + right
        home.do(random.choice(steps), f"wait {random.choice([0, 0, 2000])}ms")
    return home.settle(takes_back=True)


def resume_after_other_colours(home):
    home.roll()
    players = model.random_players(home.random)
    return players != home.real_players and play_another_game(home, players, home.rules["pegs"])


def resume_after_another_number_of_pegs(home):
    home.roll()
    pegs = home.random.choice([n for n in (2, 3, 4) if n != home.rules["pegs"]])
    return play_another_game(home, home.random.choice([home.players, ["red", "blue"]]), pegs)


def miscount_under_the_chooser(home):
    targets = {target for _, target, _ in home.roll()}
    misses = [
        (source, hole, None)
        for source, target, _ in home.moves
        for hole in free(home, beside(target))
        if hole in TRACK_CHOICES.values() and hole not in targets
    ]
    if not misses:
        return False
    settings = home.do("hold 3.5s")["settings"]
    home.do(*move_lines(home.random, home.pegs, home.turn, home.random.choice(misses)))
    if home.do("pop", "wait 1s")["off"] or home.seen["settings"] != settings:
        raise MishapError(CHOSEN_BY_ACCIDENT, home.seen["settings"])
    return home.settle()


SCENES = {
    scene.__name__.replace("_", " "): scene
    for scene in (
        toddler_with_the_dome,
        toddler_with_pegs,
        toddler_with_both,
        cut_in_a_fix,
        slip_in_the_dark,
        cut_in_a_spill,
        scooped_and_mixed_up,
        scooped_and_misremembered,
        scooped_and_dropped_into_homes,
        move_out_of_turn,
        slip_beside_a_marked_sensor,
        several_people_fixing,
        second_slip_in_a_fix,
        boxed_and_set_up_later,
        move_before_popping,
        back_out_of_a_capture,
        resume_after_other_colours,
        resume_after_another_number_of_pegs,
        miscount_under_the_chooser,
        toddler_while_a_light_moves,
        captured_by_a_light,
    )
}
