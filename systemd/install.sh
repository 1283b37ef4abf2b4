#!/bin/sh
# Makes a Raspberry Pi boot into play. TROUBLE_ROOT names a scratch root, for tests.
set -eu
umask 022

usage() {
  cat <<EOF
Usage: sudo systemd/install.sh [OPTION]...
Install troubleboard as a service, or upgrade it. Earlier choices stay until they are changed.

  --board NAME      cardboard, printed, rev1 or rev2; or own, for one that you calibrate
  --lights spi|pwm  the light driver: spi on GPIO10 (the default), or pwm on GPIO18
  --lan, --no-lan   open the page to the local network, or close it (the default)
  --private         let only paired browsers watch; --no-private lets anyone (the default)
  --config FILE     replace the configuration with this file, and keep the old one beside it
  --wheels FOLDER   install from the wheels that trouble sd-card fetched, with no network
  --dry-run         print what would be done, and change nothing; off a Pi, as on a new Pi 4
  --uninstall       remove everything but the saved games and an edited configuration
EOF
}

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
user=troubleboard
begin='# troubleboard: from here, written by its installer'
end='# troubleboard: to here'
not_started=3
board='' lights='' lan='' private='' config='' wheels='' dry_run=no uninstall=no settling=no
pretending=no needs_reboot=no was_running=no is_undone=no has_lock=no

# shellcheck source=systemd/trial.sh
. "$here/trial.sh"

name_paths_under() {
  root=$1
  opt=$root/opt/troubleboard
  current=$opt/current
  previous=$opt/previous
  etc=$root/etc/troubleboard
  state=$root/var/lib/troubleboard
  cache=$root/var/cache/troubleboard
  unit=$root/etc/systemd/system/trouble.service
  clock_unit=$root/etc/systemd/system/trouble-clock.service
  upgrade_unit=$root/etc/systemd/system/trouble-upgrade.service
  card_unit=$root/etc/systemd/system/trouble-card.service
  wanted_at_boot=$root/etc/systemd/system/multi-user.target.wants
  udev_rules=$root/etc/udev/rules.d/70-troubleboard.rules
  polkit_rules=$root/etc/polkit-1/rules.d/50-troubleboard.rules
  no_audio=$root/etc/modprobe.d/troubleboard.conf
  i2c_module=$root/etc/modules-load.d/troubleboard.conf
  link=$root/usr/local/bin/trouble
  boot=$root/boot/firmware/config.txt
  tree=$root/proc/device-tree/compatible
  reboot_note=$root/run/troubleboard-awaits-reboot
}

die() {
  printf 'install.sh: %s\n' "$1" >&2
  exit "${2:-1}"
}

run() {
  if [ $dry_run = yes ]; then printf 'would run: %s\n' "$*"; else "$@"; fi
}

# put SOURCE FILE: replace a file whole or not at all, so that a power cut leaves a Pi that boots.
put() {
  if cmp -s "$1" "$2"; then return; fi
  if [ $dry_run = yes ]; then
    printf 'would write: %s\n' "$2"
    return
  fi
  mkdir -p "$(dirname "$2")"
  cat "$1" >"$2.new"
  sync "$2.new"
  mv "$2.new" "$2"
  sync "$(dirname "$2")"
}

# point LINK TARGET: the same for a symbolic link.
point() {
  if [ $dry_run = yes ]; then
    printf 'would link: %s -> %s\n' "$1" "$2"
    return
  fi
  mkdir -p "$(dirname "$1")"
  ln -sfn "$2" "$1.new"
  mv -T "$1.new" "$1"
  sync "$(dirname "$1")"
}

# A pretended Pi has none of this computer's packages, users or groups.
ask() {
  [ $pretending = no ] && "$@"
}

is_there() {
  [ -e "$1" ] || [ -L "$1" ]
}

remove() {
  for doomed; do
    if is_there "$doomed"; then run rm -r "$doomed"; fi
  done
}

