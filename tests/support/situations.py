"""A script for each situation that the page has a sentence for, and what the page should say."""

from functools import cache

from troubleboard.sim.script.replay import Replay

FACING = "position red=T5,H,H,H blue=T8,H,H,H turn=red\n"
APART = "position red=T5,H,H,H blue=T20,H,H,H turn=red\n"
ALL_HOME = "position red=H,H,H,H blue=H,H,H,H turn=red\n"
TAKING = f"{FACING}pop 3\nwait 1s\n"
CHOOSER = f"{FACING}hold 3.2s\n"
COMPUTER = "set computers.red=easy computer_pause=9s\n"
SAFE = "rules safe_start=yes\nposition red=T{} blue=T14 turn=red\npop {}\n"
WINNING_MOVE = "pop 1\nwait 1s\nlift T27\nplace RF1\nwait 1s\n"
LAST_PEG = "red=T27,F4,F3,F2"
WON = f"position {LAST_PEG} blue=T20,H,H,H turn=red\n{WINNING_MOVE}"
WON_OF_THREE = f"position {LAST_PEG} green=T9,H,H,H blue=T20,H,H,H turn=red\n{WINNING_MOVE}"
RED_HAS_WON = "red=F4,F3,F2,F1"
PARTNERS = "rules partners=yes\nposition {} green=T9,H,H,H blue={} yellow=H,H,H,H turn=red\n"
HOMES = "setup red blue\nwait 1s\n"
TIE = f"{HOMES}pop 4\nwait 1s\npop 4\n"
BLUE_IN_LIGHT = "set computers.blue=easy\nlight blue\n"
NO_SENSORS = "set board.sensor_kind=none\n"
CAPTURED_BY_LIGHT = f"{BLUE_IN_LIGHT}position red=T8,H blue=T5,H turn=blue\ndie 3\nwait 9s"
OFFERING = f"{NO_SENSORS}position red=T5,T9,H blue=T15,H,H turn=red\npop 6\n"
WON_IN_LIGHT = f"{NO_SENSORS}position {LAST_PEG} {{}} blue=T20,H,H,H turn=red\npop 1\nwait 12s"


