#!/usr/bin/env bash
# The package runs outside the checkout, and its dependencies resolve for other machines.
set -euo pipefail
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

resolve() { uv pip compile --quiet pyproject.toml --output-file "$scratch/pins" --upgrade "$@"; }
for python in 3.11 3.13; do
  for platform in x86_64-manylinux_2_36 windows x86_64-apple-darwin aarch64-apple-darwin; do
    resolve --python-version $python --python-platform $platform --only-binary :all: --extra test
  done
  pi=(--python-version "$python" --python-platform aarch64-manylinux_2_36)
  resolve "${pi[@]}" --only-binary :all: --extra pi --extra mcp23017 --extra mqtt
  resolve "${pi[@]}" --extra rpigpio --extra pwm
done

micromamba create --quiet --yes --prefix "$scratch/newest" --override-channels \
  --channel conda-forge python=3.15
git clone --quiet . "$scratch/clone"
CC=false PIP_NO_CACHE_DIR=1 "$scratch/newest/bin/python" "$scratch/clone/run" \
  replay tests/scenarios/turns.txt
echo "./run sets itself up on Python 3.15 with no compiler"

uv build --quiet --out-dir "$scratch/dist"
cd "$scratch"
for source in dist/*.whl "git+file://$checkout"; do
  rm -rf venv state address
  uv venv --quiet venv
  uv pip install --quiet --python venv "$source"
  venv/bin/trouble sim --no-browser --port 0 --state-dir state --script tour >address &
  simulator=$!
  until grep -q http address; do kill -0 $simulator; sleep 0.1; done
  page=$(grep -o 'http[^ ]*' address)
  status=0
  for path in "" api/state; do
    curl --silent --show-error --fail --noproxy '*' --output /dev/null "$page$path" || status=1
  done
  kill $simulator
  wait $simulator
  [ $status = 0 ]
  echo "trouble sim runs from $source"
done

if uv pip list --python venv 2>&1 | grep -Ei 'paho|mcp230|pytest'; then
  echo "The base install has a package that is meant to be optional."
  exit 1
fi
cp -r "$checkout/docs/recipes" .
uv pip install --quiet --python venv pytest ./recipes/pcf8575
rm recipes/pcf8575/trouble_pcf8575.py
venv/bin/python -m pytest -q recipes
echo "The recipes' tests pass, with the plug-in installed as a package of its own"
