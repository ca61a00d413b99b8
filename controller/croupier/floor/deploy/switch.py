"""Moves this computer to a new release or new settings. Ansible runs it once, with the release that is wanted.

Nothing changes until that release has accepted the new config and the table is at a break. If the programs then fail to
start, every file is put back, a pit's archive is made fit for the old release, and that release is started again.
"""

import fcntl
import glob
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Final

from croupier.config.pit import PitConfig
from croupier.config.reading import ConfigError, load
from croupier.config.table import TableConfig
from croupier.floor import services
from croupier.floor.configs import ROSTER
from croupier.floor.deploy.archive_undo import ArchiveUndo
from croupier.floor.deploy.table_watch import QUIET_S, TableWatch
from croupier.floor.folder import FloorError
from croupier.floor.scripts import run_script

_ONLINE_S: Final = 30
_LAST_WORD_S: Final = 3
_CHANGEABLE: Final = (
    "etc/croupier",
    "etc/mosquitto/croupier",
    "etc/mosquitto/conf.d/croupier*",
    "etc/systemd/system/croupier-*.service",
    "opt/croupier/current",
    "opt/croupier/previous",
)
_PEOPLE_STAMP: Final = "etc/croupier/.people-changed"  # `install.sh --people` leaves this file.
_PEOPLE: Final = (
    _PEOPLE_STAMP,
    "etc/croupier/staff.txt",
    "etc/croupier/roster.json",
    "etc/mosquitto/conf.d/croupier/accounts",
    "etc/mosquitto/conf.d/croupier/acl",
)