SITUATIONS = [
    ("setUp.empty", "", "Stand four pegs"),
    ("setUp", "place T3 red", "Fill the Home of each colour that plays"),
    ("ready", "setup green blue", "Green and Blue are ready: Green pops"),
    ("ready.computer", COMPUTER + HOMES, "ready: pop"),
    ("partnersLacking.lit", f"rules partners=yes\n{HOMES}", "set up green and yellow too"),
    ("chooser.open", CHOOSER, "any peg in the turquoise hole"),
    ("chooser.selected", f"{CHOOSER}lift RH1\nplace BF2", "Blue: Easy computer. Pop the dome to"),
    ("off", f"{CHOOSER}lift RH1\nplace T24\nwait 1s\npop\nwait 20s", "switched off"),
    ("rollOff", f"{HOMES}pop 6", "Red popped 6. Now Blue pops"),
    ("tie", TIE, "Red and Blue tie for the highest"),
    ("turn.starts", f"{HOMES}pop 6\nwait 1s\npop 2", "Blue popped 2. Red starts"),
    ("turn", FACING, "Red's turn"),
    ("turn.toWin", "position red=F4,T26 blue=T8,H turn=red", "a 4 wins the game"),
    ("noMove", f"{ALL_HOME}pop 2", "Red popped 2 and has no move, so Blue"),
    ("noMove.six", "position red=T27 blue=T9 turn=red\npop 6", "Red cannot play that 6"),
    (
        "noMove.tries",
        f"rules tries=3\n{ALL_HOME}pop 3",
        "Red popped 3 and has no move, but has 2 more tries",
    ),
    ("noMove.barred", SAFE.format(12, 2), "but a peg on its own START is safe. Blue pops"),
    ("noMove.barred.six", SAFE.format(8, 6), "is safe. The 6 still earns another pop"),
    ("finished.halfway", PARTNERS.format(LAST_PEG, "H,H,H,H") + WINNING_MOVE, "wins if Blue does"),
    ("turn.again.six", f"{APART}pop 6\nwait 1s\nlift T5\nplace T11", "Red goes again"),
    ("move", f"{APART}pop 2", "Red popped 2: move a lit peg"),
    ("enter", f"{ALL_HOME}pop 6", "from Home onto START"),
    ("move.orEnter", f"{APART}pop 6", "or move another"),
    ("capture.forced", TAKING, "capture the blue peg at the arrow, and send it Home. At T8."),
    ("capture", "position red=T2,H blue=T8,H turn=red\npop 6", "or capture the blue peg at"),
    ("capture.begun", f"{TAKING}lift T5", "To capture, put the blue peg back"),
    ("capture.victimHome", f"{TAKING}lift T8\nplace BH4", "To finish the capture, put Red"),
    ("move.unaided", f"set hints=none\n{TAKING}", "Red popped 3: make your move"),
    ("turn.computer", COMPUTER + FACING, "Red is the computer"),
    (
        "computerMoves",
        f"set hints=none\n{COMPUTER}{ALL_HOME}die 6\nwait 9s",
        "along the arrow. From the red Home to T0",
    ),
    ("computerMoves.capture", f"{COMPUTER}{FACING}die 3\nwait 9s", "send the blue peg Home"),
    (
        "fix.move",
        f"{FACING}lift BH1\nplace T9\nwait 6s",
        "put a blue peg where it points. From T9 to the blue Home",
    ),
    (
        "fix.move.byColour",
        f"{FACING}lift T5\nplace T11\nlift T8\nplace T18\nwait 6s",
        "Bring a red peg to the arrow",
    ),
    ("fix.lift", f"{FACING}place RH4 red\nwait 6s", "Lift the peg at the arrow. At the red Home"),
    ("fix.lift.spare", f"{HOMES}rules quick\npop\nwait 1s", "This game takes two pegs each"),
    (
        "fix.lift.swap",
        f"{TAKING}lift T8\nplace BH4\nlift T5\nplace T8\nwait 1s\nundo\nlift BH4\nplace T5",
        "and put a blue peg there. At T8",
    ),
    ("countingMove", f"{APART}pop 3\nlift T5\nhold 3.2s\npress", "let go, lift that peg"),
    ("fix.place", f"{FACING}lift T5\nwait 6s", "Put a red peg at the arrow. At T5"),
    (
        "newOrOld",
        f"{FACING}lift T5\nplace RH4\nlift T8\nplace BH4\nwait 6s",
        "for Red and Blue, or",
    ),
    ("win", WON_OF_THREE, "Red wins!"),
    ("playOn", f"{WON_OF_THREE}wait 10s", "To play on, Green pops"),
    ("rematch", f"{WON}wait 10s", "For a rematch, put the pegs Home"),
    (
        "win.together",
        PARTNERS.format(LAST_PEG, "F4,F3,F2,F1") + WINNING_MOVE,
        "Red and Blue win together!",
    ),
    (
        "turn.forPlaces",
        f"position {RED_HAS_WON} green=T9,H,H,H blue=T20,H,H,H turn=green",
        "for 2nd place: Green pops",
    ),
    (
        "rematch.placed",
        f"position {LAST_PEG} green=F4,F3,F2,F1 blue=T20,H,H,H turn=red\n{WINNING_MOVE}wait 10s",
        "Green wins!",
    ),
    (
        "walkover",
        "position red=T5,H blue=T8,H turn=red\nlift T5\nlift RH1\nwait 6s\nhold 3.2s",
        "Blue wins by walkover",
    ),
    ("ready.alone", "setup red", "against the computer, or fill another Home with four pegs"),
    ("capture.light", BLUE_IN_LIGHT + TAKING, "Red popped 3: land on the blue light at"),
    ("fix.captured", CAPTURED_BY_LIGHT, "Blue has captured the red peg at the arrow"),
    ("lightMoves", f"{NO_SENSORS}{APART}pop 2", "Red popped 2, and the light moves by itself"),
    ("lightMoves.capture", f"{NO_SENSORS}{FACING}pop 3", "and captures the blue peg"),
    ("offered", OFFERING, "Red popped 6: pop when the move that you want lights up"),
    ("chooser.open.dome", NO_SENSORS + CHOOSER, "The choices light up one by one"),
    ("chooser.offered", f"{NO_SENSORS}{CHOOSER}wait 6s", "New game. Pop the dome to choose that"),
    ("playOn.dome", WON_IN_LIGHT.format("green=T9,H,H,H"), "or hold the dome to choose a new"),
    ("rematch.ready", WON_IN_LIGHT.format(""), "Pop the dome for a rematch"),
    ("link.cable", f"{FACING}unplug", "check the cable"),
]


@cache
def state_after(script):
    return Replay().play(f"{script}\nwait 1s")
