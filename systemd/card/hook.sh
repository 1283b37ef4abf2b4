#!/bin/sh
# Raspberry Pi OS runs this from cloud-init, firstrun.sh or the kernel's command line, and may not
# run it again after a power cut. It holds up the boot, so it only leaves a unit to do the work.
set -eu

root=${TROUBLE_ROOT:-}
boot=$root/boot/firmware
units=$root/etc/systemd/system
unit=trouble-card.service

if ! cmp -s "$boot/troubleboard/systemd/card/$unit" "$units/$unit" ||
  [ ! -L "$units/multi-user.target.wants/$unit" ]; then
  mkdir -p "$units/multi-user.target.wants"
  cat "$boot/troubleboard/systemd/card/$unit" >"$units/$unit.new"
  chmod 644 "$units/$unit.new"
  sync "$units/$unit.new"
  mv "$units/$unit.new" "$units/$unit"
  ln -sf "../$unit" "$units/multi-user.target.wants/$unit"
  sync -f "$units"
  # After firstrun.sh the Pi reboots.
  if [ "${1:-}" != --at-next-boot ]; then
    systemctl daemon-reload
    systemctl start --no-block $unit
  fi
fi

words=' systemd\.run=/boot/firmware/troubleboard/.* systemd\.wants=kernel-command-line\.service'
if grep -q "$words" "$boot/cmdline.txt"; then
  sed "s|$words||" "$boot/cmdline.txt" >"$boot/cmdline.txt.new"
  sync "$boot/cmdline.txt.new"
  mv "$boot/cmdline.txt.new" "$boot/cmdline.txt"
  sync "$boot"
fi
