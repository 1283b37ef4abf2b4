"""The tools under `--sim`: emulated boards, and an emulated builder."""
