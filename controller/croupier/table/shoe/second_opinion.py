"""Some shoes play the game themselves. A card is dealt only where both the shoe and the rules put it.

The shoe never decides a result. Where the two differ, a report has been lost or a card is wrong, and the table holds.
"""

from itertools import takewhile
from typing import Final

from croupier.games.spec import BETTING
from croupier.games.terms import BURN, Move, Place
from croupier.messages import events
from croupier.table.alarms import Alarms
from croupier.table.felt.aside import Aside
from croupier.table.felt.drawing import Drawing
from croupier.table.felt.evidence import Evidence, Key
from croupier.table.outgoing import THE_SHOE, Outgoing
from croupier.table.round import disclosure
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard
from croupier.table.round.rounds import Rounds
from croupier.table.shoe.count import ShoeCount
from croupier.table.shoe.reports import FIRST_OF_SHOE, OUTSIDE_THE_GAME
from croupier.table.shoe.told_rounds import ToldRounds

_NOT_FOR_A_HAND: Final = (BURN.to, FIRST_OF_SHOE, OUTSIDE_THE_GAME)


class SecondOpinion:
    def __init__(
        self,
        rounds: Rounds,
        aside: Aside,
        drawing: Drawing,
        evidence: Evidence,
        told: ToldRounds,
        shoe: ShoeCount,
        alarms: Alarms,
        out: Outgoing,
    ) -> None:
        self._rounds, self._aside, self._drawing, self._evidence = rounds, aside, drawing, evidence
        self._told, self._shoe, self._alarms, self._out = told, shoe, alarms, out

    # Around the playing of the cards that are set aside

    def before_play(self) -> None:
        """A hold for what the round lacked ends by itself, once a key or a correction has supplied it."""
        if not self._told.in_use:
            return
        self._told.stop_awaiting_corrected_cards()
        self._told.sort_new_cards()
        if holds := self._alarms.holding("shoe_disagrees"):
            lacking = self._lacking(live) if (live := self._rounds.live) else None
            self._alarms.clear(hold for hold in holds if (hold.cause, hold.card) != lacking)

    def disposes_of(self, card: LoggedCard) -> bool:
        """With no round open: whether the card has been burnt, or holds the table, on the shoe's word."""
        said, stage = card.shoe_said, self._rounds.stage
        if said is None or stage == "closed":
            return False
        if said in _NOT_FOR_A_HAND and (said != OUTSIDE_THE_GAME or (stage == "burning" and not card.ruled)):
            self._burn(card)
            return True
        if said == OUTSIDE_THE_GAME and not card.ruled:
            self._hold_for_a_ruling()
            return True
        if stage == "burning":  # The shoe has begun a round, as when the table starts in the middle of a shoe.
            self._shoe.skip_burns()
            self._told.disagree()
        return False

    def admits(self, live: OpenRound, card: LoggedCard) -> bool:
        """Whether the shoe's word lets the card be played now. If not, it waits or the table is held."""
        if not self._told.in_use:
            return True
        self._told.sort_new_cards()
        self._turn_cards(live)
        log = live.log
        if card.shoe_index is None or log.round.finished:
            return True
        if self._lacking(live) or self._rounds.held:
            return False
        if log.due() is None:  # The cards are still face down, and whether this one is due would tell of them.
            return self._told.is_later_than(card, live)
        is_in_turn = card.told_round is not None and self._told.cards_ahead(card, live) == 0
        if not (is_in_turn or card.ruled):
            self._hold_for_a_ruling()
            return False
        card.queried = True  # The shoe's word settles any doubt about the dealer's pace or keys.
        return True

    def after_play(self) -> None:
        live = self._rounds.live if self._told.in_use else None
        if live is None or not (live.told or any(card.awaited for card in self._aside.cards)):
            return
        self._turn_cards(live)
        for card in self._aside.cards:
            if card.awaited and live.told and card.told_round is live.told and card.shoe_said:
                self._rounds.begin(live)
                card.place = Place(card.shoe_said)  # It lies there, though it is played only once its value has come.
        if not self._rounds.held and (lacking := self._lacking(live)):
            self._rounds.begin(live)
            disclosure.announce_changes(live.log, self._aside.cards, self._out)
            self._alarms.hold("shoe_disagrees", lacking[1], lacking[0])

    # For a supervisor's remedies

    def strays(self) -> list[LoggedCard]:
        """The cards that a ruling to burn is about. Others that are set aside have places in the shoe's rounds."""
        cards, live = self._aside.cards, self._rounds.live
        if live and cards and cards[0].shoe_index is not None and not self._told.is_later_than(cards[0], live):
            # If the shoe has dealt afresh to a place that a kept overdraw fills, it is the kept card that is stray.
            unused = [card for card in live.log.cards if card.shoe_said == OUTSIDE_THE_GAME]
            is_filled = cards[0].told_round and live.log.due() and self._told.cards_ahead(cards[0], live) < 0
            return unused if unused and is_filled else [cards[0]]
        if not live and 0 < len(left_over := self.of_this_round()) < len(cards):
            return list(takewhile(lambda card: not card.unread, left_over))
        return list(takewhile(lambda card: card.shoe_said == OUTSIDE_THE_GAME, cards))

    def may_open_a_round(self) -> bool:
        """Whether the card that holds the table between rounds is one that the shoe has told of."""
        return self._rounds.stage == BETTING and any(card.shoe_said for card in self._aside.cards[:1])

    def keep_for_the_next_round(self) -> None:
        current = self._rounds.current
        for card in self._aside.cards:
            if current and card.told_round and card.told_round is current.told:
                card.shoe_said, card.told_round = OUTSIDE_THE_GAME, None
            card.ruled |= card.shoe_said == OUTSIDE_THE_GAME

    def of_this_round(self) -> list[LoggedCard]:
        """The cards that are set aside, up to the first that the shoe has given to a later round or a new shoe."""
        current, cards = self._rounds.current, list(self._aside.cards)
        later = (
            at
            for at, card in enumerate(cards)
            if current and (self._told.is_later_than(card, current) or card.shoe_said == FIRST_OF_SHOE)
        )
        return cards[: next(later, None)]

    def _lacking(self, live: OpenRound) -> tuple[str, LoggedCard | None] | None:
        """Why the round cannot go on by the shoe's reports, with the card whose value is not coming."""
        told, log, first = live.told, live.log, next(iter(self._aside.cards), None)
        if told is None or log.round.finished or not log.in_the_open:
            return None
        is_ours = first is not None and not self._told.is_later_than(first, live)
        if first and is_ours and first.told_round and log.due() and self._told.cards_ahead(first, live) > 0:
            return "begun_again" if told.is_abandoned else "card", None
        if first and is_ours and first.awaited and told.is_over and (first.told_round or first.ruled):
            return "begun_again" if told.is_abandoned else "value", first
        is_for_a_new_shoe = first is not None and first.shoe_said == FIRST_OF_SHOE
        if (not is_ours or is_for_a_new_shoe) and told.is_over and log.due():
            return "begun_again" if told.is_abandoned else "card", None
        return None

    def _turn_cards(self, live: OpenRound) -> None:
        """A shoe that keeps the values back gives them only when the hands are turned, so that needs no key."""
        log = live.log
        if not (live.told and live.told.is_turned) or self._rounds.held:
            return
        for turning in (Move(each.name) for each in log.game.spec.decisions if each.turns):
            if log.round.check(turning) == turning:
                self._evidence.note(log.cards[-1], Key(turning, 0, certain=True))
                log.add_move(turning)
                disclosure.announce_move(turning, THE_SHOE, self._out)

    def _burn(self, card: LoggedCard) -> None:
        shoe, rules, is_first = self._shoe, self._rounds.game.shoe, card.shoe_said == FIRST_OF_SHOE
        if is_first and (shoe.burnt or shoe.cut or not shoe.burn_left):  # New shoe was not pressed.
            self._drawing.count_afresh()
            shoe.shuffle(rules.burn)
            self._out.emit(events.ShoeChanged(do="new_shoe", **self._out.signed(THE_SHOE)))
        place = shoe.next_burn(rules) if is_first else BURN
        if not shoe.burn_left or place != shoe.next_burn(rules):
            self._told.disagree()
        if shoe.burn_left:
            shoe.burn(card.value if is_first else None, rules)
        self._drawing.burn([card], place)
        self._drawing.count([card])

    def _hold_for_a_ruling(self) -> None:
        disclosure.announce_changes(self._rounds.log, self._aside.cards, self._out)
        self._alarms.hold("unexpected_card")
