"""A played round in words: what happened on the felt, what the table was told, and what it said."""

from collections import defaultdict

from croupier.table import inputs
from croupier.table.table import Table

_UNSAID = ("reason", "id", "by", "dealer", "limits", "rules", "head", "layout", "stake_from", "currency", "decimals")


def story(trial, marks):
    played, house = trial.played, trial.played.cloth.house
    signs = sorted({name.partition(".")[2] for name in house.wired})
    readers = sorted({name.partition(".")[2] for name in house.readers})
    lines = [
        f"Seed {trial.seed}, {trial.kind.game}: {' + '.join(trial.faults) or trial.kind.name}: {sorted(marks)}",
        f"  Rules {house.rules}. Sensors {signs}. Readers {readers}, with doubles on them: {house.on_antenna}.",
    ]
    felt = defaultdict(list)
    for length, at_ms, each in played.diary:
        if each.kind in ("card", "step") or not each.heard or each.why in ("late", "again", "early", "phantom"):
            felt[length].append(f"{at_ms:>8} felt: {_happening(each)}")
    table, phase = Table(house.setup), None
    for at, (happened, at_ms) in enumerate(played.table.tape):
        events, refusal = table.handle(happened, at_ms)
        said = [_fields(each.event) for each in events if each.event.type not in ("stack_read", "bet_keyed")]
        said += [f"refused: {refusal.words.en}"] if refusal else []
        said += [f"PHASE {table.phase}"] * (phase != (phase := table.phase))
        lines += felt[at]
        if at in played.looks:
            lines.append(f"{'':>8} the dealer has looked at the screen")
        if at_ms or isinstance(happened, inputs.CardRead):
            lines.append(f"{at_ms:>8}   {in_words(happened):<24} {'; '.join(said)}")
    view = table.view()
    lines += [f"  Suggested: {each.text.en} {each.layout}" for each in view.suggestions]
    return "\n".join([*lines, f"  Owed    {played.owed}", f"  Settled {played.table.settled}", ""])


def _happening(each):
    step, unheard = each.step, "" if each.heard else ", UNHEARD"
    if each.kind == "card":
        return f"{step.card} to {step.to or 'nobody'}{'' if step.up else ', face down'}{unheard}"
    if each.kind == "step":
        return f"{step.do} {step.to or ''} {step.fields.get('spot', '')}"
    return f"{each.kind} {each.name} {each.why.upper()}{unheard}"


def in_words(happened):
    match happened:
        case inputs.CardRead():
            return happened.card
        case inputs.KeyPressed():
            return happened.key
        case inputs.SpotChanged():
            return "-+"[happened.on] + happened.spot
        case inputs.StackRead():
            return f"{happened.spot}={happened.amount}"
        case inputs.Commanded():
            return f"{happened.role}: {_fields(happened.command)}"
    return type(happened).__name__


def _fields(message):
    def short(value):
        if isinstance(value, dict):
            return " ".join(
                short(each) if name in ("type", "do") else f"{name}={short(each)}"
                for name, each in sorted(value.items(), key=lambda item: item[0] not in ("type", "do"))
                if each and name not in _UNSAID
            )
        return f"[{', '.join(map(short, value))}]" if isinstance(value, list) else str(value)

    return short(message.model_dump(exclude={"payouts"}))
