"""`trouble doctor`: the checks that need nobody at the board."""
