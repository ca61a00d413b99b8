"""What the table tells the dealer outside the game's own play, and what each hold and alarm means."""

from typing import Final

from croupier.games.terms import Prompt
from croupier.messages.state import HoldView
from croupier.table.play import Drawn
from croupier.table.situation import Alarm, Hold, Situation
from croupier.words import Words

_BETTING: Final = Prompt(
    "bet",
    Words("Deal when the bets are down.", "Donnez quand les mises sont faites."),
    Words("Place your bets", "Faites vos jeux"),
)
_SHUFFLING: Final = Prompt(
    "shuffle",
    Words("Shuffle, then press New shoe.", "Mélangez, puis appuyez sur Nouveau sabot."),
    Words("Shuffling", "Mélange"),
)
_CHECKING: Final = Prompt(
    "check",
    Words(
        "Pass every card through the shoe, and again any that it does not read. Then end the check.",
        "Passez chaque carte au sabot, et repassez celles qu’il ne lit pas. Terminez ensuite la vérification.",
    ),
    Words("Checking the cards", "Vérification des cartes"),
)
_GUARDING: Final = Prompt("wait", Words("The deal is complete.", "La donne est complète."))
_LAST_ROUND: Final = Words("Then shuffle.", "Mélangez ensuite.")

_CHECK_THE_FELT: Final = Words(
    "Check the felt against the display. Key any missing card, then press Resume. "
    "If a key was missed before that card, resume first.",
    "Comparez le tapis à l’écran. Saisissez toute carte manquante, puis Reprendre. "
    "S’il manque une touche avant cette carte, reprenez d’abord.",
)
_CALL_FOR_A_RULING: Final = Words(
    "Leave the card face down and call the supervisor.", "Laissez la carte face cachée et appelez le superviseur."
)
_REPLAY_DIFFERS: Final = Words(
    "After the restart, the last round did not work out as it was recorded.",
    "Après le redémarrage, le dernier coup ne se déroule plus comme il a été inscrit.",
)

# By code and cause, in the order in which holds are answered: what happened, and what to do.
_HOLDS: Final[dict[tuple[str, str], tuple[Words, Words]]] = {
    ("interrupted", "restart"): (Words("The table restarted.", "La table a redémarré."), _CHECK_THE_FELT),
    ("interrupted", "shoe"): (
        Words("The link to the shoe was lost.", "La liaison avec le sabot a été perdue."),
        _CHECK_THE_FELT,
    ),
    ("interrupted", "fault"): (
        Words(
            "The table hit a fault of its own, and recovered.", "La table a subi une erreur interne et s’est rétablie."
        ),
        _CHECK_THE_FELT + Words("If it recurs, have the round voided.", "Si cela se répète, faites annuler le coup."),
    ),
    ("interrupted", "replay_ended"): (
        _REPLAY_DIFFERS,
        Words(
            "Its recorded result stands. Tell the supervisor, then press Resume.",
            "Le résultat inscrit est acquis. Avertissez le superviseur, puis appuyez sur Reprendre.",
        ),
    ),
    ("round_inconsistent", "replay"): (
        _REPLAY_DIFFERS,
        Words(
            "Call the supervisor, who checks the felt and rules to play on, corrects or voids.",
            "Appelez le superviseur, qui vérifie le tapis et fait continuer, corrige ou annule.",
        ),
    ),
    ("round_inconsistent", ""): (
        Words(
            "After the correction, the rest of the round does not fit.",
            "Après la correction, la suite du coup ne concorde plus.",
        ),
        Words(
            "The supervisor corrects again, or voids the round.", "Le superviseur corrige encore, ou annule le coup."
        ),
    ),
    ("unexpected_card", ""): (
        Words("A card was drawn when none was due.", "Une carte a été tirée alors qu’aucune n’était attendue."),
        _CALL_FOR_A_RULING,
    ),
    ("unexpected_card", "guard"): (
        Words(
            "A card followed the deal at once. The table may have missed a bet.",
            "Une carte a suivi la donne aussitôt. La table a peut-être manqué une mise.",
        ),
        _CALL_FOR_A_RULING,
    ),
    ("unreadable_card", ""): (
        Words("The shoe could not read a card.", "Le sabot n’a pas pu lire une carte."),
        Words(
            "Key the card, with no value if it goes face down. Or scan it again and press Resume.",
            "Saisissez la carte, sans valeur si elle reste cachée. Ou repassez-la et appuyez sur Reprendre.",
        ),
    ),
    ("surplus_card", ""): (
        Words(
            "One card has come out more often than the shoe can hold it.",
            "Une carte est sortie plus souvent que le sabot ne peut la contenir.",
        ),
        Words(
            "Call the supervisor, who corrects, voids, or rules to play on.",
            "Appelez le superviseur, qui corrige, annule ou fait continuer.",
        ),
    ),
}
_ORDER: Final = list(_HOLDS)

