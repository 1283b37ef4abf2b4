#!/usr/bin/env bash
# Installs packages from bookworm-backports, by way of this machine's own Debian mirror.
set -euo pipefail
as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)

if ! apt-get indextargets 'Codename: bookworm-backports' | grep Codename >/dev/null; then
  # shellcheck disable=SC2016 # apt fills in the field
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' 'Origin: Debian' | sed -n 1p)
  echo "deb $mirror bookworm-backports main" |
    "${as_root[@]}" tee /etc/apt/sources.list.d/bookworm-backports.list >/dev/null
  "${as_root[@]}" apt-get update -q
fi
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends \
  -t bookworm-backports "$@"
