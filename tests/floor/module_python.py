"""Runs the Ansible module that comes on its standard input: `module_python.py FOLDER`.

A module brings its library as source in a zip, and compiling that is most of its time. So bytecode is kept in FOLDER.
"""

import marshal
import os
import sys
import zipimport
from hashlib import sha256
from pathlib import Path

_compile_source = zipimport._compile_source
_FOLDER = Path(sys.argv.pop())


def _compiled_once(name, source):
    kept = _FOLDER / sha256(source).hexdigest()
    if not kept.exists():
        partial = kept.with_suffix(f".{os.getpid()}")
        partial.write_bytes(marshal.dumps(_compile_source(name, source)))
        partial.replace(kept)
    return marshal.loads(kept.read_bytes())


zipimport._compile_source = _compiled_once
exec(sys.stdin.buffer.read(), {"__name__": "__main__"})
