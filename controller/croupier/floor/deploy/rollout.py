"""The order of a deployment, and what came of it on each computer.

1. Each computer says what it has, and nothing changes until the plan has been shown.
2. People come first, on every computer at once: someone who has left must not wait for the end of a round.
3. The pits change, with a roster that approves both what the tables have and what they are about to get.
4. The tables change, each at a break in its play. If a pit could not, they stay as they are, since it would take their
   changes for tampering.
5. The pits get the roster that approves only the list, so a table that was missed shows there as well.
"""

import io
import tarfile
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from croupier.config.floor import FloorConfig
from croupier.config.reading import ConfigError, suggest
from croupier.config.roster import Roster
from croupier.floor.configs import ROSTER
from croupier.floor.deploy.ansible import Ansible, PlaybookOutcome
from croupier.floor.deploy.plan import DeployPlan, Survey, packages_of
from croupier.floor.deploy.releases import bundles_in
from croupier.floor.folder import text, write
from croupier.floor.roster import also_approving
from croupier.floor.written_floor import FLOOR, Computer, WrittenFloor


def chosen(config: FloorConfig, only: list[str]) -> set[str]:
    names = [FLOOR, *(each.name for each in config.people if each.role == "pit"), *(each.id for each in config.tables)]
    for unknown in (name for name in only if name not in names):
        raise ConfigError(f"--only: {unknown[:64]!r} is not in the list. {suggest(unknown, names)}.")
    return set(only or names)


@dataclass(slots=True)
class _Job:
    computer: Computer
    plan: DeployPlan | None = None
    status: str = "unchanged"
    detail: str = ""
    people_done: bool = False

    @property
    def sound(self) -> bool:
        return self.status in ("unchanged", "changed")

    def stop(self, status: str, detail: str) -> None:
        self.status, self.detail = status, detail

    def note(self, outcome: PlaybookOutcome) -> None:
        if outcome.failure:
            self.stop("UNREACHABLE" if outcome.unreachable else "FAILED", outcome.failure)


