"""The list of scripts that `make lint-js` passes over only shrinks."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
FIRST_RELEASE = {
    "demo": "demo guide",
    "display": "bar dealer felt keyboard keys menu picker players sheet staff stakes table",
    "pit": "asking felt floor panel pit plot replay reports rounds story words",
    "web": "cards dom language link money remedies",
}


def test_only_scripts_of_the_first_release_that_are_still_there_are_exempt():
    released = {
        f"controller/croupier/{package}/static/{name}.js"
        for package, names in FIRST_RELEASE.items()
        for name in names.split()
    }
    exempt = (ROOT / "tools/scripts/exempt.txt").read_text().splitlines()
    assert [file for file in exempt if file not in released] == [], "A new script cannot be exempt."
    assert [file for file in exempt if not (ROOT / file).exists()] == [], "Take these off the list."