class Switch:
    def __init__(self, root: Path, folder: Path, runs: str, release: str, wait_s: float) -> None:
        self._root, self._folder, self._is_table, self._wait_s = root, folder, runs == "table", wait_s
        self._home, self._etc = root / "opt/croupier", root / "etc/croupier"
        self._release, self._upgrades = self._home / release, release != "current"
        self._config = self._etc / f"{runs}.toml"
        self._units = (services.TABLE, services.DISPLAY) if self._is_table else (services.PIT,)
        self._has_broker = (folder / "mosquitto/croupier.conf").exists()
        self._systemd = services.Services(root)
        self._old_journal: Path | None = None  # This is set only if the game changes, which takes a new journal.
        self._archive: ArchiveUndo | None = None  # This is set only when a pit is upgraded.

    def run(self) -> str:
        # An interrupted deployment may have left a switch waiting. It goes first, so that the newer files win.
        fcntl.flock(os.open(self._home, os.O_RDONLY), fcntl.LOCK_EX)
        self._refuse_if_overtaken()
        new = self._checked()
        old = self._installed()
        _keep_its_records(old, new)
        if isinstance(old, TableConfig) and isinstance(new, TableConfig) and old.table.game != new.table.game:
            self._old_journal = old.table.journal
        if isinstance(new, TableConfig) and self._systemd.is_active(services.TABLE):
            self._stop_at_a_break(old if isinstance(old, TableConfig) else None, new)
        _finish_whatever_comes()
        return self._change(can_go_back=self._config.exists() and (self._home / "current").exists())

    def _is_overtaken(self) -> bool:
        """Whether people were put in force after these files came. A stamp in the future is from a wrong clock."""
        stamp, came_ns = self._root / _PEOPLE_STAMP, (self._folder / "install.sh").stat().st_ctime_ns
        return stamp.exists() and came_ns < stamp.stat().st_mtime_ns <= time.time_ns()

    def _refuse_if_overtaken(self) -> None:
        if self._is_overtaken():
            raise FloorError("A later run has changed its people, so this one's files are out of date. Deploy again.")

    def _checked(self) -> TableConfig | PitConfig:
        """Gives the new config, once `croupier check` has accepted it among the files that it will have."""
        with tempfile.TemporaryDirectory(prefix=".croupier-", dir=self._etc.parent) as trial:
            files = (*self._etc.iterdir(), *self._folder.glob("croupier/*"), *self._folder.glob(ROSTER))
            for name, file in {file.name: file for file in files}.items():
                Path(trial, name).symlink_to(file)
            config = Path(trial, self._config.name)
            done = subprocess.run([self._release / "bin/croupier", "check", config], capture_output=True, text=True)
            if done.returncode:
                cause = done.stderr.strip().replace(trial, str(self._etc))
                raise FloorError(f"Its programs are as they were, since `croupier check` refuses the config: {cause}")
            new = load(config, TableConfig) if self._is_table else load(config, PitConfig)
        if not new.mqtt.username:
            raise FloorError(f"{self._config} names no account. Add those of docs/floor.md, or give it a profile.")
        return new

    def _installed(self) -> TableConfig | PitConfig | None:
        with suppress(ConfigError):
            return load(self._config, TableConfig) if self._is_table else load(self._config, PitConfig)
        return None

    def _stop_at_a_break(self, old: TableConfig | None, new: TableConfig) -> None:
        if not old:
            raise FloorError(f"The table is running, but {self._config} is bad. Stop it between rounds, and deploy.")

        def refuse() -> None:
            self._refuse_if_overtaken()
            self.refuse_unless_closed(old, new, watch)

        with TableWatch(old) as watch:
            if not watch.await_online(_ONLINE_S):
                raise FloorError(f"The table is running, but may be in a round: {watch.failure}. Stop it, and deploy.")
            if not self._stop_when_still(watch, refuse):
                raise FloorError(
                    "It is still in play, so its programs are as they were. It needs a few seconds between rounds "
                    "with no bet on the felt."
                )

    def _stop_when_still(self, watch: TableWatch, refuse: Callable[[], None] = lambda: None) -> bool:
        """Says whether a break came in time. `refuse` raises if the table is not to be stopped after all."""
        until_s = time.monotonic() + self._wait_s + 2 * QUIET_S
        while True:
            refuse()
            if not watch.await_break(until_s):
                return False
            refuse()
            _finish_whatever_comes()
            self._systemd.do("stop", services.TABLE)
            watch.await_online(_LAST_WORD_S, online=False)
            if watch.is_between_rounds:
                return True
            # A card came in the instant before it stopped, so that round is played out on the same settings.
            self._systemd.do("start", services.TABLE)

    def _plays_on(self) -> bool:
        """A table may be dealing although the change failed, as when only its display did. It is stopped at a break."""
        config = self._installed()
        if not (isinstance(config, TableConfig) and self._systemd.is_active(services.TABLE)):
            return False
        with TableWatch(config) as watch:
            return watch.await_online(_ONLINE_S) and not self._stop_when_still(watch)

    def refuse_unless_closed(self, old: TableConfig, new: TableConfig, watch: TableWatch) -> None:
        if (self._old_journal or old.table.currency != new.table.currency) and watch.ledger_is_open:
            raise FloorError("Its game and currency stay until its tray is counted. Close the table, and deploy.")
        if self._old_journal and watch.bridge_is_down:
            raise FloorError("Its bridge is down, so the pit may lack this game's last events. Mend that, and deploy.")

    def _change(self, *, can_go_back: bool) -> str:
        started, before, aside = self._home / "started", self._folder / "before", None
        broker_before = self._brokers_settings() if started.exists() else None
        try:
            self._copy_changeable(self._root, before)
            started.unlink(missing_ok=True)
        except (OSError, subprocess.CalledProcessError) as error:
            self._systemd.do("start", *self._units)
            raise FloorError(f"Its programs are as they were, since their files could not be saved: {error}") from None
        try:
            if self._old_journal and self._old_journal.exists():
                aside = _set_aside(self._old_journal)
            if self._upgrades:
                run_script(self._release.resolve() / "systemd/activate.sh", self._root)
            self._refuse_if_overtaken()
            run_script(self._folder / "install.sh", self._root)
            if self._upgrades and can_go_back and not self._is_table:
                self._archive = ArchiveUndo(self._config)
            self._start(restart_broker=self._brokers_settings() != broker_before)
        except (FloorError, ConfigError, OSError) as error:
            if not can_go_back:
                raise FloorError(f"It is installed, but did not start: {error}") from None
            raise FloorError(f"{self._go_back(before, aside)}, since the change failed: {error}") from None
        started.touch()
        _prune(self._home)
        if self._upgrades and self._is_table:
            with suppress(FloorError):  # The kiosk's browser still has the old release's scripts.
                self._systemd.do("try-restart", services.KIOSK)
        said = "" if self._systemd.exist else "It has no systemd, so nothing was started. "
        return (said + (f"The last game's journal is in {aside}." if aside else "")).strip()

    def _start(self, *, restart_broker: bool) -> None:
        if self._has_broker:
            self._systemd.do("restart" if restart_broker else "reload-or-restart", services.BROKER)
        self._systemd.do("enable", *self._units, *([services.BROKER] if self._has_broker else []))
        self._systemd.do("restart", *self._units)
        # An old config that this release cannot read leaves only systemd's word that the table is ready.
        if self._systemd.exist and isinstance(config := self._installed(), TableConfig):
            with TableWatch(config) as watch:
                if not watch.await_online(_ONLINE_S):
                    raise FloorError(f"the table cannot be heard at its broker: {watch.failure}.")

    def _go_back(self, before: Path, aside: Path | None) -> str:
        archive_fault = ""
        try:
            if self._plays_on():
                return "It is in play on the NEW release and settings. No break came in which to put the old ones back"
            self._systemd.do("stop", *self._units)
            try:
                if self._archive:
                    self._archive.undo()
            except FloorError as error:  # The old release may accept the archive all the same.
                archive_fault = f" {error}"
            broker = self._brokers_settings()
            if self._is_overtaken():
                self._keep_people(before)
            for path in _changeable(self._root):
                _remove(path)
            self._copy_changeable(before, self._root)
            if aside and self._old_journal:
                _set_aside(self._old_journal)
                for file in aside.iterdir():
                    file.rename(self._old_journal.with_name(file.name))
            self._systemd.do("daemon-reload")
            self._start(
                restart_broker=self._brokers_settings() != broker or not self._systemd.is_active(services.BROKER)
            )
        except (FloorError, ConfigError, OSError, subprocess.CalledProcessError) as error:
            if self._upgrades and not self._is_table:
                return (
                    f"NO PIT IS RUNNING on it: its old release did not start either ({error}).{archive_fault} The "
                    "tables play on. Mend the new release's fault and deploy again, or restore the archive from before "
                    "the upgrade. Going back was tried"
                )
            return f"It is DOWN, and its old release did not start either ({error}). That was tried"
        return "It runs its old release and settings again"

    def _keep_people(self, before: Path) -> None:
        """Going back must not let in someone who has left since the old files were saved."""
        for name in _PEOPLE:
            if (self._root / name).exists() and (before / name).parent.exists():
                subprocess.run(["cp", "--archive", self._root / name, before / name], check=True, capture_output=True)

    def _brokers_settings(self) -> dict[str, bytes]:
        """Gives the files that a broker reads only as it starts."""
        files = self._root.glob("etc/mosquitto/croupier/*")
        return {file.name: file.read_bytes() for file in files if file.name not in ("accounts", "acl")}

    @staticmethod
    def _copy_changeable(source: Path, target: Path) -> None:
        """Copies with `cp`, since Python's own copies lose a file's owner."""
        for path in _changeable(source):
            folder = target / path.parent.relative_to(source)
            folder.mkdir(parents=True, exist_ok=True)
            subprocess.run(["cp", "--archive", path, folder], check=True, capture_output=True)


