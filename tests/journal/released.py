"""Comparing what a table says today with what the first release said."""

OFFERS = ("actions", "supervisor_actions", "rulings")
RELEASED_OFFERS = {
    *("next", "reveal", "cut_card", "new_shoe", "back", "move_card", "resume", "bet", "clear_bet", "key_card"),
    *("stand", "split", "double", "fold", "buy", "discard", "sign_on", "sign_off", "burn", "use_next", "play_on"),
    *("ruling", "correct", "void", "adjust", "acknowledge", "check_deck", "end_check"),
}


def released_part(today, released):
    """`today` without the fields, and the offers of commands, that have been added since."""
    if isinstance(today, dict) and isinstance(released, dict):
        kept = {name: released_part(today[name], released[name]) for name in released if name in today}
        # `ruling` is offered whenever one of its remedies is, and some of those are new.
        offered = RELEASED_OFFERS - ({"ruling"} if RELEASED_OFFERS.isdisjoint(kept.get("rulings", ())) else set())
        return kept | {name: [do for do in kept[name] if do in offered] for name in OFFERS if name in kept}
    if isinstance(today, list) and isinstance(released, list) and len(today) == len(released):
        return list(map(released_part, today, released))
    return today