_ALARMS: Final = {
    "late_bet": Words(
        "Seat {seat}: late chips ({spot}). They are not in play.", "Place {seat} : jetons tardifs ({spot}), hors jeu."
    ),
    "bet_removed": Words(
        "Seat {seat}: chips removed ({spot}). The bet stays in play.",
        "Place {seat} : jetons retirés ({spot}). La mise reste en jeu.",
    ),
    "device_lost": Words(
        "No answer from {device}. Key its bets, and call a technician.",
        "{device} ne répond plus. Saisissez ses mises et appelez un technicien.",
    ),
    "shuffle_suspect": Words(
        "The cards seem not to be shuffled. Call the supervisor before dealing on.",
        "Les cartes ne semblent pas mélangées. Appelez le superviseur avant de continuer.",
    ),
    "deck_faulty": Words("The cards are not complete. {detail}", "Le jeu n’est pas complet. {detail}"),
}
_SHOE_LOST: Final = Words(
    "No link to the shoe. Key the cards, and call a technician.",
    "Pas de liaison avec le sabot. Saisissez les cartes et appelez un technicien.",
)


def prompt(s: Situation) -> Prompt:
    if hold := hold_view(s):
        return Prompt("held", hold.remedy)
    if play := s.play:
        if play.guarding:
            return _GUARDING
        own = play.round.prompt()
        return own._replace(text=own.text + _LAST_ROUND) if play.settled and s.shoe.cut else own
    if s.stage == "burning":
        left = s.shoe.burn_left
        plural = "s" * (left > 1)
        return Prompt(
            "burn", Words(f"Burn {left} card{plural}, face down.", f"Brûlez {left} carte{plural}, face cachée.")
        )
    return {"checking": _CHECKING, "shuffling": _SHUFFLING}.get(s.stage, _BETTING)


def hold_view(s: Situation) -> HoldView | None:
    if s.holds:
        hold = min(s.holds, key=lambda hold: _ORDER.index((hold.code, hold.cause)))
        cause, remedy = _HOLDS[hold.code, hold.cause]
        # Which of the face-down cards is the surplus one would say something of the others.
        n = hold.card.n if hold.card and hold.code == "unreadable_card" else None
        return HoldView(code=hold.code, alarm=hold.id, cause=cause, remedy=remedy, n=n)
    asked = s.play.asked() if s.play else []
    return _ask_for(asked[0]) if asked else None


def _ask_for(card: Drawn) -> HoldView:
    seat = card.place.seat
    whose = (
        Words("your own hand", "la main de la banque") if seat is None else Words(f"seat {seat}", f"la place {seat}")
    )
    if card.value is None:
        cause = Words("A card of {whose} was not read.", "Une carte de {whose} n’a pas été lue.")
    else:
        cause = Words(
            "A card that was counted as face down lies face up in {whose}.",
            "Une carte comptée comme cachée est visible dans {whose}.",
        )
    remedy = Words("Key card {n} as it lies on the felt.", "Saisissez la carte {n} telle qu’elle est sur le tapis.")
    return HoldView(
        code="card_asked", alarm=None, cause=cause.fill(whose=whose), remedy=remedy.fill(n=card.n), n=card.n
    )


def hold_text(hold: Hold) -> Words:
    return _HOLDS[hold.code, hold.cause][0]


def alarm_text(s: Situation, alarm: Alarm) -> Words:
    if alarm.device is not None and alarm.device not in s.memory.modules:
        return _SHOE_LOST
    spot = s.game.names.get(alarm.spot or "")
    return _ALARMS[alarm.code].fill(seat=alarm.seat, spot=spot, device=alarm.device, detail=alarm.detail)
