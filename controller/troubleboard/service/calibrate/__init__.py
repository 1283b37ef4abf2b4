"""`trouble calibrate`: learning how a board is wired."""
