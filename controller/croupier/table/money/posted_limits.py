"""Limits that a supervisor has set in place of the config's."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from croupier.money import Limits
from croupier.table.setup import Setup


class LimitsChange(NamedTuple):
    limits: Limits
    by: str


@dataclass
class PostedLimits:
    instead_of: Limits | None = None  # The config's limits, which the supervisor's replace.
    coming: LimitsChange | None = None  # It takes force once the open round has ended.

    def over(self, configured: Setup, in_force: Limits) -> Setup:
        """At a start, the supervisor's limits stay in force unless the config's have been changed since."""
        if configured.limits == self.instead_of:
            return replace(configured, limits=in_force)
        self.instead_of = self.coming = None
        return configured
