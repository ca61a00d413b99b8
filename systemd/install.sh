#!/bin/sh
# Installs this checkout as a new release, from the lock file. It starts nothing and replaces no config.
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

home=$root/opt/croupier
mkdir -p "$home" "$root/etc/croupier" "$root/usr/local/bin"
release=$home/$(date -u +%Y%m%d-%H%M%S)
tools=$(mktemp -d)
mkdir "$release"
trap 'rm -rf "$tools" "$release"' EXIT
"$python" -m venv "$tools" || fail "This Python cannot make an environment. Run: sudo apt install python3-venv"
"$tools/bin/python" -m pip install --quiet --disable-pip-version-check 'uv>=0.13,<0.14'
extra=
! grep -qsi '^[^#]*postgres[a-z]*://' "$root/etc/croupier/pit.toml" || extra=--extra=postgres
UV_PROJECT_ENVIRONMENT=$release "$tools/bin/uv" sync --quiet --frozen --no-dev --no-editable --no-cache \
    --compile-bytecode --python "$python" $extra
cp -r docs config "$release/"
"$release/bin/croupier" --help >/dev/null
if [ -e "$root/etc/croupier/table.toml" ]; then
    "$release/bin/croupier" check "$root/etc/croupier/table.toml" >/dev/null ||
        fail "The new release refuses the table's config, so nothing has changed. Correct it, and run this again."
fi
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
