#!/usr/bin/env bash
# Plays a game for a real Home Assistant, which needs a newer Python and packages of its own.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

micromamba create --quiet --yes --prefix "$scratch/python" --override-channels \
  --channel conda-forge python=3.14
python=$scratch/python/bin/python
uv pip install --quiet --python "$python" 'homeassistant==2026.12.*'
pins=$(find "$scratch/python/lib/python3.14" -name package_constraints.txt)
uv pip install --quiet --python "$python" --constraint "$pins" aiohasupervisor paho-mqtt
PYTHONPATH=tests "$python" tests/home_assistant/check.py "$PWD/.venv/bin/python"