remove_if_empty() {
  if [ -d "$1" ] && [ -z "$(ls -A "$1")" ]; then run rmdir "$1"; fi
}

read_options() {
  while [ $# -gt 0 ]; do
    case $1 in
      --board=*) board=${1#*=} && check_board ;;
      --board) board=${2:-} && check_board && shift ;;
      --lights=*) lights=${1#*=} && check_lights ;;
      --lights) lights=${2:-} && check_lights && shift ;;
      --lan) lan=yes ;;
      --no-lan) lan=no ;;
      --private) private=yes ;;
      --no-private) private=no ;;
      --config) config=$(existing "$1" "${2:-}") && shift || exit ;;
      --wheels) wheels=$(existing "$1" "${2:-}") && shift || exit ;;
      --settle) settling=yes ;;
      --dry-run) dry_run=yes ;;
      --uninstall) uninstall=yes ;;
      -h | --help) usage && exit ;;
      *) die "unknown option $1; see --help" 2 ;;
    esac
    shift
  done
}

# existing OPTION PATH: prints the path in full.
existing() {
  readlink -e "$2" || die "$1 needs a path that exists" 2
}

check_board() {
  case $board in
    cardboard | printed | rev1 | rev2 | own) ;;
    *) die "--board takes cardboard, printed, rev1, rev2 or own" 2 ;;
  esac
}

check_lights() {
  [ "$lights" = spi ] || [ "$lights" = pwm ] || die "--lights takes spi or pwm" 2
}

is_pi() {
  grep -qsa raspberrypi, "$tree"
}

pretend_to_be_a_pi() {
  echo "This computer is not a Raspberry Pi. On a new Pi 4 with a 64-bit system, the installer"
  pretending=yes chip=bcm2711
  name_paths_under "$scratch/pi"
  mkdir -p "$(dirname "$boot")"
  : >"$boot"
}

check_machine() {
  is_pi || die "this computer is not a Raspberry Pi; try --dry-run, or play with ./run sim"
  chip=$(tr '\0' '\n' <"$tree" | sed -n 's/^brcm,//p')
  case $chip in
    bcm2837 | bcm2711 | bcm2712) ;;
    *) die "this Raspberry Pi ($chip) is not supported; use a Zero 2 W, a 3, a 4 or a 5" ;;
  esac
  [ -f "$boot" ] || die "$boot is missing; use Raspberry Pi OS Bookworm or Trixie"
  "$root/usr/bin/python3" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
    die "Python is older than 3.11; use Raspberry Pi OS Bookworm or Trixie"
}

# read_settings FILE KEY...: their values go to $scratch/values, one a line.
read_settings() {
  "$root/usr/bin/python3" -I "$here/read_settings.py" "$@" >"$scratch/values"
}

read_configuration() {
  chosen_board='' chosen_driver='' chosen_host='' wiring_name='' driver='' gpio='' sensor_kind=''
  chosen_private='' piper_en='' piper_pt_br='' broker='' port=''
  settings=${config:-$etc/config.toml}
  if [ -f "$etc/installer.toml" ]; then
    read_settings "$etc/installer.toml" wiring.name board.light_driver web.host web.private
    for name in chosen_board chosen_driver chosen_host chosen_private; do
      read -r "${name?}"
    done <"$scratch/values"
  fi
  if [ -f "$settings" ]; then
    read_settings "$settings" wiring.name board.light_driver board.gpio board.sensor_kind \
      speaker.piper_en speaker.piper_pt_br mqtt.broker web.port
    for name in wiring_name driver gpio sensor_kind piper_en piper_pt_br broker port; do
      read -r "${name?}"
    done <"$scratch/values"
  fi
  if [ -n "$board" ] && [ "${wiring_name:-$board}" != "$board" ]; then
    die "$settings names the board $wiring_name, which overrides --board; remove that line" 2
  fi
  board=${board:-$chosen_board}
  if [ -z "$lights" ]; then [ "$chosen_driver" = pwm ] && lights=pwm || lights=spi; fi
  if [ -z "$lan" ]; then [ "$chosen_host" = 0.0.0.0 ] && lan=yes || lan=no; fi
  if [ -z "$private" ]; then [ "$chosen_private" = true ] && private=yes || private=no; fi
  case $board:$lights in
    cardboard:pwm | printed:pwm) die "the $board board's lights are on GPIO10; use --lights spi" 2 ;;
  esac
}

