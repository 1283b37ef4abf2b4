"""Preparing a memory card on a laptop, so that a Pi installs troubleboard by itself."""
