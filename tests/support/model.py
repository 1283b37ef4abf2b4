"""The rules once more, sharing nothing with the package: pegs walk from hole to named hole."""

from itertools import takewhile

ORDER = ["red", "green", "blue", "yellow"]
START = {"red": 0, "green": 7, "blue": 14, "yellow": 21}
PARTNER = {"red": "blue", "green": "yellow", "blue": "red", "yellow": "green"}
DEFAULT = {
    "fill_in_order": True,
    "overshoot": "stay",
    "lane_jumps": True,
    "enter_on": (6,),
    "pegs": 4,
    "safe_start": False,
    "tries": 1,
    "three_sixes": "play",
    "partners": False,
}


def initial(colour):
    return colour[0].upper()


def walk(colour, hole, steps):
    """Each hole passed, bouncing at the end of the lane; None if it comes back out of it."""
    holes, forward = [], True
    for _ in range(steps):
        if hole == f"T{(START[colour] - 1) % 28}":
            hole = f"{initial(colour)}F1"
        elif hole[0] == "T":
            hole = f"T{(int(hole[1:]) + 1) % 28}"
        else:
            forward = forward and hole[2] != "4"
            slot = int(hole[2]) + (1 if forward else -1)
            if slot == 0:
                return None, False
            hole = f"{hole[:2]}{slot}"
        holes.append(hole)
    return holes, forward


def moves(board, colour, die, rules=DEFAULT, earlier=()):
    """`board` maps each full track hole and Finish slot to its colour.

    `earlier` has each pop of this turn so far, as its die and the move made.
    """
    if loses_the_turn(die, rules, earlier):
        return set()
    own = [hole for hole, owner in board.items() if owner == colour]
    found = set()
    start = f"T{START[colour]}"
    if len(own) < rules["pegs"] and die in rules["enter_on"] and start not in own:
        found.add((f"{initial(colour)}H", start, board.get(start)))
    for hole in own:
        way, forward = walk(colour, hole, die)
        if way is None or way[-1] in own or (not forward and rules["overshoot"] == "stay"):
            continue
        target = way[-1]
        if target[0] != "T":
            free = [f"{target[:2]}{n}" for n in range(1, 5) if f"{target[:2]}{n}" not in own]
            goes_back = hole[0] != "T" and target < hole
            if rules["fill_in_order"] and (target != free[-1] or goes_back):
                continue
            if not rules["lane_jumps"] and any(h[0] != "T" and h in own and h != hole for h in way):
                continue
        found.add((hole, target, board.get(target)))
    return {
        (source, target, victim)
        for source, target, victim in found
        if not (rules["safe_start"] and victim and target == f"T{START[victim]}")
    }


def loses_the_turn(die, rules, earlier):
    return rules["three_sixes"] == "pass" and [d for d, _ in earlier[-2:]] + [die] == [6, 6, 6]


def moved(board, colour, move):
    source, target, _ = move
    return {hole: owner for hole, owner in board.items() if hole != source} | {target: colour}


def has_finished(board, colour, rules=DEFAULT):
    return sum(f"{initial(colour)}F{n}" in board for n in range(1, 5)) == rules["pegs"]


def winners(board, colour, rules=DEFAULT):
    """The side that `colour` has won for, if it has, and itself last."""
    side = [PARTNER[colour], colour] if rules["partners"] else [colour]
    return side if all(has_finished(board, each, rules) for each in side) else []


def next_turn(board, players, colour, die):
    return next_pop(board, players, colour, (die, None))[0]


def next_pop(board, players, colour, pop, rules=DEFAULT, earlier=()):
    """Who pops after `pop`, which is a die and the move made, and their turn's pops so far."""
    (die, _), turn = pop, (*earlier, pop)
    if not has_finished(board, colour, rules) and not loses_the_turn(die, rules, earlier):
        if die == 6:
            return colour, turn
        in_vain = [face for face, _ in takewhile(lambda pop: not pop[1], reversed(turn))]
        tries = len(in_vain) - in_vain.count(6)
        is_out = any(hole[0] == "T" and owner == colour for hole, owner in board.items())
        if 0 < tries < rules["tries"] and not is_out:
            return colour, turn
    at = players.index(colour)
    rest = players[at + 1 :] + players[: at + 1]
    return next((c for c in rest if not has_finished(board, c, rules)), colour), ()


def notation(board, players, turn, rules=DEFAULT):
    seats = []
    for colour in players:
        pegs = [h if h[0] == "T" else h[1:] for h, owner in board.items() if owner == colour]
        seats.append(f"{colour}={','.join(pegs + ['H'] * (rules['pegs'] - len(pegs)))}")
    return f"{' '.join(seats)} turn={turn}"


def random_board(random, players, rules=DEFAULT):
    board = {}
    for colour in players:
        lane = [f"{initial(colour)}F{n}" for n in range(1, 5)]
        holes = [f"T{n}" for n in range(28)] + lane * 2 + [f"T{START[colour]}"] * 3
        for hole in random.sample(holes, random.randint(0, rules["pegs"])):
            board.setdefault(hole, colour)
        if has_finished(board, colour, rules):
            del board[next(slot for slot in lane if slot in board)]
    return board


def random_players(random):
    return sorted(random.sample(ORDER, random.randint(2, 4)), key=ORDER.index)


def random_rules(random, players):
    return {
        "fill_in_order": random.random() < 0.5,
        "overshoot": random.choice(["stay", "bounce"]),
        "lane_jumps": random.random() < 0.5,
        "enter_on": random.choice([(6,), (1, 6), (1, 2, 3)]),
        "pegs": random.choice([1, 2, 2, 3, 4, 4]),
        "safe_start": random.random() < 0.5,
        "tries": random.choice([1, 3]),
        "three_sixes": random.choice(["play", "pass"]),
        "partners": len(players) == 4 and random.random() < 0.5,
    }


def random_table(random):
    """Players, and house rules that they can play by."""
    players = random_players(random)
    return players, random_rules(random, players)