class Rollout:
    def __init__(self, floor: WrittenFloor, names: Collection[str], ansible: Ansible, wait_s: int) -> None:
        """Pits that are not among `names` still get the people and the roster, on which the tables depend."""
        self._floor, self._names, self._ansible, self._wait_s = floor, names, ansible, wait_s
        self._jobs = [_Job(each) for each in floor.computers if each.name in names or each.runs == "pit"]

    @property
    def has_work(self) -> bool:
        changes = (plan.people or (plan.switches and not plan.obstacle) for _, plan in self._sound())
        return any(changes) or bool(self._floor.leavers())

    @property
    def succeeded(self) -> bool:
        return all(job.sound for job in self._jobs)

    def plan(self) -> Iterator[str]:
        """Surveys the computers, and gives what would change."""
        bundles, listed = bundles_in(self._floor.config.floor.bundles), []
        for job in self._jobs:
            if job.computer.listed.computer:
                listed.append(job)
            else:
                job.stop("SKIPPED", f"The list gives it no computer. Add one, or install {job.computer.folder} there.")
        for job, outcome in self._run("survey.yml", listed, lambda job: {"packages": packages_of(job.computer)}):
            try:
                survey = Survey.model_validate_json(outcome.said.rpartition("\n")[2])
            except ValidationError:
                job.stop("FAILED", "Its answer was not understood. Check that its login prints nothing as it ends.")
                continue
            job.plan = DeployPlan(job.computer, survey, bundles, whole=job.computer.name in self._names)
            if job.plan.refusal:
                job.stop("REFUSED", job.plan.refusal)
        self._floor.draw_up(found=[job.computer.name for job, _ in self._sound()])
        computers = {computer.name: computer for computer in self._floor.computers}
        for job, plan in self._sound():
            job.computer = computers[job.computer.name]
            job.plan = DeployPlan(job.computer, plan.survey, bundles, whole=job.computer.name in self._names)
        for job in self._jobs:
            if job.sound and job.plan:
                but = job.plan.obstacle or (job.computer.runs == "table" and job.plan.switches and self._pit_behind())
                lines = [*job.plan.changes(), *([f"BUT: {but}"] if but else [])]
            else:
                lines = [f"{job.status}: {job.detail}"]
            yield from (
                self._line("" if at else job.computer.name, line) for at, line in enumerate(lines or ["no change"])
            )
        if leavers := self._floor.leavers():
            yield f"At this desk, delete the passwords and badges of: {', '.join(leavers)}."

    def carry_out(self, say: Callable[[str], object]) -> None:
        for line in self._floor.save():
            say(line)
        self._change_computers(say)
        if self.succeeded:
            self._floor.announced()

    def _change_computers(self, say: Callable[[str], object]) -> None:
        if people := [job for job, plan in self._sound() if plan.people]:
            say("Putting the people in force…")
        for job, _ in self._run("people.yml", people, lambda job: {"files": self._packed(job)}):
            job.status, job.people_done = "changed", True
        self._switch("pit", say)
        if self._hold_back_tables():
            return
        self._switch("table", say)
        last = [job for job in self._pits() if self._last_roster(job) != self._first_roster(job)]
        self._run("roster.yml", last, lambda job: {"roster": self._kept(job, ROSTER, self._last_roster(job))})

    def results(self) -> Iterator[str]:
        for job in self._jobs:
            people = ""
            if not job.sound and job.plan and not job.plan.refusal:
                behind = (job.plan.people or job.plan.people_wait) and not job.people_done
                people = "Its people are NOT up to date." if behind else "Its people are up to date."
            yield self._line(job.computer.name, " ".join(filter(None, (f"{job.status}.", job.detail, people))))
        for table in self._not_asked():
            yield self._line(table, "not asked. It keeps the people that it had.")
        if self._floor.config.floor.external:
            yield f"The floor's broker is not deployed. Give it the accounts in {self._floor.computers[0].folder}."
        if not self.succeeded:
            yield "Mend what is named, and run this again. It leaves alone what is already right."

    def _pits(self) -> list[_Job]:
        return [job for job in self._jobs if job.computer.runs == "pit" and job.computer.listed.computer]

    def _pit_behind(self) -> str | None:
        """Gives what to say of a table's programs, if a pit cannot be deployed."""
        behind = (job for job in self._pits() if not job.sound or (job.plan and job.plan.obstacle))
        return next((f"Its programs wait until {job.computer.name} has been deployed." for job in behind), None)

    def _hold_back_tables(self) -> bool:
        if reason := self._pit_behind():
            for job, plan in self._sound():
                if job.computer.runs == "table" and plan.switches:
                    job.stop("HELD BACK", reason)
        return bool(reason)

    def _switch(self, runs: str, say: Callable[[str], object]) -> None:
        jobs = []
        for job, plan in self._sound():
            if job.computer.runs == runs and plan.obstacle:
                job.stop("FAILED", plan.obstacle)
            elif job.computer.runs == runs and plan.switches:
                jobs.append(job)
            elif job.computer.runs == runs and plan.people_wait:
                job.stop("SKIPPED", f"It must be restarted first. Add --only {job.computer.name}.")
        if jobs:
            say(
                f"Changing the tables, each at a break within {self._wait_s} s…"
                if runs == "table"
                else "Changing the pit…"
            )
        for job, outcome in self._run("programs.yml", jobs, self._for_programs):
            job.status, job.detail, job.people_done = "changed", outcome.said, True

    def _for_programs(self, job: _Job) -> dict[str, object]:
        assert job.plan
        bundle = None
        if job.plan.bundle:
            # Ansible would read braces in the path of the desk's folder as a template.
            bundle = self._ansible.folder / f"bundle-{self._jobs.index(job)}.tar"
            bundle.symlink_to(job.plan.bundle.absolute())
        return {
            "files": self._packed(job),
            "bundle": bundle and str(bundle),
            "extras": "postgres" if job.computer.runs == "pit" else "",
            "missing": job.plan.survey.missing,
            "release": "next" if job.plan.upgrades else "current",
            "runs": job.computer.runs,
            "kiosk": job.plan.kiosk,
            "wait_s": self._wait_s,
        }

    def _sound(self) -> list[tuple[_Job, DeployPlan]]:
        return [(job, job.plan) for job in self._jobs if job.sound and job.plan]

    def _run(
        self, playbook: str, jobs: list[_Job], variables: Callable[[_Job], Mapping[str, object]]
    ) -> list[tuple[_Job, PlaybookOutcome]]:
        """Runs the playbook, notes each failure on its job, and gives the jobs that succeeded."""
        outcomes = self._ansible.run(playbook, [(job.computer, variables(job)) for job in jobs])
        for job, outcome in zip(jobs, outcomes, strict=True):
            job.note(outcome)
        return [(job, outcome) for job, outcome in zip(jobs, outcomes, strict=True) if not outcome.failure]

    def _first_roster(self, pit: _Job) -> bytes:
        return self._roster(pit, self._floor.roster.approved, staff=True)

    def _last_roster(self, pit: _Job) -> bytes:
        return self._roster(pit, self._not_asked(), staff=False)

    def _not_asked(self) -> list[str]:
        return [table for table in self._floor.roster.approved if table not in self._names]

    def _roster(self, pit: _Job, unchanged: Collection[str], *, staff: bool) -> bytes:
        assert pit.plan
        wanted: Roster = also_approving(self._floor.roster, pit.plan.installed_roster, unchanged, staff=staff)
        return text([wanted.model_dump_json(indent=1)])

    def _packed(self, job: _Job) -> str:
        files = dict(job.computer.files)
        if ROSTER in files:
            files[ROSTER] = self._first_roster(job)
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w") as tar:
            for name, data in files.items():
                member = tarfile.TarInfo(name)
                member.size, member.mode = len(data), 0o600
                tar.addfile(member, io.BytesIO(data))
        return self._kept(job, "files.tar", packed.getvalue())

    def _kept(self, job: _Job, name: str, data: bytes) -> str:
        path = Path(self._ansible.folder, "computers", str(self._jobs.index(job)), name)
        write(path, data)
        return str(path)

    def _line(self, name: str, said: str) -> str:
        width = max(len(each.name) for each in self._floor.computers)
        printable = "".join(sign if sign.isprintable() else "?" for sign in said)
        return f"{name:<{width}}  {printable}"
