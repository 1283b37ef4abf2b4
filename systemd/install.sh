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
  --dry-run         print what would be done, and change nothing; off a Pi, as on a new Pi 4
  --uninstall       remove everything but the saved games and an edited configuration
EOF
}

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
user=troubleboard
begin='# troubleboard: from here, written by its installer'
end='# troubleboard: to here'
board='' lights='' lan='' dry_run=no uninstall=no pretending=no needs_reboot=no was_running=no

name_paths_under() {
  root=$1
  opt=$root/opt/troubleboard
  current=$opt/current
  etc=$root/etc/troubleboard
  state=$root/var/lib/troubleboard
  cache=$root/var/cache/troubleboard
  unit=$root/etc/systemd/system/trouble.service
  clock_unit=$root/etc/systemd/system/trouble-clock.service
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

remove() {
  for doomed; do
    if [ -e "$doomed" ] || [ -L "$doomed" ]; then run rm -r "$doomed"; fi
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
      --dry-run) dry_run=yes ;;
      --uninstall) uninstall=yes ;;
      -h | --help) usage && exit ;;
      *) die "unknown option $1; see --help" 2 ;;
    esac
    shift
  done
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
  piper_en='' piper_pt_br='' broker='' port=''
  if [ -f "$etc/installer.toml" ]; then
    read_settings "$etc/installer.toml" wiring.name board.light_driver web.host
    { read -r chosen_board && read -r chosen_driver && read -r chosen_host; } <"$scratch/values"
  fi
  if [ -f "$etc/config.toml" ]; then
    read_settings "$etc/config.toml" wiring.name board.light_driver board.gpio board.sensor_kind \
      speaker.piper_en speaker.piper_pt_br mqtt.broker web.port
    for name in wiring_name driver gpio sensor_kind piper_en piper_pt_br broker port; do
      read -r "${name?}"
    done <"$scratch/values"
  fi
  if [ -n "$board" ] && [ "${wiring_name:-$board}" != "$board" ]; then
    die "$etc/config.toml names the board $wiring_name, which overrides --board; remove that line" 2
  fi
  board=${board:-$chosen_board}
  if [ -z "$lights" ]; then [ "$chosen_driver" = pwm ] && lights=pwm || lights=spi; fi
  if [ -z "$lan" ]; then [ "$chosen_host" = 0.0.0.0 ] && lan=yes || lan=no; fi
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
  if [ "$(readlink "$current")" = a ]; then new=b old=a; else new=a old=b; fi
  remove "$opt/$new"
  run "$root/usr/bin/python3" -m venv "$opt/$new" ||
    die "Python could not make $opt/$new; check that the card has room, and run this again"
  # The Pi's packages are chosen by the markers in pyproject.toml, for this Python and processor.
  set -- "$(dirname "$here")[$extras]"
  if [ -f "$etc/requirements.txt" ]; then set -- "$@" --requirement "$etc/requirements.txt"; fi
  run "$opt/$new/bin/python" -m pip install --quiet --disable-pip-version-check --prefer-binary \
    "$@" || die "pip failed; check the network, and run this again"
  run "$opt/$new/bin/trouble" --version
  run sync -f "$opt/$new"
}

stop_service() {
  if [ -f "$unit" ] && systemctl --quiet is-active trouble.service; then was_running=yes; fi
  if [ -f "$unit" ]; then run systemctl stop trouble.service; fi
}

switch_environment() {
  put "$here/70-troubleboard.rules" "$udev_rules"
  put "$here/polkit.rules" "$polkit_rules"
  put "$here/trouble-clock.service" "$clock_unit"
  point "$current" $new
  put "$here/trouble.service" "$unit"
  point "$link" "${current#"$root"}/bin/trouble"
}

# The first release's environment was the folder `venv`. Scripts may still name it.
remove_old_environments() {
  remove "$opt/$old" "$opt/venv.old" "$opt/venv.spent"
  if [ ! -L "$opt/venv" ]; then
    if [ -d "$opt/venv" ]; then run mv "$opt/venv" "$opt/venv.old"; fi
    point "$opt/venv" current
    remove "$opt/venv.old"
  fi
}

clean_up() {
  rm -rf "$scratch"
  if [ $dry_run = yes ]; then return; fi
  if [ -n "${new:-}" ] && [ "$(readlink "$current")" != "$new" ]; then remove "$opt/$new"; fi
  if [ $was_running = yes ]; then systemctl start --no-block trouble.service; fi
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
  if [ ! -e "$etc/config.toml" ] || is_config_unedited; then
    put "$here/config.example.toml" "$etc/config.toml"
  fi
  put "$here/config.example.toml" "$opt/config.example.toml"
  # It may hold the broker's password, and so may the copies that editors leave beside it.
  run chown :$user "$etc" "$etc/config.toml"
  run chmod 750 "$etc"
  run chmod 640 "$etc/config.toml"
}

# install_choices BOARD
install_choices() {
  {
    echo "# The installer's choices. It rewrites this file; config.toml overrides it."
    if [ "${1:-own}" != own ]; then printf '[wiring]\nname = "%s"\n' "$1"; fi
    if [ "$lights" = pwm ]; then printf '[board]\nlight_driver = "pwm"\n'; fi
    if [ "$lan" = yes ]; then printf '[web]\nhost = "0.0.0.0"\n'; fi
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
  printf '%s\n' "$begin" '[all]' dtparam=spi=on
  if [ "$sensor_kind" = mcp23017 ]; then printf '%s\n' dtparam=i2c_arm=on dtparam=i2c_arm_baudrate=400000; fi
  printf '%s\n' \
    '[pi3]' core_freq=250 core_freq_min=250 '[pi02]' core_freq=250 core_freq_min=250 \
    '[pi4]' core_freq=500 core_freq_min=500 '[all]' "$end"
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
  if [ ! -e "$boot.before-troubleboard" ]; then put "$boot" "$boot.before-troubleboard"; fi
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

start_service() {
  run udevadm control --reload
  run udevadm trigger --subsystem-match=spidev --subsystem-match=i2c-dev \
    --subsystem-match=gpio --subsystem-match='*-pio'
  run systemctl daemon-reload
  run systemctl --quiet enable trouble.service
  if [ $needs_reboot = no ]; then run systemctl restart --no-block trouble.service; fi
}

say_what_is_next() {
  name=$(hostname).local
  port=${port:-8765}
  echo
  if [ $needs_reboot = yes ]; then
    echo "Installed. To start the board: sudo reboot"
  else
    echo "Installed, and the board is starting."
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
    "$i2c_module" "$link" "$opt" "$cache" "$etc/installer.toml" "$reboot_note"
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

# A power cut after any step leaves a board that plays. So the pwm driver is chosen only once its
# packages and privileges are there, and is given up before they go. A board is named only to the
# new version, since the old one may not know it.
install_everything() {
  read_configuration
  install_system_packages
  build_environment
  install_user
  install_configuration
  install_boot_settings
  stop_service
  if [ "$lights" = spi ]; then install_choices "$chosen_board"; fi
  switch_environment
  install_light_privileges
  install_choices "$board"
  remove_old_environments
  start_service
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
if [ $uninstall = yes ]; then
  remove_everything
  exit
fi
install_everything
if [ $dry_run = no ]; then say_what_is_next; fi
