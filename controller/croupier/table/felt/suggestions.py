"""The pictures that the dealer chooses from, when the table asks or has a sign that it has parted from the felt."""

from collections.abc import Callable, Iterable, Sequence
from typing import Final, NamedTuple

from croupier.games.round import Round
from croupier.games.terms import Move
from croupier.messages.commands import Back, NewShoe
from croupier.messages.state import SuggestedKey, SuggestedStack, SuggestionView
from croupier.table.alarms import Alarms
from croupier.table.felt.aside import Aside
from croupier.table.felt.evidence import Evidence
from croupier.table.felt.hypothesis import Hypothesis
from croupier.table.felt.rhythm import has_a_rhythm
from croupier.table.felt.sketching import Sketcher
from croupier.table.felt.tracker import FOR_A_MISDEAL, Tracker
from croupier.table.felt.weighing import Weighing, likely
from croupier.table.inputs import Choice, Placing
from croupier.table.round.disclosure import Picture, picture_of, public_value
from croupier.table.round.open_round import OpenRound
from croupier.table.round.payouts import price
from croupier.table.round.record import LoggedCard, RoundLog, Step
from croupier.table.round.rounds import Rounds
from croupier.words import Words, _, joined

MOST_SUGGESTIONS: Final = 8
# With no other sign of a mistake, pictures are offered only if one is within this many decibans of the likeliest.
_WORTH_A_LOOK: Final = 5

_NEW_SHOE: Final = _("The cards were shuffled, and New shoe was not pressed. Count them from this round on.")
_AS_RECORDED: Final = _("As recorded.")
_ONE_TOO_MANY: Final = _("A key was pressed once too often.")
_OUT_OF_RHYTHM: Final = _("A card may have been miscounted. Do they lie as shown? If not, call the supervisor.")
_IS_IT_RIGHT: Final = _("Do the cards lie as shown?")


class Suggestion(NamedTuple):
    view: SuggestionView
    choice: Choice