install_system_packages() {
  extras=pi
  wanted='python3-venv polkitd alsa-utils'
  architecture=$(ask dpkg --print-architecture || echo arm64)
  if [ "$lights" = pwm ] || [ "$driver" = pwm ]; then extras=$extras,pwm; fi
  if [ "$gpio" = rpigpio ]; then extras=$extras,rpigpio; fi
  # These drivers come only as source, and so may any package for a 32-bit system.
  if [ $extras != pi ] || [ "$architecture" != arm64 ]; then
    wanted="$wanted gcc libc6-dev python3-dev"
  fi
  if [ -n "$piper_en$piper_pt_br" ]; then
    if [ "$architecture" = arm64 ]; then
      extras=$extras,piper
    else
      echo "Piper needs a 64-bit system, so it is left out, and the recorded voice will speak."
    fi
  fi
  if [ "$sensor_kind" = mcp23017 ]; then extras=$extras,mcp23017; fi
  if [ -n "$broker" ]; then extras=$extras,mqtt; fi
  # From Python 3.13 that includes lgpio, whose bindings swig writes.
  if [ "$architecture" != arm64 ]; then wanted="$wanted swig"; fi
  # A card has wheels for the rest, and Raspberry Pi OS comes with the packages that those need.
  is_offline=${wheels:+yes}
  case $extras in *pwm* | *rpigpio* | *piper*) is_offline='' ;; esac
  if [ -f "$etc/requirements.txt" ]; then is_offline=''; fi
  if [ -n "$is_offline" ]; then return; fi
  set --
  for package in $wanted; do
    ask dpkg-query --status "$package" 2>/dev/null | grep -q '^Status: .* ok installed' ||
      set -- "$@" "$package"
  done
  if [ $# -gt 0 ]; then
    { run apt-get update -q && run apt-get install -y -q --no-install-recommends "$@"; } ||
      die "apt could not install $*; check the network and what apt said, and run this again"
  fi
}

# There are two places for an environment, and the link `current` names the one in use. The other
# is built while the game goes on. It cannot be moved afterwards: its scripts hold its path.
build_environment() {
  if [ "$(readlink "$current")" = a ]; then new=b; else new=a; fi
  remove "$opt/$new"
  run "$root/usr/bin/python3" -m venv "$opt/$new" ||
    die "Python could not make $opt/$new; check that the card has room, and run this again"
  # The Pi's packages are chosen by the markers in pyproject.toml, for this Python and processor.
  if [ -n "$wheels" ]; then
    set -- "$wheels"/troubleboard-*.whl
    set -- ${is_offline:+--no-index} --find-links "$wheels/$(python_version)" "$1[$extras]"
  else
    set -- "$(dirname "$here")[$extras]"
  fi
  if [ -f "$etc/requirements.txt" ]; then set -- "$@" --requirement "$etc/requirements.txt"; fi
  run "$opt/$new/bin/python" -m pip install --quiet --disable-pip-version-check --prefer-binary \
    "$@" || die "pip failed; check the network, and run this again"
  if [ $dry_run = no ]; then check_environment; fi
  run sync -f "$opt/$new"
}

python_version() {
  "$root/usr/bin/python3" -c 'import sys; print(*sys.version_info[:2], sep=".")'
}

check_environment() {
  version=$("$opt/$new/bin/python" -c \
    'from importlib.metadata import version; print(version("troubleboard"))')
  if "$opt/$new/bin/trouble" --version; then return; fi
  if is_upgrade; then note_failure_of "$version"; fi
  die "version $version does not run, so nothing has changed" $not_started
}