def _changeable(root: Path) -> list[Path]:
    """`Path.glob` would pass over a link that leads nowhere, as `current` does in the saved copy."""
    return [root / name for pattern in _CHANGEABLE for name in glob.glob(pattern, root_dir=root)]  # noqa: PTH207


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink()


def _prune(home: Path) -> None:
    """Deletes the releases that are older than all that are in use. Each is named for when it was installed."""
    in_use = [link.resolve().name for name in ("current", "previous", "next") if (link := home / name).is_symlink()]
    for release in home.glob("[0-9]" * 8 + "-" + "[0-9]" * 6):
        if release.name < min(in_use, default=""):
            shutil.rmtree(release, ignore_errors=True)


def _keep_its_records(old: TableConfig | PitConfig | None, new: TableConfig | PitConfig) -> None:
    """A config that was written by hand may name another file than the list's, which would begin empty."""
    if isinstance(old, TableConfig) and isinstance(new, TableConfig):
        key, was, now = "table.journal", old.table.journal, new.table.journal
        if old.table.id != new.table.id:
            raise FloorError(f"That computer is table {old.table.id}. Correct `computer` in the list.")
    elif isinstance(old, PitConfig) and isinstance(new, PitConfig) and isinstance(old.pit.archive, Path):
        if not isinstance(new.pit.archive, Path):
            return
        key, was, now = "pit.archive", old.pit.archive, new.pit.archive
    else:
        return
    if was != now and was.exists() and not now.exists():
        raise FloorError(
            f'Its records are in {was}, which the list would leave. Add {key} = "{was}", or move the file.'
        )


def _set_aside(journal: Path) -> Path:
    aside = Path(tempfile.mkdtemp(prefix=time.strftime("aside-%Y%m%d-"), dir=journal.parent))
    for file in (journal, *journal.parent.glob(f"{journal.name}-*")):
        with suppress(FileNotFoundError):
            file.rename(aside / file.name)
    return aside


def _finish_whatever_comes() -> None:
    """Once a program may have been stopped, a lost link or a Ctrl-C at the desk must not end this."""
    os.setpgid(0, 0)  # On the desk itself, Ansible ends its whole group of processes.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)


if __name__ == "__main__":
    try:
        print(Switch(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], sys.argv[4], float(sys.argv[5])).run())
    except (FloorError, ConfigError) as refusal:
        sys.exit(str(refusal))
