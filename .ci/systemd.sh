#!/usr/bin/env bash
# The installer is clean for every shell, and the unit is valid and confined with each drop-in.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for shell in sh dash bash ksh; do
  shellcheck --shell=$shell systemd/*.sh systemd/card/*.sh
done
shellcheck tests/virtual_pi/debian_root.sh tests/virtual_pi/guest/usr/{bin/vcgencmd,local/sbin/pi-firmware}

# systemd-analyze verify wants the unit's program to exist.
unit=$scratch/trouble.service
sed "s|^ExecStart=/opt/troubleboard/current/bin/trouble|ExecStart=$(command -v trouble)|" \
  systemd/trouble.service >"$unit"
mkdir "$unit.d"
cp systemd/trouble-{clock,upgrade}.service systemd/card/trouble-card.service "$scratch"
systemd-analyze verify --recursive-errors=no "$scratch"/trouble-*.service

for drop_in in "" pwm-pi5.conf pwm.conf; do
  [ -z "$drop_in" ] || cp "systemd/$drop_in" "$unit.d/pwm.conf"
  systemd-analyze verify --recursive-errors=no "$unit"
  printf '%-14s' "${drop_in:-no drop-in}"
  systemd-analyze security --offline=true --threshold=25 --no-pager "$unit" | tail -n 1
done

echo "WatchdogSecs=10" >>"$unit.d/pwm.conf"
if systemd-analyze verify --recursive-errors=no "$unit" 2>/dev/null; then
  echo "systemd-analyze verify let a misspelt key pass" >&2
  exit 1
fi
