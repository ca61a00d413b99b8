import json

from croupier.daemon.outbox import Outbox


class Broker:
    def __init__(self):
        self.heard, self.owed = [], []

    def publish(self, topic, payload, *, retain=False, then=None):
        self.heard.append((topic.split("/")[2], payload))
        self.owed += [then] * bool(then)
        return True

    def acknowledge(self):
        while self.owed:
            self.owed.pop(0)()

    def kinds(self):
        return [kind for kind, _ in self.heard]


def waiting(table, events):
    while table.journal.last_seq < events:
        table.send("resume")
    outbox = Outbox(table.journal, table.engine.state, lambda: None)
    outbox.reply("croupier/t-1/reply/dealer/test", "{}")
    return outbox


def test_a_backlog_is_overtaken_to_its_end_and_arrives_in_order(make_table):
    table, broker = make_table(), Broker()
    outbox = waiting(table, 1000)
    outbox.send(broker)
    assert broker.kinds() == ["event"] * 64 + ["state", "status", "reply"]
    while table.journal.published_seq < 1000:
        broker.acknowledge()
        outbox.reply("croupier/t-1/reply/dealer/test", "{}")
        outbox.send(broker)
        assert broker.kinds()[-1] == "reply"
    assert [json.loads(body) for kind, body in broker.heard if kind == "event"] == table.events


def test_a_burst_is_no_backlog(make_table):
    table, broker = make_table(), Broker()
    outbox = waiting(table, 200)
    for _ in range(4):
        outbox.send(broker)
        broker.acknowledge()
    assert broker.kinds() == ["event"] * 200 + ["state", "status", "reply"]


def test_a_quick_broker_does_not_keep_the_table_from_its_cards(make_table):
    class Quick(Broker):
        def publish(self, *message, **options):
            super().publish(*message, **options)
            self.acknowledge()
            return True

    broker = Quick()
    waiting(make_table(), 1000).send(broker)
    assert broker.kinds().count("event") == 64
