from croupier_drivers.readings import CardRead, CutCardRead, NoRead, Repeat, Unknown
from croupier_drivers.shoes.reread_window import RereadWindow

ACE, KING = CardRead("AS", "1010"), CardRead("KD", "4130")


def sift(reread_ms, *timed):
    window = RereadWindow(reread_ms)
    return [window.sift(reading, at_ms / 1000) for at_ms, reading in timed]


def test_a_tag_that_lies_on_the_reader_is_one_card():
    assert sift(250, *[(65 * n, ACE) for n in range(50)]) == [ACE] + [Repeat("1010")] * 49


def test_the_same_card_after_the_window_is_a_new_card():
    assert sift(250, (0, ACE), (200, ACE), (451, ACE)) == [ACE, Repeat("1010"), ACE]


def test_zero_turns_the_window_off():
    assert sift(0, (0, ACE), (0, ACE)) == [ACE, ACE]


def test_another_code_ends_the_window_but_noise_does_not():
    assert sift(250, (0, ACE), (1, KING), (2, ACE)) == [ACE, KING, ACE]
    assert sift(250, (0, ACE), (1, Unknown("x")), (2, ACE)) == [ACE, Unknown("x"), Repeat("1010")]


def test_an_equal_card_with_another_tag_is_a_new_card():
    twin = CardRead("AS", "9010")
    assert sift(250, (0, ACE), (1, twin)) == [ACE, twin]


def test_a_stray_tag_and_the_cut_card_count_once_too():
    for reading in (NoRead("77"), CutCardRead("77")):
        assert sift(250, (0, reading), (65, reading)) == [reading, Repeat("77")]


def test_time_in_which_nobody_listened_does_not_count():
    window = RereadWindow(250)
    window.sift(ACE, 0)
    window.prolong(3)
    assert window.sift(ACE, 3.1) == Repeat("1010")


def test_a_garbled_read_among_a_tags_repeats_does_not_end_the_window():
    window, card, garbled = RereadWindow(250), CardRead("3S", "1030"), NoRead("0010")
    sifted = [window.sift(reading, at / 10) for at, reading in enumerate([card, card, garbled, card, garbled, card])]
    assert [reading for reading in sifted if not isinstance(reading, Repeat)] == [card, garbled]
