#!/bin/sh
# Copies a journal or an archive as of one instant, even while it is being written, and verifies the copy.
# `cp` would miss what is still in the -wal file.
set -eu
umask 077

fail() { echo "$1" >&2; exit 1; }

[ $# = 2 ] || fail "Usage: croupier-backup JOURNAL COPY"
[ -r "$1" ] || fail "$1 cannot be read. Check the path, and use sudo."
[ ! -e "$2" ] || fail "$2 exists. Name a new file."
partial=$(mktemp "$2.XXXXXX")
trap 'rm -f "$partial"' EXIT
python3 - "$1" "$partial" <<'END'
import pathlib, sqlite3, sys
try:
    source = sqlite3.connect(pathlib.Path(sys.argv[1]).absolute().as_uri() + "?mode=ro", uri=True)
    source.execute("VACUUM INTO ?", (sys.argv[2],))
except sqlite3.Error as error:
    sys.exit(f"{sys.argv[1]} was not copied: {error}. Check that it is a journal, and that the copy has room.")
END
sync "$partial"
croupier journal verify "$partial"
mv "$partial" "$2"
sync "$(dirname "$2")"
