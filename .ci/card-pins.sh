#!/usr/bin/env bash
# Lists the versions that `trouble sd-card` puts on a card, for each Raspberry Pi OS's Python.
# Those that are listed stay while pyproject.toml allows them. With --upgrade, it takes the newest.
set -euo pipefail
cd "$(dirname "$0")/.."
for python in 3.11 3.13; do
  uv pip compile --quiet --no-header --no-annotate --only-binary :all: pyproject.toml \
    --python-version $python --python-platform aarch64-manylinux_2_36 \
    --extra pi --extra mcp23017 --extra mqtt \
    --output-file "controller/troubleboard/card/python-$python.txt" "$@"
done
