"""A badge for each of the staff: their role, name and password in a QR code, which web/static/badge.js reads."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Final

import segno
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from croupier.config.floor import Person
from croupier.floor.folder import write
from croupier.floor.passwords import Passwords
from croupier.words import _

# A scanner acts as a keyboard. None of these letters is a dealer's key, and QWERTY, AZERTY and QWERTZ all have them in
# the same places.
_START: Final = "XIXO"
_FROM_HEX: Final = str.maketrans("0123456789abcdef", "BCDEFGHJKLNPRSTU")
_END: Final = "V"

_ROLES: Final = {
    "dealer": _("Dealer"),
    "supervisor": _("Supervisor"),
    "observer": _("Observer"),
    "accountant": _("Accountant"),
}
_WARNING: Final = _("This is your password. Keep it out of sight.")


def badge_text(role: str, name: str, password: str) -> str:
    return _START + f"{role[0]}{name}/{password}".encode().hex().translate(_FROM_HEX) + _END


def write_badges(folder: Path, people: Iterable[Person], passwords: Passwords) -> Iterator[str]:
    """Gives what to tell the installer. The badge of one who has left is deleted."""
    staff = {folder / f"{person.name}.html": person for person in people if person.role in _ROLES}
    new = [
        person.name
        for file, person in staff.items()
        if write(file, _page(person, passwords.plain(person.name))) or person.name in passwords.new
    ]
    for file in set(folder.glob("*.html")) - set(staff):
        file.unlink()
    if new:
        yield f"New badges to print, from {folder}: {', '.join(new)}."


def _page(person: Person, password: str) -> bytes:
    code = segno.make_qr(badge_text(person.role, person.name, password), error="m").svg_inline(omitsize=True)
    return _template().render(name=person.name, role=_ROLES[person.role], warning=_WARNING, code=code).encode()


@cache
def _template() -> Template:
    loader = FileSystemLoader(Path(__file__).parent)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, keep_trailing_newline=True)
    return environment.get_template("badge.html.jinja")
