"""Who is signed in to the pit. The broker checks the password, and the roster gives the role."""

import asyncio
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Final

from croupier.config.broker import Access
from croupier.config.roster import Roster
from croupier.messages.topics import viewer_topic
from croupier.pit.board import FloorBoard
from croupier.pit.site.rights import ON_AN_OPEN_BROKER, WITH_NO_ROSTER, PageRights, rights_of
from croupier.web.peers import Peer
from croupier.web.signin import Door, Person, SignInError, refusal
from croupier.words import _

MAX_SESSIONS: Final = 64
MAX_PER_NAME: Final = 8
LONGEST_S: Final = 12 * 3600
ABANDONED_S: Final = 10 * 60  # A sign-in lasts this long with no page open.

# A floor's broker has no accounts for dealers, so it refuses a dealer's right password like any wrong one.
_NOT_KNOWN: Final = _(
    "That name or password is wrong, or the account is not a supervisor’s, an accountant’s or an observer’s."
)
_NOT_FOR_THE_PIT: Final = _("This account is not for the pit. Sign in as a supervisor, an accountant or an observer.")
_SUSPENDED: Final = _("This account is suspended. See a supervisor.")


@dataclass(slots=True, eq=False)
class SignIn:
    person: Person
    rights: PageRights
    roster: Roster | None  # The rights were taken from this one.
    began_s: float
    seen_s: float
    token: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    pages: set[Peer] = field(default_factory=set)

    @property
    def signature(self) -> str:
        return f"{self.rights.role}/{self.person.name}"


class SignIns:
    def __init__(self, access: Access, board: FloorBoard, clock_s: Callable[[], float] = time.monotonic) -> None:
        self._door, self._board, self._clock_s = Door(access), board, clock_s
        self._visits: dict[str, SignIn] = {}
        self._entering = 0

    def find(self, token: str) -> SignIn | None:
        """Its rights are those of the roster that is in force now."""
        visit = self._visits.get(token)
        if visit is None or not self._lasts(visit):
            return None
        visit.seen_s = self._clock_s()
        return visit

    async def sign_in(self, name: str, password: str, address: str | None, *, remote: bool) -> SignIn | dict[str, Any]:
        """A visit, or a refusal."""
        if len(self._visits) + self._entering >= MAX_SESSIONS:
            return refusal("full", _("Too many people are signed in. Have one sign out."))
        self._entering += 1
        person = visit = None
        try:
            person = await self._door.sign_in(name, password, "supervisor", "+", address, remote=remote)
            roster = self._roster
            rights = rights_of(person.name, roster) if roster else await self._by_the_broker(person.name, password)
            if rights is None or person.name in self._board.barred:
                return refusal("forbidden", _SUSPENDED if rights else _NOT_FOR_THE_PIT)
            visit = SignIn(person, rights, roster, self._clock_s(), self._clock_s())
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

    async def sign_out(self, visit: SignIn) -> None:
        if self._visits.pop(visit.token, None):
            for page in visit.pages:
                page.drop()
            await visit.person.close()

    async def sweep(self, *, everyone: bool = False) -> None:
        over = [visit for visit in self._visits.values() if everyone or not self._lasts(visit)]
        await asyncio.gather(*map(self.sign_out, over))

    @property
    def _roster(self) -> Roster | None:
        """One that lists no people says nothing of roles."""
        roster = self._board.roster
        return roster if roster and roster.people else None

    def _lasts(self, visit: SignIn) -> bool:
        now_s, roster = self._clock_s(), self._roster
        if visit.pages:
            visit.seen_s = now_s
        if roster is not visit.roster:
            if not (rights := roster and rights_of(visit.person.name, roster)):
                return False
            visit.rights, visit.roster = rights, roster
        in_time = now_s <= min(visit.began_s + LONGEST_S, visit.seen_s + ABANDONED_S)
        return in_time and not visit.person.link.refused and visit.person.name not in self._board.barred

    async def _by_the_broker(self, name: str, password: str) -> PageRights | None:
        if not await self._door.checks_passwords(name):
            return ON_AN_OPEN_BROKER
        return WITH_NO_ROSTER if await self._door.hears_itself(name, password, viewer_topic(name)) else None
