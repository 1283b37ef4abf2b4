#!/usr/bin/env bash
# The browser tests that are too long for every run: whole games in Chromium, Firefox and WebKit,
# double taps, outages and guests. Run it on Debian after changing the page. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)
"${as_root[@]}" apt-get update -q
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends \
  caddy chromium-headless-shell firefox-esr fonts-dejavu-core webkit2gtk-driver xauth xvfb
./run --version
.venv/bin/python -m pip install --quiet -e '.[test,browsers]'

# Debian 12 has no geckodriver.
export PATH="$PATH:$PWD/.venv/geckodriver/bin"
if ! command -v geckodriver >/dev/null; then
  command -v micromamba >/dev/null || { echo "Put geckodriver or micromamba on PATH." >&2; exit 1; }
  micromamba create -y -q -p "$PWD/.venv/geckodriver" -c conda-forge geckodriver
fi

TROUBLE_NO_SKIPS=1 xvfb-run -a -s '-screen 0 1600x1000x24' ./run test -m long tests/browser "$@"
