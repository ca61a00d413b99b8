#!/bin/sh
# Packs this checkout and the wheels of its lock file, for install.sh on a computer with no network.
# `make bundle` runs it, and gives it the architecture and the Python version of that computer.
set -eu
umask 022
cd "$(dirname "$0")/.."

fail() { echo "$1" >&2; exit 1; }
uv() { .tools/bin/uv --quiet "$@"; }

[ $# = 2 ] || fail "Usage: make bundle ARCH=x86_64 FOR_PYTHON=3.11"
arch=$1 version=$2
case $arch in
    x86_64 | aarch64) ;;
    *) fail "ARCH=$arch has no wheels. Give x86_64 or aarch64, as \`uname -m\` prints at the table." ;;
esac
case $version in
    3.1[1-9] | 3.[2-9][0-9]) ;;
    *) fail "FOR_PYTHON=$version will not do. Give the table's version, from 3.11 on, in two parts such as 3.13." ;;
esac

release=$(sed -n 's/^__version__ = "\(.*\)"$/\1/p' controller/croupier/__init__.py)
name=croupier-$release-$arch-python$version
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
bundle=$work/$name
mkdir -p "$bundle/wheels" dist
cp -r systemd docs config "$bundle/"
echo "ARCH=$arch FOR_PYTHON=$version" >"$bundle/wheels/target"

# pip would judge each package's conditions by this computer, so uv chooses the packages for the other one.
list() {
    file=$bundle/wheels/$1.txt && shift
    uv export --frozen --no-dev --no-emit-project --no-header --no-annotate --output-file "$work/locked.txt" "$@"
    uv pip compile "$work/locked.txt" --no-deps --no-header --no-annotate --output-file "$work/chosen.txt" \
        --python .tools/bin/python --python-version "$version" --python-platform "$arch-manylinux_2_36"
    awk 'NR == FNR { chosen[$1]; next } /^[^ ]/ { kept = $1 in chosen; $0 = $1 " \\" } kept' \
        "$work/chosen.txt" "$work/locked.txt" >"$file"
}
list table
list postgres --extra postgres
list deploy --extra deploy

# Any wheel will do that runs on Debian 12, whose C library is 2.36. Each is checked against the lock file's hash.
.tools/bin/python -m pip download --quiet --disable-pip-version-check --dest "$bundle/wheels" --no-deps \
    --require-hashes --requirement "$bundle/wheels/postgres.txt" --requirement "$bundle/wheels/deploy.txt" \
    --only-binary :all: --python-version "$version" \
    --platform "manylinux2014_$arch" $(seq -f "--platform manylinux_2_%g_$arch" 36 -1 17) ||
    fail "A wheel for $arch and Python $version could not be had, so no bundle was made. The cause is above."

# These two wheels lack the licence that must go with them, so their source goes too. modbus-tk's is the LGPL.
mkdir "$bundle/licences"
awk '/^[^ ]/ { kept = $1 ~ /^(modbus-tk|pyserial)==/ } kept' "$bundle/wheels/table.txt" >"$work/sources.txt"
.tools/bin/python -m pip download --quiet --disable-pip-version-check --dest "$bundle/licences" --no-deps \
    --require-hashes --requirement "$work/sources.txt" --no-binary modbus-tk,pyserial ||
    fail "The licences of modbus-tk and pyserial could not be had, so no bundle was made. The cause is above."
tar -xOf "$bundle"/licences/modbus_tk-*.tar.gz --wildcards '*/license.txt' '*/copying.txt' >"$bundle/licences/modbus-tk.txt"
tar -xOf "$bundle"/licences/pyserial-*.tar.gz --wildcards '*/LICENSE.txt' >"$bundle/licences/pyserial.txt"

uv build --wheel --python .tools/bin/python --out-dir "$work/own"
own=$(basename "$work"/own/*.whl)
mv "$work/own/$own" "$bundle/wheels/"
echo "./wheels/$own --hash=sha256:$(sha256sum <"$bundle/wheels/$own" | cut -d ' ' -f 1)" >"$bundle/wheels/own.txt"

tar --create --owner 0 --group 0 --file "$work/$name.tar" --directory "$work" "$name"
mv "$work/$name.tar" dist/
sha256sum "dist/$name.tar"
