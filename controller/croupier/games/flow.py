"""The one wrapper around `transitions`: a state table as data, shared by all of a game's rounds."""

import logging
from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from transitions import Event, EventData, Machine, Transition

# The library logs each change of state, and which state follows the deal can depend on a face-down card.
logging.getLogger("transitions").setLevel(logging.WARNING)

S = TypeVar("S", bound=Enum)


class FlowRow(NamedTuple, Generic[S]):
    """Rows of one source and trigger are tried in order. `when` names a guard on the round."""

    source: S
    trigger: str
    dest: S
    when: str | None = None


class InAState(Protocol):
    state: Any
    dealing: bool  # It is in the first state.
    finished: bool  # It is in the last.


class _Transition(Transition):
    """A row has a guard and no callbacks, and the library's search for those takes a tenth of a simulated round."""

    def execute(self, event_data: EventData) -> bool:
        for guard in self.conditions:
            if not guard.check(event_data):
                return False
        if self.dest:
            event_data.machine.set_state(self.dest, event_data.model)
        return True


class _Event(Event):
    """A trigger has no callbacks either, and is never queued."""

    def trigger(self, model: Any, *args: Any, **kwargs: Any) -> bool:
        event_data = EventData(None, self, self.machine, model, args, kwargs)
        for transition in self.transitions.get(model.state.name, ()):  # noqa: SIM110 (a generator would take longer)
            if transition.execute(event_data):
                return True
        return False


class _Machine(Machine):
    transition_cls, event_cls = _Transition, _Event


class Flow(Generic[S]):
    def __init__(
        self, states: type[S], rows: Sequence[FlowRow[S]], phases: Mapping[S, str] = {}, taking_bets: Collection[S] = ()
    ) -> None:
        """A round is dealt in the first of its states, and is over in the last.

        The states between are published as the phase "playing", unless `phases` names another. In those `taking_bets`,
        the spots of that phase are open.
        """
        self.initial, *_, self.final = states
        self.phases = dict.fromkeys(states, "playing") | {self.initial: "dealing"} | dict(phases)
        self.taking_bets = taking_bets
        # With automatic transitions, `to_<state>()` would bypass the rules.
        self._machine = _Machine(model=None, states=states, initial=self.initial, auto_transitions=False)
        for row in rows:
            dest = None if row.dest is row.source else row.dest
            self._machine.add_transition(row.trigger, row.source, dest, conditions=row.when)
        self._triggers = {state: self._machine.get_triggers(state) for state in states}

    def allows(self, state: S, trigger: str) -> bool:
        return trigger in self._triggers[state]

    def fire(self, round_: InAState, trigger: str) -> None:
        """Moves the round's `state`. The trigger has been checked, so a failure is a bug."""
        if not self._machine.events[trigger].trigger(round_):
            raise RuntimeError(f"no row of the state table takes {trigger}")
        round_.dealing, round_.finished = round_.state is self.initial, round_.state is self.final

    def diagram(self) -> str:
        """A Mermaid diagram, read from the machine itself."""
        arrows: dict[tuple[str, str, str], list[str]] = {}
        for trigger, event in self._machine.events.items():
            for source, transitions in event.transitions.items():
                for transition in transitions:
                    guard = "".join(f" [{str(c.func).replace('_', ' ')}]" for c in transition.conditions)
                    arrows.setdefault((source, transition.dest or source, guard), []).append(trigger)
        lines = [
            f"    {source.lower()} --> {dest.lower()}: {', '.join(triggers)}{guard}"
            for (source, dest, guard), triggers in arrows.items()
        ]
        return "\n".join(["stateDiagram-v2", f"    [*] --> {self.initial.name.lower()}", *lines])