class Suggestions:
    """They are worked out when wanted, a little at a time, and then stay until the table's turn moves on."""

    def __init__(self, rounds: Rounds, aside: Aside, evidence: Evidence, weighing: Weighing, alarms: Alarms) -> None:
        self._rounds, self._aside, self._evidence, self._weighing = rounds, aside, evidence, weighing
        self._alarms = alarms
        self._found: list[Suggestion] | None = None
        self._wide: tuple[RoundLog, Tracker] | None = None

    @property
    def are_called_for(self) -> bool:
        """Whether the dealer has been told of a doubt, or has had one."""
        live, evidence = self._rounds.live, self._evidence
        return live is not None and bool(self._alarms.holds or evidence.key_was_refused or evidence.pictures_wanted)

    def forget(self) -> None:
        self._found = None

    def current(self) -> list[Suggestion]:
        self.think(None)
        return self._found or []

    def think(self, interrupted: Callable[[], bool] | None) -> bool:
        """Works on the suggestions, and gives whether they are ready. If not, a later call goes on from here."""
        if self._found is None:
            # If the search fails, the record alone is offered, so that the question can still be seen and answered.
            live = self._rounds.live
            self._found = [_as_recorded(1, picture_of(live.log))] if live and live.asking else []
            self._found = self._find(interrupted)
        return self._found is not None

    def question(self) -> Words:
        """The first difference between the record and the likeliest other picture."""
        log = self._rounds.log
        rival = next((each.view for each in self.current() if each.view.keys), None)
        if log is None or rival is None:
            return _OUT_OF_RHYTHM if (live := self._rounds.live) and has_a_rhythm(live) else _IS_IT_RIGHT
        ours, labels = picture_of(log), log.game.spec.bet_labels
        theirs = {(each.seat, each.hand, each.bet) for each in rival.stacks}
        for card in log.cards:
            owner = next(who for who, hands in rival.layout.items() if any(card.n in hand for hand in hands))
            if card.place.seat and owner.isdigit() and int(owner) != card.place.seat:
                first, second = sorted((card.place.seat, int(owner)))
                rank = _rank(card, log)
                return _("The {rank}: to seat {first}, or to seat {second}?", rank=rank, first=first, second=second)
            for seat, _hand, bet in sorted(theirs.symmetric_difference(ours.stacks)):
                if card.place.seat == seat and card in log.cards[log.deal_size :]:
                    what = Words(labels[bet].en.lower(), labels[bet].fr.lower())
                    return _("Seat {seat}: a {stake}, or only a hit?", seat=seat, stake=what)
        return _("Seat {seat}: which picture is right?", seat=rival.differs[0]) if rival.differs else _IS_IT_RIGHT

    def revision_for(self, round_: int, seat: int, off: int) -> Words | None:
        """A payment that is off by this much may be right for a round that went otherwise. It changes nothing."""
        settled = self._rounds.current or self._rounds.last
        if settled is None or not settled.settled or settled.number != round_:
            return None
        log = settled.log

        def net(played: Round) -> int:
            lines = (price("", each, settled.setup.limits) for each in played.results() if each.seat == seat)
            return sum(line.net or 0 for line in lines)

        for rival in self._weighing.rivals_of_the_settled(log):
            if net(rival.round) - net(log.round) == off:
                drawing = Sketcher(log, self._weighing.known_steps(log)).picture(rival)
                keys = [key for at, key in _keys(rival.route).items() if at in rival.supposed]
                if said := _what_differs(drawing, keys, log):
                    return _("It would be right if: {what}. If so, revise the round.", what=joined(said, ", "))
        return None

    def _find(self, interrupted: Callable[[], bool] | None) -> list[Suggestion] | None:
        current, live, holds = self._rounds.current, self._rounds.live, self._alarms.holds
        if current and any(hold.cause == "shuffled" for hold in holds):
            return [_forgotten_new_shoe(current.log)]
        if live is None or not live.log.in_the_open or live.log.round.dealing:
            return []
        if not all(hold.code in ("out_of_step", "unexpected_card") for hold in holds):
            return []
        log, weighing = live.log, self._weighing
        if live.asking or not self.are_called_for:
            found = weighing.hypotheses(log, interrupted) if weighing.leaves_room_for_doubt(live) else []
            return None if found is None else self._unprompted(live, likely(found))
        if self._wide is None or self._wide[0] is not log:
            self._wide = log, Tracker(log, FOR_A_MISDEAL)
        tracker = self._wide[1]
        found = tracker.follow(weighing.known_steps(log), weighing.items(log, self._aside.cards), interrupted)
        if found is None:
            return None
        found = weighing.as_checked(found)
        if self._evidence.pictures_wanted and not self._aside.cards:
            found = sorted([*found, *tracker.with_a_last_key_missed(found[:1])], key=lambda each: each.cost)
        return self._drawn(live, found)

    def _unprompted(self, live: OpenRound, found: list[Hypothesis]) -> list[Suggestion]:
        has_a_rival = any(each.mistakes and each.cost <= found[0].cost + _WORTH_A_LOOK for each in found)
        return self._drawn(live, found) if live.asking or has_a_rival else []

    def _drawn(self, live: OpenRound, hypotheses: Iterable[Hypothesis]) -> list[Suggestion]:
        log, known = live.log, self._weighing.known_steps(live.log)
        record, recorded = picture_of(log), _keys(log.steps[len(known) :])
        sketcher = Sketcher(log, known, self._aside.cards)
        seen: list[Picture] = []
        made: list[Suggestion] = []
        for hypothesis in hypotheses:
            if len(made) == MOST_SUGGESTIONS - (live.asking and record not in seen):
                break
            keys = _keys(hypothesis.route)
            supposed = [key for at, key in keys.items() if at in hypothesis.supposed and key not in recorded.values()]
            drawing = sketcher.picture(hypothesis)
            if drawing in seen:
                continue
            if drawing == record and live.asking:
                made.append(_as_recorded(len(made) + 1, record))
            elif list(keys.values()) == list(recorded.values()) or (
                drawing == record and not self._evidence.key_was_refused
            ):
                continue  # Resume would do the same.
            else:
                made.append(_suggestion(len(made) + 1, hypothesis, supposed, drawing, record, live))
            seen.append(drawing)
        return [*made, _as_recorded(len(made) + 1, record)] if live.asking and record not in seen else made


