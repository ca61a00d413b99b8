"""Who is signed in to the pit.

A password proves an account and not its role, and a broker may not say that it denies a topic. So an account counts
as a supervisor's once a table has answered a command that it sent as one. Failing that, it may look and not act if it
hears itself on its viewer's topic.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Final

from croupier.config.broker import Access
from croupier.messages.topics import viewer_topic
from croupier.pit.board import Board
from croupier.web.peers import Peer
from croupier.web.signin import Door, Person, SignInError, refusal
from croupier.words import Words, _

MAX_SESSIONS: Final = 64
MAX_PER_NAME: Final = 8
LONGEST_S: Final = 12 * 3600
ABANDONED_S: Final = 10 * 60  # with no page open

_MAX_REMEMBERED: Final = 1000
_PROBED_AT_ONCE: Final = 50
_PROBE_S: Final = 3.0
_ONE_BY_ONE_S: Final = 20.0

# A floor's broker has no accounts for dealers, so it refuses a dealer's right password like any wrong one.
_NOT_KNOWN: Final = _("That name or password is wrong, or the account is not a supervisor’s or an observer’s.")
_NO_SUPERVISOR: Final = _("No table answers this account as a supervisor. Sign in with a supervisor’s account.")
_NO_TABLES: Final = _(
    "No table is online to confirm that this account is a supervisor’s. Start one, and sign in again."
)


@dataclass(slots=True, eq=False)
class Visit:
    person: Person
    began_s: float
    seen_s: float
    read_only: bool
    token: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    pages: set[Peer] = field(default_factory=set)


class Supervisors:
    def __init__(self, access: Access, board: Board, clock_s: Callable[[], float] = time.monotonic) -> None:
        self._door, self._board, self._clock_s = Door(access), board, clock_s
        self._visits: dict[str, Visit] = {}
        self._proved: dict[str, None] = {}  # for when every table is off, and the archive is still wanted
        self._entering = 0

    def find(self, token: str) -> Visit | None:
        visit = self._visits.get(token)
        if visit is None or self._is_over(visit):
            return None
        visit.seen_s = self._clock_s()
        return visit

    async def sign_in(self, name: str, password: str, address: str | None, *, remote: bool) -> Visit | dict[str, Any]:
        """A visit, or a refusal."""
        if len(self._visits) + self._entering >= MAX_SESSIONS:
            return refusal("full", _("Too many people are signed in. Have one sign out."))
        self._entering += 1
        person = visit = None
        try:
            person = await self._door.sign_in(name, password, "supervisor", "+", address, remote=remote)
            why_not = await self._disqualified(person)
            if why_not and not await self._door.hears_itself(person.name, password, viewer_topic(person.name)):
                return refusal("forbidden", why_not)
            visit = Visit(person, self._clock_s(), self._clock_s(), read_only=bool(why_not))
        except SignInError as error:
            return refusal(error.code, _NOT_KNOWN) if error.code == "bad_password" else error.answer
        finally:
            self._entering -= 1
            if person and not visit:
                await person.close()
        self._visits[visit.token] = visit
        for old in [each for each in self._visits.values() if each.person.name == person.name][:-MAX_PER_NAME]:
            await self.sign_out(old)
        return visit

    async def sign_out(self, visit: Visit) -> None:
        if self._visits.pop(visit.token, None):
            for page in visit.pages:
                page.drop()
            await visit.person.close()

    async def sweep(self, *, everyone: bool = False) -> None:
        over = [visit for visit in self._visits.values() if everyone or self._is_over(visit)]
        await asyncio.gather(*map(self.sign_out, over))

    def _is_over(self, visit: Visit) -> bool:
        now_s = self._clock_s()
        if visit.pages:
            visit.seen_s = now_s
        return visit.person.link.refused or now_s > visit.began_s + LONGEST_S or now_s > visit.seen_s + ABANDONED_S

    async def _disqualified(self, person: Person) -> Words | None:
        online = [tile.table for tile in self._board.since().tiles if tile.link == "online"]
        if not online:
            return None if person.name in self._proved else _NO_TABLES
        self._proved.pop(person.name, None)
        if not await supervises(person, online):
            return _NO_SUPERVISOR
        self._proved[person.name] = None
        if len(self._proved) > _MAX_REMEMBERED:
            del self._proved[next(iter(self._proved))]
        return None


async def supervises(person: Person, tables: Sequence[str]) -> bool:
    """Whether any of these tables answers. The command has no `do`, so a table refuses it and records nothing."""
    losses = person.link.losses
    answered = await _any_answers(person, tables)
    if answered or person.link.losses == losses:
        return answered
    # The broker has hung up, as HiveMQ does on a denied publish, and the other tables' answers were lost with that.
    with suppress(TimeoutError):
        async with asyncio.timeout(_ONE_BY_ONE_S):
            for table in tables:
                await person.link.until_up()
                if await _any_answers(person, [table]):
                    return True
    return False


async def _any_answers(person: Person, tables: Sequence[str]) -> bool:
    probe, losses = {"id": secrets.token_hex(8)}, person.link.losses
    asked: set[asyncio.Task[Any]] = set()
    rest = list(tables)
    try:
        while (rest or asked) and person.link.losses == losses:
            some, rest = rest[:_PROBED_AT_ONCE], rest[_PROBED_AT_ONCE:]
            for table in some:
                asked.add(asyncio.create_task(person.link.command(table, person.role, person.name, probe, _PROBE_S)))
            done, asked = await asyncio.wait(asked, timeout=0.1, return_when=asyncio.FIRST_COMPLETED)
            if any(task.result() for task in done):
                return True
        return False
    finally:
        for task in asked:
            task.cancel()
