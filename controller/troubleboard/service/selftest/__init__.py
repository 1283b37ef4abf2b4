"""`trouble selftest`: trying every part of a board whose wiring is known."""
