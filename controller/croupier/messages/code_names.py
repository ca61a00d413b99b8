"""What people call the codes in events. A game's own codes are labelled in its spec."""

from typing import Final

from croupier.words import Words, _, pgettext

CODE_NAMES: Final[dict[str, Words]] = {
    "unexpected_card": _("Unexpected card"),
    "unreadable_card": _("Card not read"),
    "surplus_card": _("Surplus card"),
    "interrupted": _("Interrupted"),
    "round_inconsistent": _("Round does not fit"),
    "deal_doubtful": _("Doubtful deal"),
    "out_of_step": _("Out of step"),
    "sensor_suspect": _("Suspect sensor"),
    "outside_limits": _("Outside the limits"),
    "unknown_chip": _("Unknown chip"),
    "bet_changed": _("Bet changed"),
    "wrong_pay": _("Wrong payment"),
    "shoe_disagrees": _("Shoe disagrees"),
    "large_payout": _("Large payout"),
    "tray_differs": _("Tray differs"),
    "stake_differs": _("Stake differs"),
    "late_bet": _("Late bet"),
    "bet_removed": _("Bet removed"),
    "device_lost": _("Device lost"),
    "shuffle_suspect": _("Suspect shuffle"),
    "deck_faulty": _("Faulty deck"),
    "back": _("Back"),
    "move_card": _("Card moved"),
    "key_card": _("Card keyed"),
    "mend": _("Misdeal mended"),
    "bet": _("Amount late or overruled"),
    "next_round": _("Next round"),
    "move": pgettext("change made", "Move"),
    "burn": _("Burnt"),
    "use_next": _("Used next"),
    "play_on": pgettext("ruling made", "Play on"),
    "dead_hand": _("Dead hand"),
    "reshuffled": _("Reshuffled"),
    "replace": pgettext("change made", "Replace"),
    "insert": pgettext("change made", "Insert"),
    "strike": pgettext("change made", "Strike"),
}
