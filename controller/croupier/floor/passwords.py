"""Each account's password, made once and then kept, and the hash of it that Mosquitto reads."""

import base64
import hashlib
import os
import secrets
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Final

from croupier.config.broker import read_password
from croupier.config.reading import ConfigError
from croupier.floor.folder import text, write

# Sixteen of these signs give 79 bits. People type them on touch screens, so no sign looks like another.
_SIGNS: Final = "abcdefghjkmnpqrstuvwxyz23456789"
_SHORTEST: Final = 12
# This is mosquitto_passwd's own number. More would slow the broker, which checks each sign-in on its only thread.
_ITERATIONS: Final = 101
_SALT_BYTES: Final = 12


class Passwords:
    def __init__(self, folder: Path, accounts: Iterable[str]) -> None:
        self._folder = folder
        # This file lists the accounts whose passwords are yet to be handed out, in case a run does not finish.
        self._owed = folder / ".owed"
        self.new = self._owed.read_bytes().decode(errors="replace").splitlines() if self._owed.exists() else []
        self._renewed: list[str] = []
        self._plain = {account: self._kept_or_made(account) for account in accounts}
        # With the same salt, an unchanged list gives unchanged files, and no broker needs new ones.
        salt = folder / ".salt"
        if not salt.exists():
            write(salt, secrets.token_hex().encode())
        self._salt = salt.read_bytes()
        self._hashes = {account: _hashed(plain, self._salt, account) for account, plain in self._plain.items()}

    def renew(self, account: str) -> None:
        """Makes a new password. Its file keeps the old password until `save_renewed`."""
        self._plain[account] = _made()
        self._hashes[account] = _hashed(self._plain[account], self._salt, account)
        self._renewed.append(account)

    def save_renewed(self) -> None:
        for account in self._renewed:
            write(self._file(account), text([self._plain[account]]))

    def announced(self) -> None:
        self._owed.unlink(missing_ok=True)

    def plain(self, account: str) -> str:
        return self._plain[account]

    def for_a_bridge(self, account: str) -> str:
        """A bridge's password becomes one word in a line of Mosquitto's config."""
        password = self._plain[account]
        if not (password.isascii() and password.isprintable()) or " " in password:
            raise ConfigError(
                f"{self._file(account)}: a bridge's password is ASCII with no spaces. Delete the file to get a new one."
            )
        return password

    def lines(self, accounts: Iterable[str]) -> list[str]:
        return [f"{account}:{self._hashes[account]}" for account in accounts]

    def unlisted(self) -> list[str]:
        return sorted(file.stem for file in self._folder.glob("*.password") if file.stem not in self._plain)

    def forget_unlisted(self) -> list[str]:
        """Deletes the passwords of those who have left, so that a name that is listed again gets a new one."""
        accounts = self.unlisted()
        for account in accounts:
            self._file(account).unlink()
        return accounts

    def _file(self, account: str) -> Path:
        return self._folder / f"{account}.password"

    def _kept_or_made(self, account: str) -> str:
        file = self._file(account)
        if not file.exists():
            write(file, text([_made()]))
            self.new.append(account)
            with open(self._owed, "ab", opener=partial(os.open, mode=0o600)) as owed:
                owed.write(text([account]))
        file.chmod(0o600)
        password = read_password(f"the password of {account}", file)
        if len(password) < _SHORTEST:
            raise ConfigError(
                f"{file}: a password has at least {_SHORTEST} characters. Lengthen it, or delete the file."
            )
        return password


def _made() -> str:
    return "-".join("".join(secrets.choice(_SIGNS) for _ in range(4)) for _ in range(4))


def _hashed(password: str, floor_salt: bytes, account: str) -> str:
    salt = hashlib.sha256(floor_salt + account.encode()).digest()[:_SALT_BYTES]
    digest = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, _ITERATIONS)
    return f"$7${_ITERATIONS}${base64.b64encode(salt).decode()}${base64.b64encode(digest).decode()}"
