"""Signing in is opening a broker connection under a person's account. The broker alone says who may do what.

    door = Door(access)
    try:
        person = await door.sign_in(name, password, "supervisor", table, request.remote)
    except SignInError as error:
        return error.answer
    answer = await person.send(table, {"id": "a1", "do": "void", "reason": "..."})
    await person.close()

An answer is a table's reply as a dict, or one of the same form made here: `ok`, and if not, `code` and `text`.
"""

import asyncio
import secrets
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Final

from croupier.config.broker import Access
from croupier.messages.base_command import MAX_ID
from croupier.messages.topics import Role, Topics, is_name
from croupier.web.broker import BrokerLink
from croupier.words import Words, _

FAILURES_BY_NAME: Final = 5
FAILURES_BY_ADDRESS: Final = 20
WINDOW_S: Final = 60
_MAX_REMEMBERED: Final = 4096
_CONNECT_S: Final = 6  # This is allowed for each node of a cluster.
_ECHO_S: Final = 2

_TEXTS: Final = {
    "bad_name": _("A name is 1 to 64 characters, with no /, + or #. Type it again."),
    "bad_password": _("That name or password is wrong. Type both again."),
    "too_many": _("Too many failed sign-ins. Wait a minute, then try again."),
    "no_broker": _("The broker cannot be reached. Call a technician."),
    "no_accounts": _("This broker takes any password, so nobody may sign in over the network. Give it accounts."),
    "no_answer": _(
        "No answer from the table. This account may not be allowed to do that here. Check the display before you "
        "try again."
    ),
    "bad_request": _("The page sent a malformed request. Reload it."),
}


def refusal(code: str, text: Words | None = None) -> dict[str, Any]:
    """A refusal in the form of a table's reply. With no `text`, the code is one of this module's."""
    text = text or _TEXTS[code]
    return {"ok": False, "code": code, "text": {"en": text.en, "fr": text.fr}}


class SignInError(Exception):
    def __init__(self, code: str) -> None:
        super().__init__(_TEXTS[code].en)
        self.code, self.answer = code, refusal(code)


@dataclass(frozen=True, slots=True)
class CommandSender:
    """Someone who sends commands as `<role>/<name>`."""

    name: str
    role: Role
    link: BrokerLink

    async def send(self, table: str, command: Mapping[str, Any]) -> dict[str, Any]:
        """The command is passed on as it is, and the table judges it."""
        if not isinstance(command.get("id"), str) or not 0 < len(command["id"]) <= MAX_ID:
            return refusal("bad_request")
        reply = await self.link.command(table, self.role, self.name, command)
        return reply.model_dump(mode="json", exclude_none=True) if reply else refusal("no_answer")

    async def close(self) -> None:
        await self.link.close()


class Door:
    def __init__(self, access: Access, clock: Callable[[], float] = time.monotonic) -> None:
        """Only the broker's address and TLS settings are taken from `access`."""
        self._access, self._clock = access, clock
        self._failures: OrderedDict[str, deque[float]] = OrderedDict()
        self._checks_passwords = False

    async def sign_in(
        self, name: str, password: str, role: Role, table: str, address: str | None, *, remote: bool = False
    ) -> CommandSender:
        """`table` may be "+". With `remote`, a broker that takes any password is refused. Raises SignInError.

        Success proves the account and not its role: a command that the ACL denies gets `no_answer`.
        """
        name = name.strip()
        if not is_name(name):
            raise SignInError("bad_name")
        limits = {f"{address} {name}": FAILURES_BY_NAME, f"{address}": FAILURES_BY_ADDRESS}
        now = self._clock()
        if any(sum(now - at < WINDOW_S for at in self._failures.get(key, ())) >= most for key, most in limits.items()):
            raise SignInError("too_many")
        # Counted before the broker is asked, so that guesses made side by side are limited too.
        counted = [self._count(key, most, now) for key, most in limits.items()]
        link = await self._connect(name, password, [Topics(table).reply(role, name)])
        if not link.refused:
            for failures in counted:
                if now in failures:
                    failures.remove(now)
        code: str | None = "bad_password" if link.refused else "no_broker"
        if link.up:
            code = await self._why_unchecked(name) if remote else None
        if code is None:
            return CommandSender(name, role, link)
        await link.close()
        raise SignInError(code)

    async def checks_passwords(self, name: str) -> bool:
        """Gives False if the broker lets this name in with any password. Raises SignInError."""
        if (code := await self._why_unchecked(name)) == "no_broker":
            raise SignInError(code)
        return code is None

    async def hears_itself(self, name: str, password: str, topic: str) -> bool:
        """Whether the broker lets an account that has signed in both write and read a topic."""
        link, heard = await self._connect(name, password, [topic]), asyncio.Event()
        sent = secrets.token_hex(8)
        link.on_message = lambda _topic, payload: heard.set() if payload == sent.encode() else None
        try:
            with suppress(TimeoutError):
                if link.hears(topic) and link.publish(topic, sent):
                    await asyncio.wait_for(heard.wait(), _ECHO_S)
        finally:
            await link.close()
        return heard.is_set()

    def _count(self, key: str, most: int, now: float) -> deque[float]:
        failures = self._failures.setdefault(key, deque(maxlen=most))
        failures.append(now)
        self._failures.move_to_end(key)
        if len(self._failures) > _MAX_REMEMBERED:
            self._failures.popitem(last=False)
        return failures

    async def _connect(self, name: str, password: str, subscriptions: list[str]) -> BrokerLink:
        """A subscription that the broker refuses says nothing about the password."""
        link = BrokerLink(
            replace(self._access, username=name, password=password), subscriptions, optional=subscriptions
        )
        try:
            async with asyncio.timeout(_CONNECT_S * len(self._access.addresses)):
                await link.tried.wait()
        except TimeoutError:
            pass
        except asyncio.CancelledError:
            await link.close()
            raise
        if link.address:  # The next person then does not wait for a node that is down.
            self._access = self._access.starting_at(link.address)
        return link

    async def _why_unchecked(self, name: str) -> str | None:
        """Gives None once the broker has been seen to refuse a wrong password."""
        if self._checks_passwords:
            return None
        link = await self._connect(name, secrets.token_hex(16), [])
        self._checks_passwords, code = link.refused, "no_accounts" if link.up else "no_broker"
        await link.close()
        return None if self._checks_passwords else code
