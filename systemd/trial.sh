# shellcheck shell=sh disable=SC2154 # install.sh, which reads this file, names the paths.
#
# An upgrade is on trial for as long as the folder $previous exists. That holds all that is needed
# to go back, and a copy of the installer, which trouble-upgrade.service runs after a power cut.
# The link $current changes last, so a new version that it names is wholly installed.

store_files='games.sqlite3 games.sqlite3-journal games.sqlite3.snapshot'

for_each_replaced_file() {
  for replaced in "$unit" "$unit.d/pwm.conf" "$clock_unit" "$udev_rules" "$polkit_rules" \
    "$no_audio" "$etc/installer.toml" "$link" "$current"; do
    "$1" "$replaced"
  done
}

keep_file() {
  if is_there "$1"; then cp -a "$1" "$previous.new/${1##*/}"; fi
}

bring_back() {
  if is_there "$previous/${1##*/}"; then
    mkdir -p "${1%/*}"
    cp -aT --remove-destination "$previous/${1##*/}" "$1.new"
    sync -f "${1%/*}"
    mv -T "$1.new" "$1"
  else
    remove "$1"
  fi
}

mark() {
  : >"$previous/$1"
  sync -f "$previous"
}

install_upgrade_unit() {
  put "$here/trouble-upgrade.service" "$upgrade_unit"
  point "$wanted_at_boot/trouble-upgrade.service" ../trouble-upgrade.service
}

# The service is stopped, so its store can be copied as plain files.
begin_trial() {
  if [ "$dry_run" = yes ]; then
    echo "would keep the old version and its games in: $previous"
    return
  fi
  remove "$previous.new"
  mkdir -m 700 "$previous.new"
  for name in $store_files; do
    keep_file "$state/$name" || die "there is no room for a copy of the games; free some"
  done
  for_each_replaced_file keep_file
  keep_file "$etc/config.toml"
  if [ -n "$config" ]; then cp "$config" "$previous.new/config.given"; fi
  cp "$here/install.sh" "$here/trial.sh" "$here/page_answers.py" "$previous.new"
  echo "$version" >"$previous.new/version"
  sync -f "$previous.new"
  mv -T "$previous.new" "$previous"
  sync "$opt"
}

is_same_run() {
  systemctl --quiet is-active trouble.service &&
    [ "$(systemctl show --value --property InvocationID trouble.service)" = "$1" ]
}

# It must play, serve its page, and go on for longer than the watchdog would let it hang.
starts_and_answers() {
  systemctl start trouble.service 2>/dev/null || return 1
  first_run=$(systemctl show --value --property InvocationID trouble.service)
  tries=0
  until "$root/usr/bin/python3" -I "$here/page_answers.py" "$state"; do
    tries=$((tries + 1))
    if [ $tries -ge 30 ] || ! is_same_run "$first_run"; then return 1; fi
    sleep 2
  done
  sleep 15
  is_same_run "$first_run"
}

show_the_services_log() {
  journalctl --boot --unit trouble.service --lines 25 --output cat --no-pager || true
}

# The daemon puts this in its log, and on the page.
note_failure_of() {
  echo "$1" >"$scratch/failure"
  chmod 644 "$scratch/failure"
  cp -pT --remove-destination "$scratch/failure" "$state/failed-upgrade.new"
  sync -f "$state"
  mv -T "$state/failed-upgrade.new" "$state/failed-upgrade"
}

is_switched() {
  [ "$(readlink "$current")" != "$(readlink "$previous/current")" ]
}

# An older version may refuse what a newer one has written. That is set aside, and never lost.
bring_back_the_games() {
  if [ -f "$state/games.sqlite3" ] && ! cmp -s "$state/games.sqlite3" "$previous/games.sqlite3"; then
    ln -fT "$state/games.sqlite3" "$state/games.sqlite3.failed-upgrade"
  fi
  for name in $store_files; do bring_back "$state/$name"; done
}

undo_upgrade() {
  mark undoing
  systemctl stop trouble.service
  if is_switched; then
    bring_back_the_games
    note_failure_of "$(cat "$previous/version")"
  fi
  if cmp -s "$etc/config.toml" "$previous/config.given"; then bring_back "$etc/config.toml"; fi
  for_each_replaced_file bring_back
  sync -f "$opt"
  systemctl daemon-reload
  systemctl start --no-block trouble.service
}

# The copy of the games goes first, since a family that deletes a game expects it to be gone.
end_trial() {
  mark over
  for name in $store_files; do remove "$previous/$name"; done
  remove_old_environments
  mv -T "$previous" "$previous.spent"
  sync "$opt"
  remove "$previous.spent"
}

keep_upgrade() {
  remove "$state/failed-upgrade"
  end_trial
}

# Decide a trial that is open, whatever a power cut has left of it. Sets $is_undone.
settle() {
  on_trial=$(cat "$previous/version")
  if [ -e "$previous/over" ]; then
    end_trial
  elif [ ! -e "$previous/undoing" ] && is_switched && starts_and_answers; then
    keep_upgrade
    echo "Version $on_trial has started and answered, and is kept."
  elif is_switched; then
    fail_upgrade
  else
    undo_upgrade
    end_trial
    echo "The upgrade to $on_trial was cut short, so the old version is back."
  fi
}

# shellcheck disable=SC2034 # install.sh reads $is_undone.
fail_upgrade() {
  failed=$(cat "$previous/version")
  show_the_services_log
  undo_upgrade
  end_trial
  is_undone=yes
  echo "Version $failed did not start and answer, so the old version is back, with its games."
}
