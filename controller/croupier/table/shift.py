"""Between rounds: the cut card, a new shoe, a read-through of the cards, and the dealer's relief."""

from collections import Counter
from typing import Final

from croupier.games.terms import not_allowed
from croupier.messages import events
from croupier.messages.commands import Relief
from croupier.table.situation import Plan, Sender, Situation
from croupier.words import Words

_NO_SHOE_TO_CUT: Final = not_allowed(
    "This table shuffles for every round, so it needs no key for that. Deal on.",
    "Cette table mélange à chaque coup et n’a pas besoin de cette touche. Continuez.",
)
_ALREADY_CUT: Final = not_allowed(
    "The cut card is out already. Finish any round, shuffle, and press New shoe.",
    "La carte de coupe est déjà sortie. Terminez le coup, mélangez et appuyez sur Nouveau sabot.",
)
_BETWEEN_ROUNDS: Final = not_allowed(
    "That is done between rounds. Finish this round first.", "Cela se fait entre deux coups. Terminez d’abord ce coup."
)
_NO_CHECK: Final = not_allowed(
    "No read-through is under way. Start one first.", "Aucune vérification n’est en cours. Commencez-en une."
)
_NOBODY_SIGNED_ON: Final = not_allowed(
    "No dealer is signed on. Sign on first.", "Aucun croupier n’est inscrit. Inscrivez-vous d’abord."
)


def plan_cut_card(s: Situation, sender: Sender) -> Plan:
    if s.game.shuffles_each_round:
        return _NO_SHOE_TO_CUT
    if s.shoe.cut:
        return _ALREADY_CUT

    def cut() -> None:
        s.shoe.cut = True
        s.emit(events.ShoeChanged(do="cut_card", by=sender.by, dealer=s.dealer))

    return cut


def plan_new_shoe(s: Situation, sender: Sender) -> Plan:
    if s.game.shuffles_each_round:
        return _NO_SHOE_TO_CUT
    if s.play:
        return _BETWEEN_ROUNDS

    def shuffle() -> None:
        s.shoe.shuffle(s.game.burn)
        s.emit(events.ShoeChanged(do="new_shoe", by=sender.by, dealer=s.dealer))

    return shuffle


def plan_check_deck(s: Situation, sender: Sender) -> Plan:
    def start() -> None:
        s.shoe.shuffle(burn=0)
        s.memory.check_no_reads, s.memory.last_check = 0, None
        s.emit(events.ShoeChanged(do="check_deck", by=sender.by, dealer=s.dealer))

    return _BETWEEN_ROUNDS if s.play else start


def plan_end_check(s: Situation, sender: Sender) -> Plan:
    def end() -> None:
        report = s.memory.last_check = s.shoe.report(s.game.decks, s.memory.check_no_reads or 0)
        s.memory.check_no_reads = None
        s.emit(events.DeckChecked(**dict(report), by=sender.by, dealer=s.dealer))
        if report.missing or report.surplus:
            s.raise_alarm("deck_faulty", detail=faults_of(report))
        # The order just read is known to whoever watched, so it counts as the previous shuffle.
        if s.game.shuffles_each_round:
            s.shoe.shuffle(s.game.burn)
        else:
            s.shoe.cut = True

    return end if s.checking else _NO_CHECK


def faults_of(report: events.DeckReport) -> Words:
    def listed(cards: list[str]) -> str:
        return ", ".join(f"{card} ×{copies}" if copies > 1 else card for card, copies in Counter(cards).items()) or "–"

    missing, surplus = listed(report.missing), listed(report.surplus)
    return Words(f"Missing: {missing}. Surplus: {surplus}.", f"Manquantes : {missing}. En trop : {surplus}.")


def plan_relief(s: Situation, command: Relief, sender: Sender) -> Plan:
    def change() -> None:
        s.memory.dealer = sender.who if command.do == "sign_on" else None
        s.emit(events.DealerChanged(dealer=s.dealer, by=sender.by))

    return _NOBODY_SIGNED_ON if command.do == "sign_off" and s.dealer is None else change
