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
from croupier.web.signin import CommandSender, Door, SignInError, refusal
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
    person: CommandSender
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
        self._by_token: dict[str, SignIn] = {}
        self._entering = 0

    def find(self, token: str) -> SignIn | None:
        """Its rights are those of the roster that is in force now."""
        signed_in = self._by_token.get(token)
        if signed_in is None or not self._lasts(signed_in):
            return None
        signed_in.seen_s = self._clock_s()
        return signed_in

    async def sign_in(self, name: str, password: str, address: str | None, *, remote: bool) -> SignIn | dict[str, Any]:
        """Gives the new sign-in, or a refusal."""
        if len(self._by_token) + self._entering >= MAX_SESSIONS:
            return refusal("full", _("Too many people are signed in. Have one sign out."))
        self._entering += 1
        person = signed_in = None
        try:
            person = await self._door.sign_in(name, password, "supervisor", "+", address, remote=remote)
            roster = self._roster
            rights = rights_of(person.name, roster) if roster else await self._by_the_broker(person.name, password)
            if rights is None or person.name in self._board.barred:
                return refusal("forbidden", _SUSPENDED if rights else _NOT_FOR_THE_PIT)
            signed_in = SignIn(person, rights, roster, self._clock_s(), self._clock_s())
        except SignInError as error:
            return refusal(error.code, _NOT_KNOWN) if error.code == "bad_password" else error.answer
        finally:
            self._entering -= 1
            if person and not signed_in:
                await person.close()
        self._by_token[signed_in.token] = signed_in
        for old in [each for each in self._by_token.values() if each.person.name == person.name][:-MAX_PER_NAME]:
            await self.sign_out(old)
        return signed_in

    async def sign_out(self, signed_in: SignIn) -> None:
        if self._by_token.pop(signed_in.token, None):
            for page in signed_in.pages:
                page.drop()
            await signed_in.person.close()

    async def sweep(self, *, everyone: bool = False) -> None:
        over = [signed_in for signed_in in self._by_token.values() if everyone or not self._lasts(signed_in)]
        await asyncio.gather(*map(self.sign_out, over))

    @property
    def _roster(self) -> Roster | None:
        """A roster that lists no people says nothing of roles, so it counts as none."""
        roster = self._board.roster
        return roster if roster and roster.people else None

    def _lasts(self, signed_in: SignIn) -> bool:
        now_s, roster = self._clock_s(), self._roster
        if signed_in.pages:
            signed_in.seen_s = now_s
        if roster is not signed_in.roster:
            if not (rights := roster and rights_of(signed_in.person.name, roster)):
                return False
            signed_in.rights, signed_in.roster = rights, roster
        in_time = now_s <= min(signed_in.began_s + LONGEST_S, signed_in.seen_s + ABANDONED_S)
        return in_time and not signed_in.person.link.refused and signed_in.person.name not in self._board.barred

    async def _by_the_broker(self, name: str, password: str) -> PageRights | None:
        if not await self._door.checks_passwords(name):
            return ON_AN_OPEN_BROKER
        return WITH_NO_ROSTER if await self._door.hears_itself(name, password, viewer_topic(name)) else None
