"""What the operating system knows of a port or a file, found out without opening it."""

import contextlib
import grp
import os
import pwd
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Final, Self

from croupier.config.reading import ConfigError

SERVICE_USER: Final = "croupier"


@dataclass(frozen=True, slots=True)
class User:
    """The user that the table will run as. Root may open anything, so its own success would prove nothing."""

    name: str
    uid: int
    groups: frozenset[int]

    @classmethod
    def of_the_table(cls, name: str | None) -> Self | None:
        """None stands for whoever runs the doctor."""
        if name is None and os.geteuid():
            return None
        try:
            entry = pwd.getpwnam(name or SERVICE_USER)
        except KeyError:
            if name:
                raise ConfigError(f"--user: there is no user {name!r}. Name the one that runs the table.") from None
            return None
        return cls(entry.pw_name, entry.pw_uid, frozenset(os.getgrouplist(entry.pw_name, entry.pw_gid)))

    def granted(self, path: Path, mode: int) -> bool:
        status = path.stat()
        shift = 6 if status.st_uid == self.uid else 3 if status.st_gid in self.groups else 0
        return not self.uid or (status.st_mode >> shift) & mode == mode


def may(user: User | None, path: Path, mode: int) -> bool:
    if user is None:
        return os.access(path, mode)
    try:
        return user.granted(path, mode) and all(user.granted(folder, os.X_OK) for folder in path.resolve().parents)
    except OSError:
        return False


def name_of(user: User | None) -> str:
    with contextlib.suppress(KeyError):
        return user.name if user else pwd.getpwuid(os.geteuid()).pw_name
    return str(os.geteuid())


def group_of(path: Path) -> str:
    gid = path.stat().st_gid
    with contextlib.suppress(KeyError):
        return grp.getgrgid(gid).gr_name
    return str(gid)


@dataclass(frozen=True, slots=True)
class Host:
    """Reads /proc, /sys, /dev and /run, under `root`."""

    root: Path = Path("/")

    def is_running(self, program: str) -> bool:
        return any(_text(process / "comm") == program for process in self._processes())

    def holders(self, device: Path) -> list[tuple[str, int]]:
        """Gives the other programs that have the device open. Only root sees those of other users."""
        found = []
        for process in self._processes():
            files = set(_open_files(process))
            # Whoever makes a pty, as socat does, holds both its ends and is the device.
            is_device = device.parent.name == "pts" and any(file.name == "ptmx" for file in files)
            if device in files and not is_device:
                found.append((_text(process / "comm"), int(process.name)))
        return found

    def stable_names(self) -> list[Path]:
        folders = (self.root / "dev/croupier", self.root / "dev/serial/by-id")
        return [name for folder in folders for name in sorted(folder.glob("*"))]

    def hidden_from_modem_manager(self, device: Path) -> bool:
        number = device.stat().st_rdev
        properties = _text(self.root / f"run/udev/data/c{os.major(number)}:{os.minor(number)}").split()
        return "E:ID_MM_CANDIDATE=1" not in properties or "E:ID_MM_DEVICE_IGNORE=1" in properties

    def latency_ms(self, device: Path) -> int:
        timer = _text(self.root / "sys/class/tty" / device.name / "device/latency_timer")
        return int(timer) if timer.isdigit() else 0

    def file_system(self, folder: Path) -> str:
        mounts = (line.split() for line in _text(self.root / "proc/mounts").splitlines())
        kinds = {Path(fields[1].replace("\\040", " ")): fields[2] for fields in mounts if len(fields) > 2}
        folder = folder.resolve()
        return next((kinds[each] for each in (folder, *folder.parents) if each in kinds), "")

    def _processes(self) -> Iterator[Path]:
        return (each for each in (self.root / "proc").glob("[0-9]*") if each.name != str(os.getpid()))


def is_open_to_all(path: Path) -> bool:
    return bool(path.stat().st_mode & stat.S_IROTH)


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""


def _open_files(process: Path) -> Iterator[Path]:
    with contextlib.suppress(OSError):
        for descriptor in (process / "fd").iterdir():
            with contextlib.suppress(OSError):
                yield descriptor.readlink()