is_upgrade() {
  [ -f "$unit" ] && { [ -L "$current" ] || [ -d "$opt/venv" ]; }
}

stop_service() {
  if [ -f "$unit" ] && systemctl --quiet is-active trouble.service; then was_running=yes; fi
  if [ -f "$unit" ]; then run systemctl stop trouble.service; fi
}

install_units() {
  put "$here/70-troubleboard.rules" "$udev_rules"
  put "$here/polkit.rules" "$polkit_rules"
  put "$here/trouble-clock.service" "$clock_unit"
  put "$here/trouble.service" "$unit"
  point "$link" "${current#"$root"}/bin/trouble"
}

# The first release's environment was the folder `venv`. Scripts may still name it.
remove_old_environments() {
  for place in a b; do
    if [ "$(readlink "$current")" != $place ]; then remove "$opt/$place"; fi
  done
  remove "$opt/venv.old" "$opt/venv.spent"
  if [ -L "$current" ] && [ ! -L "$opt/venv" ]; then
    if [ -d "$opt/venv" ]; then run mv "$opt/venv" "$opt/venv.old"; fi
    point "$opt/venv" current
    remove "$opt/venv.old"
  fi
}

clean_up() {
  rm -rf "$scratch"
  if [ $has_lock = no ] || [ $settling = yes ]; then return; fi
  if [ -d "$previous" ]; then
    if [ ! -e "$previous/awaits-reboot" ]; then
      systemctl daemon-reload
      systemctl start --no-block trouble-upgrade.service
    fi
    return
  fi
  remove "$previous.new"
  if [ -n "${new:-}" ] && [ "$(readlink "$current")" != "$new" ]; then remove "$opt/$new"; fi
  if [ $was_running = yes ]; then systemctl start --no-block trouble.service; fi
}

# The unit that settles an upgrade waits its turn, since nobody is there to run it again.
take_lock() {
  mkdir -p "$root/run"
  exec 9>"$root/run/troubleboard-install.lock"
  if [ $settling = yes ]; then flock 9; fi
  flock --nonblock 9 || die "another installer is at work; wait until it has ended"
  has_lock=yes
}

install_user() {
  for group in gpio spi i2c dialout audio $user; do
    ask getent group "$group" >/dev/null || run groupadd --system "$group"
  done
  ask getent passwd $user >/dev/null ||
    run useradd --system --gid $user --home-dir "${state#"$root"}" --shell /usr/sbin/nologin $user
  if [ "${SUDO_USER:-root}" != root ]; then run usermod -aG $user "$SUDO_USER"; fi
  if [ ! -d "$state" ]; then
    run mkdir -p "$state"
    run chmod 750 "$state"
    run chown $user:$user "$state"
  fi
}

is_config_unedited() {
  cmp -s "$etc/config.toml" "$opt/config.example.toml"
}

install_configuration() {
  # It may hold the broker's password, and so may the copies that editors leave beside it.
  run mkdir -p "$etc"
  run chmod 750 "$etc"
  if [ -n "$config" ]; then
    if [ -f "$etc/config.toml" ] && ! is_config_unedited && ! cmp -s "$config" "$etc/config.toml"; then
      put "$etc/config.toml" "$etc/config.toml.replaced"
    fi
    put "$config" "$etc/config.toml"
  elif [ ! -e "$etc/config.toml" ] || is_config_unedited; then
    put "$here/config.example.toml" "$etc/config.toml"
  fi
  put "$here/config.example.toml" "$opt/config.example.toml"
  run chown :$user "$etc" "$etc/config.toml"
  run chmod 640 "$etc/config.toml"
}

