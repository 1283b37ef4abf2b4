"""Hands for tests: the script lines that carry out a move on a table's real pegs."""

from support.model import initial


def home_holes(colour):
    return [f"{initial(colour)}H{n}" for n in range(1, 5)]


def move_lines(random, pegs, colour, move):
    """One of the orders in which a move can be made. `pegs` is the real colour in each hole."""
    source, target, victim = move
    if source[1:] == "H":
        source = random.choice([hole for hole in home_holes(colour) if hole in pegs])
    lift, land = f"lift {source}", f"place {target} {colour}"
    if not victim or target not in pegs:  # A light peg goes Home by itself.
        return [lift, land]
    free = random.choice([hole for hole in home_holes(victim) if hole not in pegs])
    take, send = f"lift {target}", f"place {free} {victim}"
    return random.choice(
        [
            [take, send, lift, land],
            [take, lift, send, land],
            [take, lift, land, send],
            [lift, take, send, land],
            [lift, take, land, send],
        ]
    )


def arranging_lines(pegs, board, players, pegs_each=4):
    """Lift every peg that is out of place, and then stand them as `board` has them."""
    wanted = dict(board)
    for colour in players:
        at_home = pegs_each - list(board.values()).count(colour)
        holes = sorted(home_holes(colour), key=lambda hole: pegs.get(hole) != colour)
        wanted |= dict.fromkeys(holes[:at_home], colour)
    lifts = [f"lift {hole}" for hole, colour in pegs.items() if wanted.get(hole) != colour]
    return lifts + [f"place {h} {colour}" for h, colour in wanted.items() if pegs.get(h) != colour]


def board_of(state):
    """The game's pegs in a state, as the model writes them."""
    return {
        peg if peg[0] == "T" else initial(colour) + peg: colour
        for colour, pegs in state["pegs"].items()
        for peg in pegs
        if peg != "H"
    }
