from croupier_drivers.chips.chip_readers import is_reader_lost
from croupier_drivers.ports.poll_schedule import PollSchedule


def test_a_reader_is_lost_once_and_then_costs_its_bus_one_wait_a_second():
    schedule = PollSchedule([1, 2, 3], is_reader_lost)
    assert [schedule.answered(address) for address in (1, 1, 2, 3)] == [True, False, True, True]
    assert [schedule.failed(2, now_s) for now_s in (0, 0.1, 0.2, 0.3)] == [False, False, True, False]
    assert [schedule.failed(3, now_s) for now_s in (0, 1)] == [False, True]
    assert (schedule.due(1.9), schedule.due(2)) == ([1], [1, 2])
    schedule.failed(2, 2.5)
    assert (schedule.due(3.4), schedule.due(3.5)) == ([1], [1, 3])
    assert schedule.answered(3)
    assert schedule.due(3.5) == [1, 3, 2]


def test_failures_that_are_not_in_a_row_lose_no_reader():
    schedule = PollSchedule([1], is_reader_lost)
    for now_s in range(10):
        schedule.answered(1)
        assert not schedule.failed(1, now_s)


def test_failing_devices_are_retried_in_turn_and_one_in_a_cycle():
    schedule = PollSchedule([1, 2, 3], is_reader_lost, retry_s=0.25)
    schedule.failed(2, 0)
    schedule.failed(3, 0.125)
    assert (schedule.due(0.2), schedule.due(0.5)) == ([1], [1, 2])
    schedule.failed(2, 0.5)
    assert schedule.due(0.5) == [1, 3]


def test_with_no_working_device_a_lost_one_is_tried_at_once_and_a_reopened_port_tries_all():
    schedule = PollSchedule([1, 2], lambda failures, failing_s: True)
    assert [schedule.failed(1, 0), schedule.failed(2, 0.1)] == [True, True]
    assert schedule.due(0.2) == [1]
    schedule.port_opened()
    assert (schedule.due(0.2), schedule.is_up(1)) == ([1, 2], False)
