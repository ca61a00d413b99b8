#!/bin/sh
# Installs this folder, which `croupier floor` wrote, on its computer: sudo sh install.sh
# It restarts nothing. With DESTDIR it writes under that folder only, and leaves the running system alone.
set -eu
cd "$(dirname "$0")"
root=${DESTDIR:-}
[ -n "$root" ] || [ "$(id -u)" = 0 ] || { echo "Installing takes root. Run: sudo sh $0" >&2; exit 1; }

mkdir -p "$root/etc/croupier"
install -m 600 croupier/* "$root/etc/croupier/"
if [ -f roster.json ]; then
    # The pit reads it again whenever it changes, so it cannot be one of its credentials.
    install -m 640 roster.json "$root/etc/croupier/"
    [ -n "$root" ] || chgrp croupier-pit /etc/croupier/roster.json || echo "For a pit here, install it and run this again." >&2
fi
[ -f mosquitto/croupier.conf ] || exit 0

# AppArmor lets Mosquitto read under conf.d, and judges a link by where it leads. The settings name the link, so they
# also suit a computer where that is still a folder.
home=$root/etc/mosquitto/conf.d/croupier
named=$root/etc/mosquitto/croupier
mkdir -p "$root/etc/mosquitto/conf.d"
if [ -d "$named" ] && [ ! -L "$named" ]; then mv -T "$named" "$home"; fi
install -d -m 750 "$home"
install -m 600 mosquitto/* "$home/"
chmod 640 "$home/croupier.conf"
ln -sfT conf.d/croupier "$named"
ln -sfT croupier/croupier.conf "$home.conf"
[ ! -d systemd ] || install -D -m 644 systemd/croupier.conf "$root/etc/systemd/system/mosquitto.service.d/croupier.conf"

if [ -z "$root" ]; then
    # Mosquitto reads its settings as root, which under AppArmor has no right to another's files.
    chown mosquitto:mosquitto "$home"/*
    chown root:mosquitto "$home" "$home/croupier.conf"
    systemctl daemon-reload
fi
