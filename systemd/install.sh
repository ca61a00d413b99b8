#!/bin/sh
# Installs this checkout or bundle as a new release, from the lock file. It restarts no table and replaces no config.
#
#   install.sh [CONFIG]   A table or a pit. A new table gets its accounts, and CONFIG becomes its table.toml.
#   install.sh --desk     The computer from which the floor is deployed. It gets Ansible as well.
#   install.sh --next     For `croupier floor --deploy`: the release is put in place, and not made current.
#
# With DESTDIR it writes under that folder only, and leaves the running system alone.
set -eu
umask 022
root=${DESTDIR:+$(realpath -m "$DESTDIR")}
export DESTDIR="$root"
python=${PYTHON:-/usr/bin/python3}
extras=${EXTRAS:-}
etc=$root/etc/croupier
home=$root/opt/croupier

fail() { echo "$1" >&2; exit 1; }

mode=${1:-} config=
case $#:$mode in
    0: | 1:--next) ;;
    1:--desk) extras="$extras deploy" ;;
    1:[!-]*)
        [ -f "$1" ] || fail "$1 is not a file. Name a table's config, such as config/blackjack.toml."
        [ ! -e "$etc/table.toml" ] || fail "This table has a config, $etc/table.toml. Edit that, and run: sudo $0"
        config=$(realpath "$1")
        ;;
    *) fail "Usage: sudo $0 [CONFIG | --desk]" ;;
esac
[ -n "$root" ] || [ "$(id -u)" = 0 ] || fail "Installing takes root. Run: sudo $0 $*"
cd "$(dirname "$0")/.."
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
    # pip's settings are ignored, since any could name a server. The lists come from the lock file, and lack nothing.
    PIP_CONFIG_FILE=/dev/null "$release/bin/python" -m pip --isolated install --quiet --disable-pip-version-check \
        --no-index --find-links wheels --no-cache-dir --no-deps --require-hashes \
        $(printf -- '-r wheels/%s.txt ' ${extras:-table} own) ||
        fail "A wheel is missing or damaged, or the disk is full, so nothing has changed. Unpack the bundle again."
    [ ! -d licences ] || cp -r licences "$release/"
}

from_registry() {
    make_environment "$tools"
    "$tools/bin/python" -m pip install --quiet --disable-pip-version-check 'uv>=0.13,<0.14' ||
        fail "PyPI cannot be reached, so nothing has changed. Install from a bundle, as docs/install.md says."
    UV_PROJECT_ENVIRONMENT=$release "$tools/bin/uv" sync --quiet --frozen --no-dev --no-editable --no-cache \
        --compile-bytecode --python "$python" ${extras:+$(printf -- '--extra %s ' $extras)}
}

! grep -qsi '^[^#]*postgres[a-z]*://' "$etc/pit.toml" || extras="$extras postgres"
# A computer that is the desk stays one.
[ ! -e "$home/current/bin/ansible-playbook" ] || extras="$extras deploy"
mkdir -p "$home" "$etc"
release=$home/$(date -u +%Y%m%d-%H%M%S)
tools=$(mktemp -d)
mkdir "$release"
trap 'rm -rf "$tools" "$release"' EXIT
trap 'exit 1' HUP INT TERM
if [ -d wheels ]; then from_bundle; else from_registry; fi
cp -r docs config systemd "$release/"
"$release/bin/croupier" --help >/dev/null

if [ "$mode" = --next ]; then
    # The deployment checks the config that this release is to run, which may not be the one that is installed.
    trap 'rm -rf "$tools"' EXIT
    ln -sfn "$(basename "$release")" "$home/next"
    exit
fi

for each in "$config" "$etc/table.toml" "$etc/pit.toml"; do
    [ ! -e "$each" ] || "$release/bin/croupier" check "$each" >/dev/null ||
        fail "The new release refuses $each, so nothing has changed. Mend what it says, and run this again."
done
trap 'rm -rf "$tools"' EXIT
sh "$release/systemd/activate.sh"
echo "Installed $release. A program that is running keeps its old release until it is restarted."

if [ -n "$config" ]; then
    sed "s|^journal *=.*|journal = \"$root/var/lib/croupier/journal.sqlite3\"|" "$config" >"$etc/table.toml"
fi
broker=$root/etc/mosquitto/conf.d/croupier.conf
if grep -qs '^allow_anonymous true' "$broker"; then
    echo "Warning: this broker has no accounts, so anyone at the screen is a supervisor. Run: sudo croupier staff" >&2
elif [ -n "$config" ] && [ -e "$etc/people.toml" ]; then
    "$release/bin/croupier" staff
elif [ "$mode" != --desk ] && [ ! -e "$broker" ] && [ ! -e "$etc/pit.toml" ]; then
    if [ -n "$root" ] || getent passwd mosquitto >/dev/null; then
        "$release/bin/croupier" staff
    else
        echo "Mosquitto is not installed. For a table, install it and run: sudo croupier staff" >&2
    fi
fi
