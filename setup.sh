#!/usr/bin/env bash
# Sets Dhan Bondhu up for a demo, for its tests, or as a field box. Safe to run again.
set -euo pipefail

usage() {
  cat <<'TEXT'
usage: ./setup.sh demo [PHOTO]   set up .venv, diagnose PHOTO (or a drawn leaf) and write report.png
       ./setup.sh test           set up .venv with every extra, then lint, type-check and test
  sudo ./setup.sh pi [OPTIONS]   install or upgrade the service on Raspberry Pi OS
         --sensor NAME   sht4x (first install's default), sht3x, bme280, dht22 or none
         --hdmi          keep the login console off the screen, for a framebuffer display
         --dry-run       print every step and change nothing
         --root FOLDER   write the files under FOLDER and only print the other steps
TEXT
}

project=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
readonly project
readonly bin=$project/.venv/bin
readonly device_packages=(python3 python3-venv libfribidi0 tzdata)
readonly test_packages=(chromium espeak-ng fonts-noto-core g++ postgresql shellcheck strace systemd)
# These come from apt because pip has no libcamera, and its lgpio for Python 3.13 is an empty module.
readonly pi_packages=(python3-picamera2 python3-lgpio python3-spidev python3-numpy
  alsa-utils espeak-ng libopenblas0 libopenjp2-7)

say() { printf '%s\n' "$*" >&2; }
fail() { say "setup.sh: $*" && exit 1; }
wrong_usage() { say "setup.sh: $*" && usage >&2 && exit 2; }

# Changes to the system go through `step`, and changes to files through `put`, so a dry run shows them all.
dry_run=false root=
step() {
  if $dry_run || [[ $root ]]; then echo "would run: $*"; else "$@"; fi
}
put() { # put MODE PATH < CONTENT
  if $dry_run; then
    cat >/dev/null
    echo "would write: $2"
  else
    mkdir -p "$(dirname "$root$2")"
    cat >"$root$2.new"
    chmod "$1" "$root$2.new"
    sync "$root$2.new"
    mv "$root$2.new" "$root$2"
  fi
}

install_packages() {
  command -v dpkg-query >/dev/null || { say "This is not Debian. Install the equivalents of: $*" && return; }
  local name missing=()
  for name; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed* ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || $dry_run || [[ $root ]] ||
    fail "system packages are missing. Install them, then run this again:
  sudo apt-get update && sudo apt-get install --no-install-recommends ${missing[*]}"
  step apt-get update -qq >&2
  step env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

pip_install() { # pip_install PYTHON ARGUMENTS...
  "$1" -m pip install --quiet --disable-pip-version-check "${@:2}" >&2
}

# LiteRT has no build for a Python newer than .python-version's.
make_venv() (
  cd "$project"
  newest=$(<.python-version)
  for python in "python$newest" python3 /usr/bin/python3; do
    if "$python" -c "import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (${newest/./, }))" 2>/dev/null; then
      exec "$python" -m venv --clear .venv
    fi
  done
  fail "a Python from 3.11 to $newest is needed"
)

# A stamp names the pyproject.toml and folder that were installed, so that a second run skips pip.
prepare_venv() { # prepare_venv NAME REQUIREMENT
  local wanted name
  wanted=$(cksum <"$project/pyproject.toml")$project
  for name in "$1" all; do
    [[ -x $bin/python && $(cat "$project/.venv/installed-$name" 2>/dev/null) == "$wanted" ]] && return
  done
  say "Installing into $project/.venv ..."
  "$bin/python" -m pip --version >/dev/null 2>&1 || make_venv
  (cd "$project" && pip_install "$bin/python" --editable "$2")
  echo "$wanted" >"$project/.venv/installed-$1"
}

demo() {
  (($# <= 1)) || wrong_usage "demo takes one photo"
  local photo=${1-}
  [[ ! $photo || -e $photo ]] || fail "there is no file $photo"
  install_packages "${device_packages[@]}"
  prepare_venv device .
  if [[ ! $photo ]]; then
    photo=$project/.venv/drawing-not-a-photo.png
    "$bin/python" -c 'import sys; from device.screen.drawn_leaf import draw_leaf; draw_leaf().save(sys.argv[1])' "$photo"
    say "No photo was given, so this is a DRAWING of a leaf, put through the real model."
  fi
  say "The weather is an EXAMPLE (26 °C, 92% humidity, 80 mm of rain in a week), not a reading."
  "$bin/dhan" diagnose --temp 26 --humidity 92 --rain 80 --report report.png -- "$photo"
}

run_tests() {
  (($# == 0)) || wrong_usage "test takes no arguments"
  install_packages "${device_packages[@]}" "${test_packages[@]}"
  prepare_venv all '.[office,train,dev]'
  # Only its source is read, to check the tests' stand-in; what it depends on builds only on a Pi.
  pip_install "$bin/python" --no-deps picamera2
  cd "$project"
  "$bin/ruff" check
  "$bin/ruff" format --check
  "$bin/mypy"
  "$bin/lint-imports"
  "$bin/pytest" -n 2
  test_as_on_bookworm
}

# The oldest Python and numpy that a box has.
test_as_on_bookworm() {
  local box=$project/.venv/bookworm
  [[ -x /usr/bin/python3.11 ]] || { say "This is not Bookworm, so its Python was not tested." && return; }
  /usr/bin/python3.11 -m venv "$box"
  pip_install "$box/bin/python" --editable . numpy==1.24.2 httpx2 hypothesis playwright pytest pytest-xdist scikit-learn
  "$box/bin/pytest" -n 2 tests/rules tests/device
}

check_pi() {
  ((EUID == 0)) || fail "run this as root: sudo ./setup.sh pi"
  grep -qs 'Raspberry Pi' /proc/device-tree/model || fail "this is not a Raspberry Pi; try --dry-run"
  grep -qE '^VERSION_CODENAME=(bookworm|trixie)$' /etc/os-release ||
    fail "Raspberry Pi OS Bookworm or Trixie is needed"
  [[ $(dpkg --print-architecture) == armhf ]] || return 0
  # The only 32-bit runtime is for ARMv7 and Python 3.11, and pip chooses by the kernel's word size.
  if [[ $(uname -m) != armv7l ]] || ! grep -q bookworm /etc/os-release; then
    fail "use the 64-bit Raspberry Pi OS. 32-bit works only on Bookworm with an ARMv7 kernel
(on a Pi 4, add arm_64bit=0 to /boot/firmware/config.txt and restart)"
  fi
}

# The picamera2 of an image from before July 2024 cannot give up on a hung capture.
upgrade_camera_library() {
  step apt-get update -qq &&
    step env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --only-upgrade python3-picamera2
}

install_program() {
  local venv=/opt/dhanbondhu/venv numpy
  # picamera2 is compiled against the system's numpy, so pip may not bring another.
  numpy=$(/usr/bin/python3 -c 'import numpy; print(numpy.__version__)' 2>/dev/null) || numpy=SYSTEM_VERSION
  echo "numpy==$numpy" | put 644 /opt/dhanbondhu/constraints.txt
  step /usr/bin/python3 -m venv --system-site-packages "$venv"
  step "$venv/bin/pip" install --quiet --prefer-binary --constraint /opt/dhanbondhu/constraints.txt "$project"
  put 755 /usr/local/bin/dhan <"$project/systemd/dhan"
}

install_user() {
  local config=/var/lib/dhanbondhu/config.toml
  id dhan >/dev/null 2>&1 ||
    step useradd --system --user-group --home-dir /var/lib/dhanbondhu --shell /usr/sbin/nologin dhan
  step usermod --append --groups audio,gpio,i2c,spi,video dhan
  [[ -e $root$config ]] || put 640 "$config" <"$project/device/config.toml"
  step chown -R dhan:dhan /var/lib/dhanbondhu
}

install_overlays() { # install_overlays SENSOR
  local boot=/boot/firmware/config.txt overlays=/boot/firmware/dhanbondhu.txt sensor
  case ${1:-sht4x} in
    sht4x | sht3x | bme280) sensor="dtoverlay=i2c-sensor,${1:-sht4x}" ;;
    dht22) sensor="dtoverlay=dht11,gpiopin=4" ;;
    none) sensor="# No weather sensor." ;;
  esac
  if [[ $1 || ! -e $root$overlays ]]; then
    # The kernel sets only its first clock. On a Pi 5 that would be the board's own, which has no battery.
    printf '%s\n' '[pi5]' dtparam=rtc=off '[all]' dtparam=i2c_arm=on dtparam=spi=on \
      dtoverlay=i2c-rtc,ds3231 "$sensor" | put 755 "$overlays"
  fi
  if ! grep -qsx 'include dhanbondhu.txt' "$root$boot"; then
    { [[ ! -e $root$boot ]] || cat "$root$boot"; printf '\n[all]\ninclude dhanbondhu.txt\n'; } | put 755 "$boot"
  fi
}

install_units() {
  local unit
  for unit in "$project"/systemd/*.{service,timer,path}; do
    put 644 "/etc/systemd/system/${unit##*/}" <"$unit"
  done
  put 644 /etc/systemd/system.conf.d/dhanbondhu.conf <"$project/systemd/hardware-watchdog.conf"
  step systemctl daemon-reload
  step systemctl enable --now dhanbondhu-sync.timer dhanbondhu-poweroff.path
  step systemctl enable dhanbondhu.service
  step systemctl restart dhanbondhu.service
}

pi() {
  local sensor='' hdmi=false
  while (($#)); do
    case $1 in
      --dry-run) dry_run=true ;;
      --hdmi) hdmi=true ;;
      --root) [[ ${2-} ]] || wrong_usage "--root needs a folder"; root=$2; shift ;;
      --sensor)
        [[ ${2-} =~ ^(sht4x|sht3x|bme280|dht22|none)$ ]] || wrong_usage "unknown sensor '${2-}'"
        sensor=$2; shift ;;
      *) wrong_usage "unknown option $1" ;;
    esac
    shift
  done
  $dry_run || [[ $root ]] || check_pi
  umask 022
  install_packages "${device_packages[@]}" "${pi_packages[@]}"
  upgrade_camera_library ||
    say "picamera2 could not be upgraded. If it is from before July 2024, upgrade it when there is a network."
  install_program
  install_user
  install_overlays "$sensor"
  if $hdmi; then
    step systemctl disable getty@tty1.service
    echo 'w- /sys/class/graphics/fbcon/cursor_blink - - - - 0' | put 644 /etc/tmpfiles.d/dhanbondhu.conf
  fi
  install_units
  $dry_run || [[ $root ]] ||
    say "Installed. Edit /var/lib/dhanbondhu/config.toml, restart the Pi, then run: dhan doctor"
}

case ${1-} in
  demo) demo "${@:2}" ;;
  test) run_tests "${@:2}" ;;
  pi) pi "${@:2}" ;;
  -h | --help) usage ;;
  *) wrong_usage "choose demo, test or pi" ;;
esac
