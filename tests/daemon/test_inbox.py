from croupier.daemon import inbox as limits
from croupier.daemon.inbox import Inbox, Request
from croupier.messages.commands import WirableCommand
from croupier_drivers.readings import CardRead, Settled

CARD = CardRead("AS", "1010")


def request(who, number=0):
    return Request("dealer", who, WirableCommand(id=str(number), do="next"))


def drain(inbox):
    return [arrival.item for arrival in iter(lambda: inbox.get(0), None)]


def test_commands_and_readings_keep_their_order():
    inbox, items = Inbox(lambda: 0), [*(request("a", bet) for bet in range(56)), CARD, request("a", 56)]
    for item in items:
        (inbox.put_request if isinstance(item, Request) else inbox.put_reading)(item)
    assert drain(inbox) == items


def test_a_flood_is_refused_and_gets_ahead_of_neither_a_card_nor_another_sender():
    inbox = Inbox(lambda: 0)
    taken = [inbox.put_request(request("flood", number)) for number in range(1000)]
    assert inbox.put_request(request("dealer"))
    inbox.put_reading(CARD)
    items = drain(inbox)
    assert sum(taken) == limits.MAX_PENDING_PER_SENDER
    assert items[56:58] == [request("dealer"), CARD]
    assert [item.command.id for item in items[:56] + items[58:]] == [str(number) for number in range(sum(taken))]


def test_a_flood_that_goes_on_keeps_one_command_ahead_of_a_card():
    inbox = Inbox(lambda: 0)
    for number in range(200):
        inbox.put_request(request("flood", number))
        inbox.put_request(request("flood", -number))
        inbox.get(0)
    inbox.put_reading(CARD)
    assert drain(inbox).index(CARD) == 1


def test_a_flood_under_many_names_is_bounded_and_a_patient_sender_is_still_heard():
    inbox = Inbox(lambda: 0)
    taken = sum(inbox.put_request(request(f"flood-{number % 100}", number)) for number in range(10_000))
    assert inbox.put_request(request("dealer"))
    inbox.put_reading(CARD)
    items = drain(inbox)
    assert (taken, len(items)) == (limits.MAX_PENDING, limits.MAX_PENDING + 2)
    assert items.index(CARD) == 64


def test_a_reading_can_be_taken_out_of_turn():
    inbox = Inbox(lambda: 0)
    inbox.put_reading(CARD)
    inbox.put_reading(Settled("1.main", True))
    assert inbox.take(lambda reading: isinstance(reading, Settled), 0) == Settled("1.main", True)
    assert inbox.take(lambda reading: isinstance(reading, Settled), 0) is None
    assert drain(inbox) == [CARD]
