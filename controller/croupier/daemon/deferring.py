"""A platform cannot see the shoe, so its commands never end the deal. They are answered once it has been shown."""

from collections.abc import Callable
from dataclasses import replace
from typing import Final

from croupier.daemon.engine import Engine
from croupier.messages.reply import Reply
from croupier.table import inputs
from croupier.table.inputs import AnyInput, Commanded

MAX_DEFERRED: Final = 64  # A further one is refused at once, as too early.


class Deferring:
    def __init__(
        self, engine: Engine, apply: Callable[[AnyInput, int], Reply | None], answer: Callable[[Commanded, Reply], None]
    ) -> None:
        self._engine, self._apply, self._answer = engine, apply, answer
        self._deferred: list[Commanded] = []

    def apply(self, happened: AnyInput, at_ms: int) -> Reply | None:
        """Gives None for a command that is deferred, whose reply goes to `answer`."""
        table = self._engine.table
        if isinstance(happened, Commanded) and happened.role == "platform":
            behind = any(each.who == happened.who for each in self._deferred)
            if (behind or table.is_for_after_the_guard(happened)) and len(self._deferred) < MAX_DEFERRED:
                self._deferred.append(happened)
                return None
        elif self._deferred and table.is_for_after_the_guard(happened):
            # They came first, so they act before the key that ends the wait.
            turn = table.turn
            self._apply(inputs.WaitEnded(), at_ms)
            self._deferred = [self._moved_on(each, turn) for each in self._deferred]
            happened = self._moved_on(happened, turn) if isinstance(happened, Commanded) else happened
            self._release(at_ms)
        turn = self._engine.table.turn
        reply = self._apply(happened, at_ms)
        table = self._engine.table
        if self._deferred and not table.guarding:
            if table.phase not in ("held", "betting"):  # The showing of the deal makes none of them stale.
                self._deferred = [self._moved_on(each, turn) for each in self._deferred]
            self._release(at_ms)
        return reply

    def _moved_on(self, sent: Commanded, turn: int) -> Commanded:
        if sent.command.turn != turn:
            return sent
        return replace(sent, command=sent.command.model_copy(update={"turn": self._engine.table.turn}))

    def _release(self, at_ms: int) -> None:
        deferred, self._deferred = self._deferred, []
        for sent in deferred:
            if reply := self._apply(sent, at_ms):
                self._answer(sent, reply)
