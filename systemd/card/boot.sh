#!/bin/sh
# Installs what `trouble sd-card` has put on the card. It tries at every boot, until its stamp is on
# the disk. FAT suffers from power cuts, so the log is kept elsewhere and only copied to the card.
set -u

root=${TROUBLE_ROOT:-}
card=$root/boot/firmware/troubleboard
stamp=$root/var/lib/troubleboard-card
log=$root/var/log/troubleboard-install.log
failure=$root/run/troubleboard-card-failed
state=$root/var/lib/troubleboard
not_started=3

# put SOURCE FILE: replace a file whole or not at all.
put() {
  cmp -s "$1" "$2" || { cat "$1" >"$2.new" && sync "$2.new" && mv "$2.new" "$2" && sync -f "$2"; }
}

tell() {
  echo "$(date '+%F %T') $*"
  put "$log" "$card/log.txt"
}

fail() {
  : >"$failure"
  tell "$@"
  exit 1
}

# The unit gives way as soon as the game starts. A board that has a game to play shows that instead.
show_progress() {
  systemctl --quiet is-enabled trouble.service 2>/dev/null ||
    systemd-run --quiet --unit trouble-progress --property PrivateTmp=yes \
      --property Conflicts=trouble.service --property Before=trouble.service \
      /usr/bin/python3 -I -S "$card/systemd/card/show_progress.py" "$card" "$failure"
}

install_from_the_card() {
  set -- --wheels "$card/wheels" --lan --private
  if [ -f "$card/board" ]; then set -- "$@" --board "$(cat "$card/board")"; fi
  if [ -f "$card/config.toml" ]; then set -- "$@" --config "$card/config.toml"; fi
  sh "$card/systemd/install.sh" "$@"
}

take_pairing_key() {
  rm -f "$state/pairing.key"
  install -m 600 -o troubleboard -g troubleboard "$card/pairing.key" "$state/pairing.key"
  sync -f "$state"
}

# Anybody who plugs the card into a laptop could read these.
clear_secrets() {
  rm -f "$card/config.toml" "$card/pairing.key"
}

if cmp -s "$card/checksums" "$stamp"; then
  clear_secrets
  hostname >"$root/run/troubleboard-hostname"
  put "$root/run/troubleboard-hostname" "$card/hostname"
  put "$log" "$card/log.txt"
  exit
fi

tell "Installing from the card. The time is only right if the Pi has found a network."
(cd "$card" && sha256sum --check --quiet checksums) ||
  fail "The card's files are not whole. Run trouble sd-card again, and eject the card safely."
show_progress
install_from_the_card
status=$?
[ $status = 0 ] || [ $status = $not_started ] ||
  fail "The installer failed, as it says above. It tries again at the next boot."
if [ -f "$card/pairing.key" ]; then take_pairing_key; fi
put "$card/checksums" "$stamp"
clear_secrets
[ $status = 0 ] || fail "The new version did not start, as it says above."
tell "Done. The Pi's addresses are: $(hostname -I)"
if [ -e "$root/run/troubleboard-awaits-reboot" ] || ! systemctl --quiet is-active trouble.service; then
  # cloud-init sets the user and the Wi-Fi up only once, so it must not be cut short.
  if command -v cloud-init >/dev/null; then timeout 900 cloud-init status --wait >/dev/null; fi
  tell "Rebooting, to start the board."
  systemctl reboot
fi
