#!/bin/sh
# Copies a journal or an archive as of one instant, even while it is being written, and verifies the copy.
# `cp` would miss what is still in the -wal file, and SQLite's `.backup` starts again at every write.
set -eu
umask 077
PATH=$PATH:$(dirname "$0")  # cron's own does not lead to croupier

fail() { echo "$1" >&2; exit 1; }

[ $# = 2 ] || fail "Usage: croupier-backup JOURNAL COPY"
case $1 in postgres*://*) fail "That archive is in PostgreSQL. Back it up with pg_dump." ;; esac
[ -r "$1" ] || fail "$1 cannot be read. Check the path, and use sudo."
[ ! -e "$2" ] || fail "$2 exists. Name a new file."
partial=$(mktemp "$2.XXXXXX") || fail "$2 cannot be made. Check that its disk is mounted and may be written."
trap 'rm -f "$partial" "$partial-journal"' EXIT
trap 'exit 1' HUP INT TERM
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
[ "$(stat -c %a "$2")" = 600 ] || echo "Warning: that disk keeps no permissions, so others can read $2." >&2
