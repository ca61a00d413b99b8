"""One table as the pit knows it: its link, its state, its journal, and the tile that sums them up."""

from contextlib import suppress
from typing import Final

from croupier.journal.times import epoch_ms
from croupier.messages.events import TRAY_ALARMS
from croupier.pit.alarms.table_alarms import OF_STAFF, WORDS, words_of
from croupier.pit.archive.engines.database import UnavailableError
from croupier.pit.archive.writer import Archive, PitAlarm
from croupier.pit.board import Reachability, Tile, TileAlarm
from croupier.pit.oversight.house_policy import HousePolicy
from croupier.pit.recording import vetting
from croupier.pit.recording.duplicate_id import DuplicateId
from croupier.pit.recording.follower import QUIET_S, Follower
from croupier.pit.recording.glance import StateGlance, read_state
from croupier.pit.recording.inbox import BrokerMessage, Post
from croupier.pit.recording.onlooker import Onlooker
from croupier.pit.recording.tally import MessageTally
from croupier.pit.recording.vetting import UnreadableError
from croupier.words import Words, _

MAX_TILE_ALARMS: Final = 20

_UNSURE: Final = _(
    "The table has just changed its journal, and may be another with the same id. Look again in a few seconds."
)


class Watch:
    def __init__(
        self, archive: Archive, table: str, now_s: float, rules: HousePolicy, *, in_share: bool = True
    ) -> None:
        self.table, self._archive, self.in_share = table, archive, in_share
        self.tally = MessageTally(table)
        self.follower = (Follower if in_share else Onlooker)(archive, table, self.tally, now_s, rules)
        self.duplicate_id = DuplicateId()
        self.state: bytes | None = None
        self.retired = False
        self.doubted = False  # Its tile says that it is in doubt, and must be drawn again when time ends that.
        self.comebacks = 0  # This counts how often it or its bridge has said that it is there.
        self._glance: StateGlance | None = None
        self._status: tuple[bool, int] | None = None
        self._status_heard = self.status_unnoted = False
        self._bridged, self._published_since_status = True, False
        self._heard_ms: int | None = None
        self._needed_since_ms: int | None = None
        self._simulated = False

    def recall(self) -> None:
        """Takes what the archive knows of the table, and tells it what has been heard without it."""
        self.follower.recall()
        if glance := self._glance:
            with suppress(UnreadableError):
                self.follower.stated(glance.journal, glance.seq, simulated=glance.simulated)
        elif stream := self.follower.stream:
            self._simulated = self._archive.is_simulated(stream)
        if self._status_heard:
            self.note_status()
        else:
            self._status = self._archive.status(self.table)

    def note_status(self) -> None:
        self.status_unnoted = self._status is not None and not self._archive.agree_status(self.table, *self._status)

    @property
    def heard(self) -> bool:
        return self._status_heard or self.state is not None

    @property
    def suspended(self) -> list[str] | None:
        return self._glance.suspended if self._glance else None

    @property
    def tray_alarms(self) -> list[int]:
        """The table's own that are open."""
        return [each.alarm for each in self._glance.alarms if each.code in TRAY_ALARMS] if self._glance else []

    @property
    def worth_asking(self) -> bool:
        """A last will can overtake the status that follows it, so events count for more than "offline"."""
        return self._status is None or self._status[0] or self._published_since_status

    def read(self, post: Post, now_s: float) -> None:
        for (kind, why), count in post.refused.items():
            self.tally.skip(why, count)
            if (kind, why) == ("reply", "oversized"):
                with suppress(UnavailableError):
                    self.follower.answered(None, now_s)
        # The state is read first, since it says whether a journal is simulated. The status is the final word.
        state, link, status = map(post.latest.get, ("state", "link", "status"))
        for message in filter(None, (state, *post.messages, link, status)):
            # A bridge that comes and goes says nothing of the table behind it.
            if not message.retained and message.kind != "link":
                self._bridged = True
                self.follower.heard_s, self._heard_ms = now_s, self._archive.clock_ms()
            try:
                self._read(message, now_s)
            except UnreadableError as error:
                self.tally.skip(error.why)
            except UnavailableError:
                continue  # The tile has what it needs, and the archive will ask for the rest.

    def tile(self, now_s: float) -> Tile:
        glance, follower = self._glance, self.follower
        link, since_ms = self._link(now_s)
        alarms = self._alarms_on_the_tile() if follower.alarms.open or (glance and glance.alarms) else []
        if not alarms and not (glance and glance.hold):
            self._needed_since_ms = None
        elif self._needed_since_ms is None:
            self._needed_since_ms = min([self._archive.clock_ms(), *(each.at_ms for each in follower.alarms.open)])
        spec = glance.spec if glance else None
        labels = [each.label for each in spec.phases if each.name == glance.phase] if glance and spec else []
        doubt = self._doubt(now_s)
        self.doubted = doubt is not None
        ranges = (glance.limits, glance.coming_limits) if glance else ()
        return Tile(
            table=self.table,
            link=link,
            link_since_ms=since_ms,
            game=glance.game if glance else None,
            title=spec.title.words if spec else None,
            phase=glance.phase if glance else None,
            phase_label=labels[-1].words if labels else None,
            round=glance.round if glance else None,
            dealer=glance.dealer if glance else None,
            hold=glance.hold.cause.words if glance and glance.hold else None,
            simulated=self._simulated,
            alarms=alarms,
            needed_since_ms=self._needed_since_ms,
            behind=follower.behind if follower.lagging or link != "online" else 0,
            unanswered=follower.unanswered and link == "online",
            skipped=self.tally.skipped.total() - self.tally.skipped["overflow"],
            journal=glance.journal if glance else None,
            doubt=doubt,
            bet_ranges=[(each.min_bet, each.max_bet) for each in ranges if each],
            suspended=self.suspended,
            in_share=self.in_share,
        )

    def _alarms_on_the_tile(self) -> list[TileAlarm]:
        """The pit's come first, and of each kind the most pressing."""
        alarms = [_on_the_tile(each) for each in sorted(self.follower.alarms.open, key=_is_of_staff)[:MAX_TILE_ALARMS]]
        of_the_table = self._glance.alarms if self._glance else []
        for each in sorted(of_the_table, key=lambda alarm: not alarm.holds)[:MAX_TILE_ALARMS]:
            text = each.text.words if each.text else None
            alarms.append(TileAlarm(each.alarm, each.code, text, "table", each.holds, each.can_acknowledge))
        return alarms

    def _doubt(self, now_s: float) -> Words | None:
        if self.duplicate_id.clashing(now_s) or (self._glance and self._glance.clash):
            return WORDS["two_tables"]
        return _UNSURE if self.duplicate_id.unsure(now_s) else None

    def _name_clash(self) -> None:
        if stream := self.follower.stream:
            self.follower.alarms.raise_(stream, "two_tables", stream.last_seq)

    def _link(self, now_s: float) -> tuple[Reachability, int | None]:
        if self._status and not self._status[0]:
            return "offline", self._status[1]
        # When a bridge or a table's power fails, the floor's broker may go on holding "online".
        quiet = self._heard_ms is None or now_s >= self.follower.heard_s + QUIET_S
        if not self._bridged or (self.follower.unanswered and quiet):
            return "silent", self._last_heard_ms()
        return "online", None

    def _last_heard_ms(self) -> int:
        stream, now_ms = self.follower.stream, self._archive.clock_ms()
        with suppress(UnavailableError):
            if self._heard_ms is None and stream and (last := self._archive.event(stream, stream.last_seq)):
                return min(epoch_ms(last["time"]), now_ms)
        return self._heard_ms or (self._status[1] if self._status else now_ms)

    def _read(self, message: BrokerMessage, now_s: float) -> None:
        if message.kind == "event":
            self.follower.published(vetting.read_event(self.table, message.payload))
            self._published_since_status = True
        elif message.kind == "state":
            self._read_state(message.payload, now_s)
        elif message.kind == "status":
            self._read_status(vetting.read_status(message.payload))
        elif message.kind == "link":
            self._bridged = vetting.read_link(message.payload)
            self.comebacks += self._bridged
            self.follower.doubt()
        elif not message.retained:
            try:
                page = vetting.read_page(message.payload)
            except UnreadableError:
                self.follower.answered(None, now_s)
                raise
            self.follower.answered(page, now_s)
            if page.journal and self.duplicate_id.spoke(page.journal, now_s):
                self._name_clash()

    def _read_state(self, payload: bytes, now_s: float) -> None:
        # A state that cannot be read also ends the one before it, which would otherwise pass for the present.
        self._glance = self.state = None
        if payload:
            glance = read_state(self.table, payload)
            with suppress(UnavailableError):
                self.follower.stated(glance.journal, glance.seq, simulated=glance.simulated)
            self._glance, self.state, self._simulated = glance, payload, glance.simulated
            if self.duplicate_id.spoke(glance.journal, now_s, glance.seq) or glance.clash == "broker":
                self._name_clash()

    def _read_status(self, online: bool | None) -> None:
        self._published_since_status = False
        if online is None:
            # An open alarm cannot be got rid of by clearing a retained message.
            self.retired = not self.follower.alarms.open
            if self.retired:
                self._archive.agree_status(self.table, None, self._archive.clock_ms())
                return
        if online:
            self.comebacks += 1
            self.follower.doubt()
        else:
            self.duplicate_id.stopped()
        if self._status is None or self._status[0] != bool(online):
            self._status = (True, self._archive.clock_ms()) if online else (False, self._last_heard_ms())
        self._status_heard = True
        self.note_status()


def _is_of_staff(alarm: PitAlarm) -> bool:
    return alarm.code in OF_STAFF


def _on_the_tile(alarm: PitAlarm) -> TileAlarm:
    past_round, made_by = (alarm.journal, alarm.round) if alarm.round else None, tuple(alarm.about.get("made_by", ()))
    return TileAlarm(
        alarm.id, alarm.code, words_of(alarm), "pit", False, True, not _is_of_staff(alarm), past_round, made_by
    )
