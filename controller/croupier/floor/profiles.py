"""Lays a table's profiles and its own keys over one another."""

from collections.abc import Mapping
from typing import Any

from croupier.config.reading import ConfigError, suggest

Sections = dict[str, Any]


def merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> Sections:
    """Sections are merged key by key. Any other value, a list among them, replaces the one beneath it."""
    both = {key for key in over if isinstance(under.get(key), dict) and isinstance(over[key], dict)}
    return {**under, **over} | {key: merged(under[key], over[key]) for key in both}


def overlaid(under: Sections, over: Sections) -> Sections:
    """Merges them, except that `false` takes away all the keyed bets, one of them, or a row of one."""
    sections = merged(under, over)
    if "keyed_bets" not in over.get("rules", {}):
        return sections
    inherited, given = _by_name(under.get("rules", {}).get("keyed_bets", {})), over["rules"]["keyed_bets"]
    kept = {} if given is False else _less_removed(inherited, given, "rules.keyed_bets")
    sections["rules"] = sections["rules"] | {"keyed_bets": kept}
    limits = under.get("table", {}).get("spot_limits")
    if isinstance(limits, dict) and isinstance(inherited, dict) and isinstance(kept, dict):
        # The limits that came with a bet go with it.
        limits = {spot: both for spot, both in limits.items() if _name(spot) not in inherited.keys() - kept.keys()}
        sections["table"] = merged(under["table"] | {"spot_limits": limits}, over.get("table", {}))
    return sections


def _less_removed(inherited: Any, given: Any, key: str) -> Any:
    """A value of the wrong shape is passed on as it is, for the table's config to refuse."""
    given = _by_name(given)
    if not (isinstance(inherited, dict) and isinstance(given, dict)):
        return given
    kept = dict(inherited)
    for name, value in given.items():
        if value is not False:
            kept[name] = _less_removed(_by_name(kept.get(name)), value, f"{key}.{name}")
        elif kept.pop(name, None) is None:
            remedy = suggest(name, list(inherited)) if inherited else "Remove it"
            raise ConfigError(f"{key}: {name[:40]!r} is in no profile beneath, so it cannot be taken away. {remedy}.")
    return kept


def _name(typed: str) -> str:
    return typed.strip().lower()


def _by_name(value: Any) -> Any:
    """Names are read in any letter case. Two that then clash are left as typed, so that the clash is reported."""
    if isinstance(value, dict) and len(set(map(_name, value))) == len(value):
        return {_name(typed): each for typed, each in value.items()}
    return value