install_choices() {
  {
    echo "# The installer's choices. It rewrites this file; config.toml overrides it."
    if [ "${board:-own}" != own ]; then printf '[wiring]\nname = "%s"\n' "$board"; fi
    if [ "$lights" = pwm ]; then printf '[board]\nlight_driver = "pwm"\n'; fi
    echo '[web]'
    if [ "$lan" = yes ]; then echo 'host = "0.0.0.0"'; fi
    if [ "$private" = yes ]; then echo 'private = true'; fi
  } >"$scratch/choices"
  put "$scratch/choices" "$etc/installer.toml"
}

# boot_with BLOCK: config.txt with this block in place of the last one, or at its end. A block needs
# both of its marks to be taken out, and whatever follows it stays under [all].
boot_with() {
  BLOCK=$1 awk -v begin="$begin" -v end="$end" '
    BEGIN { block = ENVIRON["BLOCK"] }
    { line = $0; sub(/\r$/, "", line) }
    line == begin { printf "%s", held; held = $0 "\n"; next }
    held == "" { printf "%s%s\n", filter, $0; filter = ""; next }
    line != end { held = held $0 "\n"; next }
    { if (block == "") filter = "[all]\n"; else print block; held = block = "" }
    END { printf "%s", held; if (block != "") print block }' "$boot"
}

# The filters keep the card right in whichever Pi it is put. A Pi 5's SPI has a clock of its own.
# The clock is fixed for pwm lights too, since config.toml may change the driver at any time.
boot_block() {
  sed '/^dtparam=spi=on/q' "$here/boot-block.txt"
  if [ "$sensor_kind" = mcp23017 ]; then printf '%s\n' dtparam=i2c_arm=on dtparam=i2c_arm_baudrate=400000; fi
  sed '1,/^dtparam=spi=on/d' "$here/boot-block.txt"
}

# The note lasts until the reboot, so that a second run before then still asks for it.
require_reboot() {
  needs_reboot=yes
  if [ $dry_run = no ]; then mkdir -p "$root/run" && : >"$reboot_note"; fi
}

install_boot_settings() {
  if [ "$sensor_kind" = mcp23017 ]; then
    echo i2c-dev >"$scratch/module"
    put "$scratch/module" "$i2c_module"
  else
    remove "$i2c_module"
  fi
  if [ ! -e "$boot.before-troubleboard" ]; then
    if grep -qF "$begin" "$boot"; then boot_with ''; else cat "$boot"; fi >"$scratch/boot"
    put "$scratch/boot" "$boot.before-troubleboard"
  fi
  boot_with "$(boot_block)" >"$scratch/boot"
  if [ -e "$reboot_note" ] || [ ! -e "$root/dev/spidev0.1" ]; then needs_reboot=yes; fi
  if cmp -s "$scratch/boot" "$boot"; then return; fi
  require_reboot
  put "$scratch/boot" "$boot"
  if [ $dry_run = yes ]; then boot_block | sed 's/^/    /'; fi
}

install_light_privileges() {
  if [ "$lights" = spi ]; then
    remove "$unit.d/pwm.conf" "$no_audio"
    remove_if_empty "$unit.d"
  elif [ "$chip" = bcm2712 ]; then
    put "$here/pwm-pi5.conf" "$unit.d/pwm.conf"
    remove "$no_audio"
  else
    put "$here/pwm.conf" "$unit.d/pwm.conf"
    printf '# On-board audio uses the same PWM as the lights.\nblacklist snd_bcm2835\n' >"$scratch/audio"
    [ -e "$no_audio" ] || require_reboot
    put "$scratch/audio" "$no_audio"
  fi
}

enable_service() {
  run udevadm control --reload
  run udevadm trigger --subsystem-match=spidev --subsystem-match=i2c-dev \
    --subsystem-match=gpio --subsystem-match='*-pio'
  run systemctl daemon-reload
  run systemctl --quiet enable trouble.service
}

try_the_first_version() {
  remove_old_environments
  if [ $needs_reboot = yes ] || starts_and_answers; then return; fi
  show_the_services_log
  die "it is installed, but does not start; see its log above, or run: sudo trouble doctor" $not_started
}

