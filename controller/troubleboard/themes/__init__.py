"""Themes: the colours, rhythms, effects, sentences and recordings of a board, as data."""
