"""A game as the sum of its events. It does no I/O and reads no clock."""
