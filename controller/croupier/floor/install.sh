#!/bin/sh
# Installs this folder, which `croupier floor` wrote, on its computer: sudo sh install.sh
# It restarts nothing. With --people it installs only who may sign in, and has the broker reload that, even in mid-round.
# With DESTDIR it writes under that folder only, and leaves the running system alone.
set -eu
umask 022
cd "$(dirname "$0")"
root=${DESTDIR:-}

fail() { echo "$1" >&2; exit 1; }

# Takes a mode, an owner, a file and its folder. The file takes its place in one step, since it may be being read.
put() {
    new=$4/.new
    install -m "$1" "$3" "$new"
    [ -n "$root" ] || chown "$2" "$new"
    mv -fT "$new" "$4/$(basename "$3")"
}

case ${1:-} in
    "" | --people) ;;
    *) fail "Usage: sudo sh install.sh [--people]" ;;
esac
[ -n "$root" ] || [ "$(id -u)" = 0 ] || fail "Installing takes root. Run: sudo sh $0"

etc=$root/etc/croupier
# AppArmor lets Mosquitto read under conf.d, and judges a link by where it leads. The settings name the link, so they
# also suit a computer where that is still a folder.
home=$root/etc/mosquitto/conf.d/croupier
named=$root/etc/mosquitto/croupier

put_programs_files() {
    for file in croupier/*; do
        case $file in
            */staff.txt | */roster.json) ;;
            *.toml | *.csv | */display.pem | */pit.pem) put 644 root: "$file" "$etc" ;;
            *) put 600 root: "$file" "$etc" ;;
        esac
    done
}

# From 2.1, Mosquitto reads accounts and rights through two plugins, whose place differs between systems.
settings_for_this_mosquitto() {
    acl=$(find "$root/usr/lib" "$root/usr/lib64" "$root/usr/local/lib" -maxdepth 3 -name mosquitto_acl_file.so \
        2>/dev/null | sort | head -n 1)
    if [ -z "$acl" ]; then
        cat mosquitto/croupier.conf
    else
        sed -E "s#^(password|acl)_file #global_plugin $(dirname "$acl")/mosquitto_\1_file.so\nplugin_opt_&#" \
            mosquitto/croupier.conf
    fi
}

put_broker() {
    mkdir -p "$root/etc/mosquitto/conf.d"
    if [ -d "$named" ] && [ ! -L "$named" ]; then mv -T "$named" "$home"; fi
    install -d -m 750 "$home"
    [ -n "$root" ] || chown root:mosquitto "$home"
    for file in mosquitto/*; do
        [ "$file" = mosquitto/croupier.conf ] || put 600 mosquitto: "$file" "$home"
    done
    settings=$(mktemp -d)
    trap 'rm -rf "$settings"' EXIT
    settings_for_this_mosquitto >"$settings/croupier.conf"
    # Mosquitto reads its settings as root, which under AppArmor has no right to another's files.
    put 640 root:mosquitto "$settings/croupier.conf" "$home"
    ln -sfT conf.d/croupier "$named"
    ln -sfT croupier/croupier.conf "$home.conf"
    [ ! -d systemd ] ||
        install -D -m 644 systemd/croupier.conf "$root/etc/systemd/system/mosquitto.service.d/croupier.conf"
    [ -n "$root" ] || systemctl daemon-reload
}

people_differ() {
    for file in croupier/staff.txt roster.json; do
        [ ! -f "$file" ] || cmp -s "$file" "$etc/$(basename "$file")" || return 0
    done
    for file in mosquitto/accounts mosquitto/acl; do
        [ ! -f "$file" ] || cmp -s "$file" "$named/$(basename "$file")" || return 0
    done
    return 1
}

reload_accounts() {
    [ -f "$named/accounts" ] || fail "This computer's broker has no accounts yet. Install all of the folder: sudo sh $0"
    put 600 mosquitto: mosquitto/accounts "$named"
    put 600 mosquitto: mosquitto/acl "$named"
    [ ! -x "$root/bin/systemctl" ] || "$root/bin/systemctl" try-reload-or-restart mosquitto
}

mkdir -p "$etc"
# An earlier deployment may still be waiting for a break in play. This tells it that its own people are out of date.
if [ -n "${1:-}" ] && people_differ; then touch "$etc/.people-changed"; fi
[ -n "${1:-}" ] || put_programs_files
if [ -f mosquitto/croupier.conf ]; then
    if [ -n "${1:-}" ]; then reload_accounts; else put_broker; fi
fi

# These two tell the pit that the accounts are in place, so they come last.
[ ! -f croupier/staff.txt ] || put 644 root: croupier/staff.txt "$etc"
if [ -f roster.json ]; then
    # The pit reads it again whenever it changes, so it cannot be one of its credentials.
    if [ -n "$root" ] || getent group croupier-pit >/dev/null; then
        put 640 root:croupier-pit roster.json "$etc"
    else
        echo "For a pit here, install it and run this again." >&2
    fi
fi
