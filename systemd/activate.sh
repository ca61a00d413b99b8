#!/bin/sh
# Makes the release that holds this script the current one, and installs its units. It starts nothing.
# With DESTDIR it writes under that folder only, and leaves the running system alone.
set -eu
umask 022
cd -P "$(dirname "$0")/.."
root=${DESTDIR:-}
home=$root/opt/croupier
release=$(basename "$PWD")

put() { install -D -m "$1" "$2" "$root$3"; }
put_once() { [ -e "$root$3" ] || put "$@"; }

if [ -L "$home/current" ] && [ "$(readlink "$home/current")" != "$release" ]; then
    ln -sfn "$(readlink "$home/current")" "$home/previous"
fi
ln -sfn "$release" "$home/current"
mkdir -p "$root/usr/local/bin"
ln -sfn /opt/croupier/current/bin/croupier "$root/usr/local/bin/croupier"
put 755 systemd/backup.sh /usr/local/bin/croupier-backup
put 755 systemd/kiosk.py /usr/local/libexec/croupier-kiosk
for unit in systemd/*.service; do put 644 "$unit" "/etc/systemd/system/$(basename "$unit")"; done
put 644 systemd/sysusers.conf /etc/sysusers.d/croupier.conf
put 644 systemd/70-croupier.rules /etc/udev/rules.d/70-croupier.rules
put_once 644 systemd/71-croupier-names.rules /etc/udev/rules.d/71-croupier-names.rules

if [ -z "$root" ]; then
    systemd-sysusers /etc/sysusers.d/croupier.conf
    # The unit would make it too, but the doctor looks for it first.
    install -d -o croupier -g croupier -m 700 /var/lib/croupier
    systemctl daemon-reload
    udevadm control --reload
    udevadm trigger --subsystem-match=tty --subsystem-match=usb-serial
else
    mkdir -p "$root/var/lib"
    install -d -m 700 "$root/var/lib/croupier" "$root/var/lib/croupier-pit"
fi
