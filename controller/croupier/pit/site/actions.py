"""What people do on the pit's page. Every action is checked against their rights here, and nowhere else."""

import asyncio
import queue
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from functools import partial
from typing import Any, Final

from pydantic import ValidationError

from croupier.pit.archive.engines.database import UnavailableError
from croupier.pit.archive.projections.fields import read
from croupier.pit.day.answers import DayAnswers
from croupier.pit.day.closing import ALREADY_CLOSED
from croupier.pit.day.count_room import BAD_DROP, NO_SUCH_COUNTS, CountedDrop
from croupier.pit.dispute.notes import BAD_NOTE, NOT_NOTED, DisputeNote
from croupier.pit.oversight.suspensions import BAD_SUSPENSION, TOO_MANY_SUSPENDED, SuspensionOrder
from croupier.pit.recording.recorder import Recorder
from croupier.pit.reports.gaps import gaps_on
from croupier.pit.site.query_threads import BUSY, DeclinedError, QueryThreads
from croupier.pit.site.rights import Action
from croupier.pit.site.sign_ins import SignIn
from croupier.web.signin import refusal
from croupier.words import Words, _

_UNCERTAIN: Final = _("The archive’s database is out of reach. Once it is back, see whether this was recorded.")
_NOT_OPEN: Final = _("That alarm has been answered already.")
_THEIR_OWN: Final = _("You made this adjustment or entry. Have another supervisor check it and answer.")
_NO_REASON: Final = _("The record needs a reason, of up to 500 characters. Type one.")
_OFFLINE: Final = _("That table is not online, so nothing was sent.")
_THEMSELVES: Final = _("You cannot suspend yourself. Have another supervisor do it.")
_NO_PERSON: Final = _("That is the account of a pit or a screen, and not a person’s.")

ActionResult = Mapping[str, Any]


class Actions:
    def __init__(self, recorder: Recorder, query_threads: QueryThreads, day: DayAnswers) -> None:
        self._recorder, self._board, self._query_threads, self._day = recorder, recorder.board, query_threads, day

    async def answer(self, signed_in: SignIn, asked: dict[str, Any]) -> ActionResult:
        try:
            return await self._do(signed_in, asked)
        except DeclinedError as declined:
            return declined.answer

    async def _do(self, signed_in: SignIn, asked: dict[str, Any]) -> ActionResult:
        match asked:
            case {"type": "command", "table": str(table), "command": dict(command)}:
                return await self._command(signed_in, table, command)
            case {"type": "acknowledge", "table": str() | None as table, "alarm": int(alarm), "reason": str(reason)}:
                return await self._acknowledge(signed_in, table, alarm, reason.strip())
            case {"type": "note"}:
                return await self._note(signed_in, asked)
            case {"type": "drop", "drop": dict(drop)}:
                return await self._enter_drop(signed_in, read(CountedDrop, drop))
            case {"type": "close_day"}:
                return await self._close_day(signed_in, asked)
            case {"type": "suspend" | "reinstate" as do}:
                return await self._suspend(signed_in, asked | {"suspended": do == "suspend"})
        return refusal("bad_request")

    async def _command(self, signed_in: SignIn, table: str, command: dict[str, Any]) -> ActionResult:
        _require(signed_in, "command", table)
        tile = self._board.tile(table)
        if tile and tile.doubt:
            return refusal("not_allowed", tile.doubt)
        if tile is None or tile.link != "online":
            return refusal("not_allowed", _OFFLINE)
        return await signed_in.person.send(table, {"journal": tile.journal} | command)

    async def _acknowledge(self, signed_in: SignIn, table: str | None, alarm: int, reason: str) -> ActionResult:
        """Answers one of the pit's own alarms. One with no table is about the whole floor."""
        _require(signed_in, "acknowledge", table)
        if not 0 < len(reason) <= 500:
            return refusal("bad_request", _NO_REASON)
        by, tile = signed_in.signature, self._board.tile(table or "")
        their_own = tile and any(each.alarm == alarm and by in each.made_by for each in tile.alarms)
        acknowledge = partial(self._recorder.acknowledge, table, alarm, by, reason)
        return await _recorded(acknowledge, _THEIR_OWN if their_own else _NOT_OPEN)

    async def _note(self, signed_in: SignIn, asked: dict[str, Any]) -> ActionResult:
        try:
            note = DisputeNote.model_validate(asked)
        except ValidationError:
            return refusal("bad_request", BAD_NOTE)
        _require(signed_in, "note", note.table)
        add = partial(note.add_to, by=signed_in.signature)
        return await _recorded(partial(self._recorder.perform, note.table, add), NOT_NOTED)

    async def _enter_drop(self, signed_in: SignIn, drop: CountedDrop | None) -> ActionResult:
        if drop is None:
            return refusal("bad_request", BAD_DROP)
        _require(signed_in, "drop", drop.table)
        enter = partial(drop.enter, by=signed_in.signature)
        return await _recorded(partial(self._recorder.perform, drop.table, enter), NO_SUCH_COUNTS)

    async def _close_day(self, signed_in: SignIn, asked: dict[str, Any]) -> ActionResult:
        _require(signed_in, "close_day")
        gaps = gaps_on(self._board)
        closing = await self._query_threads.read(lambda db: self._day.closing(db, asked, gaps))
        enter = partial(closing.enter, by=signed_in.signature)
        return await _recorded(partial(self._recorder.perform, None, enter), ALREADY_CLOSED)

    async def _suspend(self, signed_in: SignIn, asked: dict[str, Any]) -> ActionResult:
        _require(signed_in, "suspend")
        try:
            suspension = SuspensionOrder.model_validate(asked)
        except ValidationError:
            return refusal("bad_request", BAD_SUSPENSION)
        if suspension.suspended and suspension.person == signed_in.person.name:
            return refusal("not_allowed", _THEMSELVES)
        if suspension.suspended and self._is_a_program(suspension.person):
            return refusal("not_allowed", _NO_PERSON)
        enter = partial(suspension.enter, by=signed_in.signature)
        return await _recorded(partial(self._recorder.perform, None, enter), TOO_MANY_SUSPENDED)

    def _is_a_program(self, name: str) -> bool:
        """A table that refused a pit could never be told to stop refusing, and one that refused its screen is stuck."""
        roster = self._board.roster
        is_a_pit = roster and name in roster.people and roster.people[name].role == "pit"
        is_a_screen = name.endswith("-display") and name.removesuffix("-display") in self._recorder.watches
        return bool(name == self._recorder.who or is_a_pit or is_a_screen)


def _require(signed_in: SignIn, action: Action, table: str | None = None) -> None:
    if why_not := signed_in.rights.why_not(action, table):
        raise DeclinedError("forbidden", why_not)


async def _recorded(action: Callable[[], Future[bool]], declined: Words) -> ActionResult:
    """The page's answer to an action that is given to the recorder's `perform`."""
    try:
        return {"ok": True} if await asyncio.wrap_future(action()) else refusal("not_allowed", declined)
    except queue.Full:
        return refusal("busy", BUSY)
    except UnavailableError:
        return refusal("unreadable", _UNCERTAIN)
