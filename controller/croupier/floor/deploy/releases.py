"""Finds the offline bundles of the release that the desk itself runs.

The desk judges configs and works out their fingerprints with its own code, so that is the release that it installs.
"""

import io
import tarfile
import zipfile
from pathlib import Path, PurePosixPath

from croupier.config import fingerprints


def bundles_in(folder: Path) -> dict[str, Path]:
    """Gives the bundles, by the kind of computer that each is for.

    A file that is damaged, or is of another release, is passed over.
    """
    found = {}
    for path in sorted(folder.glob("croupier-*.tar")):
        try:
            target, software = _described(path)
        except (OSError, KeyError, ValueError, tarfile.TarError, zipfile.BadZipFile):
            continue
        if software == fingerprints.software():
            found[target] = path
    return found


def _described(path: Path) -> tuple[str, str]:
    read: dict[str, bytes] = {}
    with tarfile.open(path, "r:") as bundle:
        for member in bundle:
            for pattern in ("wheels/target", "wheels/croupier-*.whl"):
                if PurePosixPath(member.name).match(pattern) and (file := bundle.extractfile(member)):
                    read[pattern] = file.read()
    with zipfile.ZipFile(io.BytesIO(read["wheels/croupier-*.whl"])) as wheel:
        own = (name for name in wheel.namelist() if name.partition("/")[0] in fingerprints.PACKAGES)
        return read["wheels/target"].decode().strip(), fingerprints.of_files((name, wheel.read(name)) for name in own)