# One that fails for want of a reboot gets its trial at that reboot.
try_the_upgrade() {
  if starts_and_answers; then
    keep_upgrade
  elif [ -e "$reboot_note" ]; then
    systemctl stop trouble.service
    mark awaits-reboot
  else
    fail_upgrade
    exit $not_started
  fi
}

say_what_is_next() {
  name=$(hostname).local
  port=${port:-8765}
  echo
  if [ $needs_reboot = yes ]; then
    echo "Installed. To start the board: sudo reboot"
  else
    echo "Installed, and the board has started."
  fi
  if [ -n "$wheels" ]; then
    echo "Open http://$name:$port/ on a phone, to pair it and to test the board."
    return
  fi
  echo "Then check it: sudo trouble doctor, and sudo trouble selftest"
  if [ "$lan" = yes ]; then
    echo "From another computer, the page is at http://$name:$port/"
    runuser -u $user -- "$current/bin/trouble" pair || echo "To pair a phone: sudo trouble pair"
  else
    echo "To reach the page from another computer, run this there, and open http://127.0.0.1:$port/"
    echo "  ssh -L $port:127.0.0.1:$port ${SUDO_USER:-root}@$name"
    echo "To open the page to phones, run this installer again with --lan."
  fi
}

remove_everything() {
  if [ -f "$unit" ]; then run systemctl --quiet disable --now trouble.service; fi
  if is_config_unedited; then remove "$etc/config.toml"; fi
  if [ -f "$clock_unit" ]; then run systemctl stop trouble-clock.service; fi
  remove "$unit" "$unit.d/pwm.conf" "$clock_unit" "$udev_rules" "$polkit_rules" "$no_audio" \
    "$i2c_module" "$link" "$opt" "$cache" "$etc/installer.toml" "$reboot_note" "$state/failed-upgrade"
  remove "$upgrade_unit" "$wanted_at_boot/${upgrade_unit##*/}" "$card_unit" \
    "$wanted_at_boot/${card_unit##*/}" "${boot%/*}/troubleboard" "$state-card"
  remove_if_empty "$unit.d"
  remove_if_empty "$etc"
  if grep -qsF "$begin" "$boot"; then
    boot_with '' >"$scratch/boot"
    put "$scratch/boot" "$boot"
  fi
  if cmp -s "$boot" "$boot.before-troubleboard"; then remove "$boot.before-troubleboard"; fi
  run systemctl daemon-reload
  if [ $dry_run = no ]; then
    echo "Removed. The games stay in $state, with the user $user that owns them."
  fi
}

# Until the service stops, nothing changes for the old version. From then on, trial.sh can undo all.
install_everything() {
  read_configuration
  install_system_packages
  build_environment
  install_user
  install_boot_settings
  install_upgrade_unit
  stop_service
  if is_upgrade; then begin_trial; fi
  install_configuration
  install_units
  install_light_privileges
  install_choices
  point "$current" $new
  enable_service
}

name_paths_under "${TROUBLE_ROOT:-}"
read_options "$@"
cd /
scratch=$(mktemp -d)
trap clean_up EXIT
trap 'exit 130' HUP INT TERM
if [ $dry_run = yes ] && [ $uninstall = no ] && ! is_pi; then
  pretend_to_be_a_pi
  install_everything | sed "s|$root||g"
  exit
fi
[ $uninstall = yes ] || check_machine
[ $dry_run = yes ] || [ "$(id -u)" = 0 ] || die "this needs root; run it with sudo"
if [ $dry_run = no ]; then take_lock; fi
if [ $uninstall = yes ]; then
  remove_everything
  exit
fi
if [ $dry_run = yes ]; then
  install_everything
  exit
fi
remove "$previous.spent"
if [ -d "$previous" ]; then settle; fi
if [ $settling = yes ]; then
  [ $is_undone = no ] || exit $not_started
  exit
fi
install_everything
if [ -d "$previous" ]; then try_the_upgrade; else try_the_first_version; fi
say_what_is_next
