"""What a dealer's page may ask for, and under whose account it goes to the table."""

import asyncio
import secrets
from typing import Annotated, Any, Final, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from croupier.config.broker import Access
from croupier.display.table_feed import TableFeed
from croupier.web.signin import CommandSender, Door, SignInError, refusal
from croupier.words import _

_MAX_SESSIONS: Final = 8
_LAST_REPLY_S: Final = 2

_SIGN_ON_FIRST: Final = _("This screen is on the network, so it sends nothing until a dealer signs on.")
_NO_TABLE: Final = _("There is no link to the table, so nothing was sent. Wait for it to come back.")


class _Request(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")
    token: str | None = None


class _Who(_Request):
    type: Literal["who"]


class _Command(_Request):
    type: Literal["command"]
    command: dict[str, Any]


class _SignedIn(_Request):
    """`supervise` signs in for this one command. `sign_on` stays signed in until the dealer leaves the table."""

    type: Literal["supervise", "sign_on"]
    name: str
    password: str = Field(repr=False)
    command: dict[str, Any]


_REQUEST: Final[TypeAdapter[_Who | _Command | _SignedIn]] = TypeAdapter(
    Annotated[_Who | _Command | _SignedIn, Field(discriminator="type")]
)


class DealerRequests:
    def __init__(self, access: Access, table: str, feed: TableFeed) -> None:
        self._table, self._feed, self._door = table, feed, Door(access)
        self._sessions: dict[str, CommandSender] = {}
        self._closing: set[asyncio.Task[None]] = set()
        self._dealer: str | None = None

    async def answer(self, message: dict[str, Any], address: str | None, *, trusted: bool) -> dict[str, Any]:
        """A trusted page is on the table's own machine, and sends as whoever has signed on, or else as the display."""
        try:
            request = _REQUEST.validate_python(message)
        except ValidationError:
            return refusal("bad_request")
        needs_no_sign_in = trusted and not self._feed.read_only
        dealer = self._sessions.get(request.token or "") or (self.signed_on() if needs_no_sign_in else None)
        if isinstance(request, _Who):
            may_send, sender = dealer is not None or needs_no_sign_in, dealer or self._feed.account
            return {"ok": True, "name": dealer and dealer.name, "may_send": may_send, "sends_as": sender.name}
        if self._feed.lost:
            return refusal("no_link", _NO_TABLE)
        if isinstance(request, _SignedIn):
            return await self._signed_in(request, address, remote=not trusted)
        if not dealer and not trusted:
            return refusal("sign_on", _SIGN_ON_FIRST)
        return await (dealer or self._feed.account).send(self._table, self._addressed(request.command))

    async def _signed_in(self, request: _SignedIn, address: str | None, *, remote: bool) -> dict[str, Any]:
        stays = request.type == "sign_on"
        role: Literal["dealer", "supervisor"] = "dealer" if stays else "supervisor"
        try:
            person = await self._door.sign_in(request.name, request.password, role, self._table, address, remote=remote)
        except SignInError as error:
            return error.answer
        try:
            command = {"id": request.command.get("id"), "do": "sign_on"} if stays else request.command
            answer = await person.send(self._table, self._addressed(command))
            if stays and answer["ok"]:
                answer["token"] = secrets.token_urlsafe(32)
                self._sessions[answer["token"]] = person
                if len(self._sessions) > _MAX_SESSIONS:
                    self._end(next(iter(self._sessions)))
            return answer
        finally:
            if person not in self._sessions.values():
                await person.close()

    def _addressed(self, command: dict[str, Any]) -> dict[str, Any]:
        """Only the table on show may take it, even if another has the same id."""
        return {"journal": self._feed.state.journal} | command if self._feed.state else command

    def signed_on(self) -> CommandSender | None:
        return next((person for person in self._sessions.values() if person.link.up), None)

    def follow(self, dealer: str | None) -> None:
        """When the table's dealer changes, everyone else's session ends."""
        if dealer != self._dealer:
            self._dealer = dealer
            for token in [token for token, person in self._sessions.items() if person.name != dealer]:
                self._end(token)

    def _end(self, token: str) -> None:
        closing = asyncio.create_task(_close_later(self._sessions.pop(token)))
        self._closing.add(closing)
        closing.add_done_callback(self._closing.discard)

    async def close(self) -> None:
        await asyncio.gather(*self._closing, *(person.close() for person in self._sessions.values()))


async def _close_later(person: CommandSender) -> None:
    """The reply to a dealer's own `sign_off` comes after the state that ends the session."""
    await asyncio.sleep(_LAST_REPLY_S)
    await person.close()
