#!/usr/bin/env bash
# An installed `trouble` prepares a card with real wheels. pip must be able to install from them with
# no index, and Trixie's own cloud-init must run the hook.
set -euo pipefail
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

bash .ci/card-pins.sh
git diff --exit-code -- controller/troubleboard/card/'*.txt'

card=$scratch/root/boot/firmware
PYTHONPATH=tests python -c "
import pathlib, sys
from support import imager
imager.write(pathlib.Path(sys.argv[1]), imager.TRIXIE)" "$card"
uv venv --quiet --seed "$scratch/laptop"
uv pip install --quiet --python "$scratch/laptop" .
cd "$scratch"
laptop/bin/trouble sd-card "$card" --board cardboard | tail -n 4
(cd "$card/troubleboard" && sha256sum --check --quiet checksums && du -sh .)

wheel=$(echo "$card"/troubleboard/wheels/*.whl)
for python in 3.11 3.13; do
  echo "troubleboard[pi,mcp23017,mqtt] @ file://$wheel" |
    uv pip compile --quiet - --no-index --find-links "$card/troubleboard/wheels/$python" \
      --python-version $python --python-platform aarch64-manylinux_2_36 >/dev/null
done
laptop/bin/python -m pip install --quiet --no-index --no-deps --force-reinstall "$wheel"
[ "$(laptop/bin/trouble --version)" = "$(trouble --version)" ]
echo "The card's wheels are complete, and hold this build"

# shellcheck disable=SC2016 # apt fills in the field
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
mkdir -p apt/lists/partial
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >apt/sources
apt=(apt-get -qq -o "Dir::Etc::SourceList=$scratch/apt/sources" -o Dir::Etc::SourceParts=/dev/null
  -o "Dir::State::Lists=$scratch/apt/lists" -o "Dir::Cache=$scratch/apt" -o APT::Sandbox::User=root)
"${apt[@]}" update
"${apt[@]}" download cloud-init
dpkg-deb --extract cloud-init_*.deb cloud-init
uv pip install --quiet --python laptop configobj jinja2 jsonpatch jsonschema pyyaml requests
PYTHONPATH=$checkout/tests:cloud-init/usr/lib/python3/dist-packages \
  laptop/bin/python "$checkout/tests/cloud_init/check.py" "$card"