def _keys(steps: Sequence[Step | Placing]) -> dict[int, SuggestedKey]:
    """The moves among these steps, by their positions."""
    found, before = {}, None
    for at, step in reversed(list(enumerate(steps))):
        if isinstance(step, Move):
            found[at] = SuggestedKey(decision=step.do, seat=step.seat, before=before)
        else:
            before = step.n
    return dict(sorted(found.items()))


def _view(number: int, role: str, text: Words, keys: list[SuggestedKey], drawing: Picture) -> SuggestionView:
    return SuggestionView.model_validate(
        {"suggestion": number, "role": role, "text": text, "keys": keys}
        | {"layout": drawing.layout, "doubled": drawing.doubled}
        | {"stacks": [SuggestedStack(seat=seat, hand=hand, bet=bet) for seat, hand, bet in drawing.stacks]}
    )


def _as_recorded(number: int, record: Picture) -> Suggestion:
    return Suggestion(_view(number, "dealer", _AS_RECORDED, [], record), Choice("record", "dealer"))


def _suggestion(
    number: int, hypothesis: Hypothesis, keys: list[SuggestedKey], drawing: Picture, record: Picture, live: OpenRound
) -> Suggestion:
    log = live.log
    declared = log.game.spec.decision
    keys = [key for key in keys if key.decision in declared]
    differs = [seat for seat in log.round.seats if drawing.of_seat(seat) != record.of_seat(seat)]
    told = joined([declared[key.decision].told.fill(who=_("Seat {seat}", seat=key.seat)) for key in keys], ". ")
    text = Words(f"{told.en}.", f"{told.fr}.") if keys else _ONE_TOO_MANY
    if live.asking and (said := _what_differs(drawing, keys, log)):
        told = joined(said, ". ")
        text = Words(f"{told.en}.", f"{told.fr}.")
    keys = keys or [SuggestedKey(decision=Back.name(), seat=differs[0] if differs else None, before=None)]
    # Once the dealer's cards are known, or where stakes change, a dealer could choose what suits a friend.
    is_delicate = log.turned or (drawing.stacks, drawing.given_up) != (record.stacks, record.given_up)
    role = "supervisor" if is_delicate and not live.asking else "dealer"
    view = _view(number, role, text, keys, drawing).model_copy(update={"differs": differs})
    return Suggestion(view, Choice("route", role, hypothesis.route))


def _what_differs(drawing: Picture, keys: Iterable[SuggestedKey], log: RoundLog) -> list[Words]:
    """Who took which card, and who staked more, is what a person can see on the felt. A list of stands is not."""
    declared = log.game.spec.decision
    stakes = [key for key in keys if key.decision in declared and declared[key.decision].stakes]
    owners = {n: owner for owner, hands in drawing.layout.items() for hand in hands for n in hand}
    return [
        _("Seat {seat} takes the {rank}", seat=owner, rank=_rank(card, log))
        for card in log.cards
        if (owner := owners[card.n or 0]).isdigit() and int(owner) != card.place.seat
    ] + [declared[key.decision].told.fill(who=_("Seat {seat}", seat=key.seat)) for key in stakes]


def _rank(card: LoggedCard, log: RoundLog) -> str:
    return (public_value(card, log) or "?")[0].replace("T", "10")


def _forgotten_new_shoe(log: RoundLog) -> Suggestion:
    key = SuggestedKey(decision=NewShoe.name(), seat=None, before=None)
    return Suggestion(_view(1, "supervisor", _NEW_SHOE, [key], picture_of(log)), Choice("new_shoe", "supervisor"))
