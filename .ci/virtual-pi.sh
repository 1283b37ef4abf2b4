#!/usr/bin/env bash
# Builds the virtual Pi, and checks the installer and the service in it: see docs/testing.md.
#
#   virtual-pi.sh [bookworm|trixie] [ARGUMENTS FOR PYTEST]
#   virtual-pi.sh [bookworm|trixie] boot [--help]
set -euo pipefail
cd "$(dirname "$0")/.."

suite=bookworm
case ${1:-} in bookworm | trixie) suite=$1 && shift ;; esac

as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)
"${as_root[@]}" apt-get update -q
packages=(cpio debian-archive-keyring device-tree-compiler dosfstools e2fsprogs kmod mmdebstrap mtools
  xz-utils)
qemu=(qemu-system-arm qemu-utils)
if grep -qx VERSION_CODENAME=bookworm /etc/os-release; then
  bash .ci/backports.sh "${qemu[@]}"
else
  packages+=("${qemu[@]}")
fi
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends \
  "${packages[@]}"
./run --version
.venv/bin/python -m pip install --quiet -e '.[test]' uv
micropython=$(bash .ci/micropython.sh)

# Root is for the image, whose files have many owners.
python=("${as_root[@]}" env "PATH=$PWD/.venv/bin:$micropython:$PATH:/usr/sbin" PYTHONPATH=tests
  "TROUBLE_SUITE=$suite" python -B)
if [ "${1:-}" = boot ]; then
  exec "${python[@]}" -m virtual_pi.look_around "$suite" "${@:2}"
fi
exec "${python[@]}" -m pytest -p no:cacheprovider -m virtual_pi -v -rA --durations=0 tests/virtual_pi "$@"
