"""The accounts of a table that is on no floor, made and installed on its own computer."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from croupier.config.floor import LONE_PROGRAMS, LoneConfig
from croupier.config.reading import ConfigError, load
from croupier.config.table import TableConfig
from croupier.floor import brokers, rights, services
from croupier.floor.configs import TABLE_CONFIG
from croupier.floor.folder import HEADING, FloorError, text, write, writing_to
from croupier.floor.passwords import Passwords
from croupier.floor.scripts import run_script
from croupier.floor.written_floor import hand_out, home_under, table_files, write_folder
from croupier_drivers.files.text_file import read_text

_FIRST_LIST: Final = b"""# Who may sign in at this table. After a change, run: sudo croupier staff

sign_in = false               # true lets the screen command nothing until a dealer signs on

[[people]]
name = "supervisor"
role = "supervisor"           # or "dealer", or "platform" for another system
"""
# Each account is listed under the section of the config that names it.
_ACCOUNTS: Final = {"mqtt": "table", "display": "display"}


def install_staff(root: Path) -> Iterator[str]:
    """Gives what to tell the installer. It stops no table that is running."""
    etc, broker = root / "etc/croupier", root / "etc/mosquitto/conf.d" / brokers.CONFIG
    people, out, config = etc / "people.toml", etc / "accounts", etc / TABLE_CONFIG
    try:
        settings = broker.read_bytes() if broker.exists() else b""
        if b"\nconnection " in settings:
            raise FloorError("This computer is part of a floor. Change the floor's list, and run `croupier floor`.")
        table = load(config, TableConfig) if config.exists() else None
        named = _naming_accounts(config, table) if table else None
        if not people.exists():
            write(people, _FIRST_LIST)
    except PermissionError:
        raise FloorError("Changing the accounts takes root. Run: sudo croupier staff") from None
    listed = load(people, LoneConfig)
    accounts = rights.on_lone_table(listed)
    with writing_to(out):
        passwords = Passwords(out / "passwords", accounts)
        files = table_files(LONE_PROGRAMS, listed.people, accounts, passwords)
        lines = brokers.lone_settings(table.mqtt.port if table else 1883, home_under(root if root.name else None))
        files[f"mosquitto/{brokers.CONFIG}"] = text([HEADING, *lines])
        write_folder(out / "table", files)
        yield from hand_out(out, listed.people, passwords)
        passwords.announced()
    has_passwords = all(
        (etc / name).exists() and (etc / name).read_bytes() == files[f"croupier/{name}"]
        for name in (f"{program}.password" for program in LONE_PROGRAMS)
    )
    listener = next(line for line in lines if line.startswith("listener"))
    if not named and has_passwords and settings.startswith(HEADING.encode()) and f"{listener}\n".encode() in settings:
        run_script(out / "table/install.sh", root, "--people")
        yield f"The people of {people} are in force."
        return
    run_script(out / "table/install.sh", root)
    if named:
        write(config, named.encode())
        config.chmod(0o644)
    systemd = services.Services(root)
    if systemd.is_active(services.TABLE):
        units = f"{services.BROKER} {services.TABLE} {services.DISPLAY}"
        yield f"To put the accounts in force, run this between rounds: sudo systemctl restart {units}"
    else:
        systemd.do("restart", services.BROKER)
        yield f"The broker admits only the people of {people}."


def _naming_accounts(path: Path, config: TableConfig) -> str | None:
    """Gives the config's text with the accounts added and all else kept, or None if it names them already."""
    given = {"mqtt": config.mqtt.username, "display": config.display.username}
    if config.mqtt.embedded or any(name not in (None, _ACCOUNTS[section]) for section, name in given.items()):
        raise ConfigError(f"{path} has a broker or accounts of its own. Remove embedded, username and password_file.")
    before = after = read_text(path, 1024 * 1024)
    for section, account in _ACCOUNTS.items():
        if given[section]:
            continue
        keys = f'\nusername = "{account}"\npassword_file = "{account}.password"'
        after, found = re.subn(rf"(?m)^\s*\[\s*{section}\s*\].*", rf"\g<0>{keys}", after, count=1)
        if not found and re.search(rf"(?m)^\s*{section}\s*[.=]", after):
            raise ConfigError(f"{path}: write the keys of {section} under a line [{section}], and run this again.")
        after += "" if found else f"\n[{section}]{keys}\n"
    return None if after == before else after
