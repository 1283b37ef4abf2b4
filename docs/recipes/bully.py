from troubleboard.rules import HouseRules, Move, Position, legal_moves


def choose(position: Position, die: int, rules: HouseRules) -> Move:
    """Capture if it can, and otherwise move the hindmost peg."""
    moves = legal_moves(position, die, rules)  # the furthest peg first
    return next((move for move in moves if move.captures), moves[-1])
