#!/bin/sh
# Installs this checkout or bundle as a new release, from the lock file. It starts nothing and replaces no config.
# With DESTDIR it writes under that folder only, and leaves the running system alone.
set -eu
umask 022
cd "$(dirname "$0")/.."
root=${DESTDIR:-}
python=${PYTHON:-/usr/bin/python3}

fail() { echo "$1" >&2; exit 1; }
put() { install -D -m "$1" "$2" "$root$3"; }
put_once() { [ -e "$root$3" ] || put "$@"; }

[ -n "$root" ] || [ "$(id -u)" = 0 ] || fail "Installing takes root. Run: sudo $0"
"$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
    fail "Croupier needs Python 3.11 or later, outside /home. Name one: sudo PYTHON=/usr/bin/python3.12 $0"

make_environment() {
    "$python" -m venv "$1" || fail "This Python cannot make an environment. Run: sudo apt install python3-venv"
}

from_bundle() {
    here=$("$python" -c 'import os, sys; print("ARCH=%s FOR_PYTHON=%d.%d" % (os.uname().machine, *sys.version_info[:2]))')
    [ "$here" = "$(cat wheels/target)" ] ||
        fail "This bundle is for $(cat wheels/target). For this computer, build one with: make bundle $here"
    make_environment "$release"
    # With none of pip's settings, any of which could name a server.
    PIP_CONFIG_FILE=/dev/null "$release/bin/python" -m pip --isolated install --quiet --disable-pip-version-check \
        --no-index --find-links wheels --no-cache-dir --require-hashes -r "wheels/${extra:-table}.txt" -r wheels/own.txt ||
        fail "A wheel is missing or damaged, or the disk is full, so nothing has changed. Unpack the bundle again."
}

from_registry() {
    make_environment "$tools"
    "$tools/bin/python" -m pip install --quiet --disable-pip-version-check 'uv>=0.13,<0.14' ||
        fail "PyPI cannot be reached, so nothing has changed. Install from a bundle, as docs/install.md says."
    UV_PROJECT_ENVIRONMENT=$release "$tools/bin/uv" sync --quiet --frozen --no-dev --no-editable --no-cache \
        --compile-bytecode --python "$python" ${extra:+--extra "$extra"}
}

extra=
! grep -qsi '^[^#]*postgres[a-z]*://' "$root/etc/croupier/pit.toml" || extra=postgres
home=$root/opt/croupier
mkdir -p "$home" "$root/etc/croupier" "$root/usr/local/bin"
release=$home/$(date -u +%Y%m%d-%H%M%S)
tools=$(mktemp -d)
mkdir "$release"
trap 'rm -rf "$tools" "$release"' EXIT
trap 'exit 1' HUP INT TERM
if [ -d wheels ]; then from_bundle; else from_registry; fi
cp -r docs config "$release/"
"$release/bin/croupier" --help >/dev/null
for config in "$root/etc/croupier/table.toml" "$root/etc/croupier/pit.toml"; do
    [ ! -e "$config" ] || "$release/bin/croupier" check "$config" >/dev/null ||
        fail "The new release refuses $config, so nothing has changed. Mend what it says, and run this again."
done
trap 'rm -rf "$tools"' EXIT

[ ! -L "$home/current" ] || ln -sfn "$(readlink "$home/current")" "$home/previous"
ln -sfn "$(basename "$release")" "$home/current"
ln -sfn /opt/croupier/current/bin/croupier "$root/usr/local/bin/croupier"
put 755 systemd/backup.sh /usr/local/bin/croupier-backup
put 755 systemd/kiosk.py /usr/local/libexec/croupier-kiosk
for unit in systemd/*.service; do put 644 "$unit" "/etc/systemd/system/$(basename "$unit")"; done
put 644 systemd/sysusers.conf /etc/sysusers.d/croupier.conf
put 644 systemd/70-croupier.rules /etc/udev/rules.d/70-croupier.rules
put_once 644 systemd/71-croupier-names.rules /etc/udev/rules.d/71-croupier-names.rules
put_once 644 systemd/mosquitto.conf /etc/mosquitto/conf.d/croupier.conf

if [ -z "$root" ]; then
    systemd-sysusers /etc/sysusers.d/croupier.conf
    # The unit would make it too, but the doctor looks for it first.
    install -d -o croupier -g croupier -m 700 /var/lib/croupier
    systemctl daemon-reload
    udevadm control --reload
    udevadm trigger --subsystem-match=tty --subsystem-match=usb-serial
fi
echo "Installed $release. A program that is running keeps its old release until it is restarted."
