"""Runs one of the playbooks on some computers, and gives what came of it on each.

Ansible's own output is never shown. Secrets travel as files, so none is in a variable or on a command line.
"""

import json
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

import ansible_runner

from croupier.floor.folder import FloorError
from croupier.floor.written_floor import Computer

_AT_ONCE: Final = 32
_HERE: Final = Path(__file__).parent


@dataclass(slots=True)
class PlaybookOutcome:
    said: str = ""  # This is the output of the last program that the playbook ran there.
    failure: str | None = None
    unreachable: bool = False
    finished: bool = False


@contextmanager
def ansible(python: Path, sudo_password: str | None) -> Iterator["Ansible"]:
    with tempfile.TemporaryDirectory(prefix="croupier-deploy-") as folder:
        yield Ansible(Path(folder), python, sudo_password)


class Ansible:
    def __init__(self, folder: Path, python: Path, sudo_password: str | None) -> None:
        self.folder = folder  # The folder is private, and lasts only as long as the deployment.
        self._python, self._sudo_password = python, sudo_password
        shutil.copytree(_HERE / "playbooks", folder / "project")
        shutil.copy(_HERE / "survey.py", folder / "project")

    def run(self, playbook: str, hosts: Sequence[tuple[Computer, Mapping[str, object]]]) -> list[PlaybookOutcome]:
        """Takes each computer with its variables, and gives the outcomes in the same order."""
        if not hosts:
            return []
        inventory = {f"c{at}": self._reaching(computer) | dict(own) for at, (computer, own) in enumerate(hosts)}
        outcomes = {alias: PlaybookOutcome() for alias in inventory}
        (self.folder / "hosts.json").write_text(json.dumps({"all": {"hosts": inventory}}))
        other_output: list[str] = []

        def note(event: dict[str, Any]) -> bool:
            data = event.get("event_data", {})
            if event["event"].startswith("runner_on_") and "res" in data:
                _note(outcomes[data["host"]], event["event"], data["res"])
            elif event["event"] == "playbook_on_stats":
                for alias in data["processed"]:
                    outcomes[alias].finished = True
            elif event["event"] in ("error", "verbose"):
                other_output.append(event.get("stdout", ""))
            return False  # This tells the runner not to write the event to disk.

        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
        ran = ansible_runner.run(
            private_data_dir=str(self.folder),
            playbook=playbook,
            inventory=str(self.folder / "hosts.json"),
            forks=min(len(hosts), _AT_ONCE),
            envvars={
                "PATH": f"{Path(sys.executable).parent}:{os.environ.get('PATH', os.defpath)}",
                "ANSIBLE_CONFIG": str(self.folder / "project/ansible.cfg"),
                "LC_ALL": "C.UTF-8",
                "PYTHONPATH": "",  # A local computer would inherit this, and so take the desk's code for its own.
                "PYTHONWARNINGS": "ignore",  # Warnings would bury the cause of a failure.
            },
            cmdline="--ask-become-pass" if self._sudo_password else None,
            passwords={r"BECOME password.*:\s*$": self._sudo_password} if self._sudo_password else None,
            suppress_env_files=True,
            event_handler=note,
            quiet=True,
        )
        # The runner leaves its own handlers in place, which would swallow a Ctrl-C at the question after the plan.
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if ran.status == "canceled":
            raise FloorError("Interrupted. A table that was waiting for its break may still change. Run this again.")
        for outcome in outcomes.values():
            if not outcome.failure and not outcome.finished:
                outcome.failure = f"Ansible ended early: {' '.join(' '.join(other_output).split())[-500:]}"
        return list(outcomes.values())

    def _reaching(self, computer: Computer) -> dict[str, object]:
        login, root = computer.listed.computer, computer.listed.root
        assert login
        reach: dict[str, object] = {
            "ansible_connection": "local" if login.is_local else "ssh",
            "ansible_host": login.address.host,
            "ansible_port": login.address.port,
            "ansible_user": login.user,
        }
        return {key: value for key, value in reach.items() if value} | {
            "ansible_become": not root,
            "ansible_python_interpreter": str(self._python),
            "root": str(root or ""),
        }


def _note(outcome: PlaybookOutcome, event: str, result: Mapping[str, Any]) -> None:
    if event == "runner_on_ok":
        outcome.said = result.get("stdout", outcome.said).strip()
    elif event in ("runner_on_failed", "runner_on_unreachable") and not outcome.failure:
        outcome.unreachable = event == "runner_on_unreachable"
        causes = (result.get(key) for key in ("stderr", "module_stderr", "msg"))
        outcome.failure = " ".join(str(next(filter(None, causes), "Ansible gave no cause.")).split())[-1000:]
        outcome.failure = outcome.failure.removeprefix("Task failed: ")
