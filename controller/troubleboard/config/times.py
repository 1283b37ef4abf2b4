"""Time, which is in whole milliseconds, and the settings for how patient the board is."""

from typing import Annotated, Final

from msgspec import Meta, Struct

Milliseconds = Annotated[int, Meta(ge=0, le=86_400_000)]

NEVER: Final = -(10**15)
FOREVER: Final = 10**15

# A button that has been down this long is stuck. No hold can be set to take longer.
STUCK_BUTTON_MS: Final = 60_000


class Times(Struct, frozen=True):
    debounce: Annotated[int, Meta(ge=0, le=50)] = 10
    settle: Milliseconds = 300
    double_pop: Milliseconds = 700
    pop_grace: Milliseconds = 250
    tumble: Annotated[int, Meta(ge=0, le=400)] = 400
    fix_wrong: Milliseconds = 1500
    fix_missing: Milliseconds = 5000
    hold: Annotated[int, Meta(ge=1000, le=STUCK_BUTTON_MS)] = 3000
    long_hold: Annotated[int, Meta(ge=1000, le=STUCK_BUTTON_MS)] = 10_000
    chatter_window: Milliseconds = 3000
    chatter_recovery: Milliseconds = 10_000
    celebration: Milliseconds = 3000
    slow_save: Milliseconds = 3000
    computer_pause: Milliseconds = 2500
    dim: Milliseconds = 300_000
    sleep: Milliseconds = 900_000
    fix_counting: Milliseconds = 4000
    early_pop: Milliseconds = 3000
    fix_early_pop: Milliseconds = 800
