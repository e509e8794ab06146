from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from tablewright.v1.log_pb2 import Entry
from tablewright.v1.pepper_pb2 import PepperTrick, PepperView
from tablewright.wire.fields import Field
from tablewright.wire.reader import Reader
from tablewright.wire.writer import Writer

INT32 = st.integers(-130, 130) | st.integers(-(2**31), 2**31 - 1)
INT64 = INT32 | st.integers(-(2**63), 2**63 - 1)


@given(st.text(max_size=200), st.binary(max_size=300), INT64, st.none() | INT32)
def test_scalars_are_written_as_protobuf_writes_them(note, salt, time_ms, seat):
    written = [
        Field(Entry, "salt").data(salt),
        Field(Entry, "time_ms").number(time_ms),
        Field(Entry, "seat").optional(seat),
        Field(Entry, "note").text(note),
    ]
    assert (
        b"".join(written)
        == Entry(note=note, salt=salt, time_ms=time_ms, seat=seat).SerializeToString()
    )


@given(st.lists(INT32), st.lists(INT32, max_size=200))
def test_lists_are_written_as_protobuf_writes_them(scores, sizes):
    written = Field(PepperView, "scores").numbers(scores) + Field(PepperView, "hand_sizes").numbers(
        sizes
    )
    assert written == PepperView(scores=scores, hand_sizes=sizes).SerializeToString()


def test_a_negative_number_reads_back_as_itself():
    assert Entry.FromString(Field(Entry, "position").number(-5)).position == -5
    assert Entry.FromString(Field(Entry, "scores").number(-5)).scores == [-5]


VIEWS = st.builds(
    PepperView,
    scores=st.lists(INT32, max_size=4),
    hand_number=INT32,
    hand=st.sets(st.integers(1, 53)).map(sorted),
    hand_sizes=st.lists(st.integers(0, 127), min_size=120, max_size=300) | st.lists(INT32),
    tricks=st.lists(
        st.builds(PepperTrick, cards=st.lists(INT32, max_size=40), winner=st.none() | INT32),
        max_size=8,
    ),
)
SCORES, HAND_NUMBER, HAND, SIZES, TRICKS = (
    Field(PepperView, name) for name in ("scores", "hand_number", "hand", "hand_sizes", "tricks")
)
CARDS, WINNER = Field(PepperTrick, "cards"), Field(PepperTrick, "winner")
# Fields 1, 3 and 11 of the wrong kinds, a group, and the numbers 14 and 1000: all are unknown.
UNKNOWN = [
    b"\x08\x05",
    b"\x1a\x01\x18",
    b"\x5d\x5a\0\0\0",
    b"\x13\x18\x07\x14",
    b"\x70\x01",
    b"\xc0\x3e\x01",
]


@given(VIEWS)
def test_a_writer_gives_the_librarys_bytes(view):
    out = Writer()
    out.numbers(SCORES, view.scores[:])
    out.number(HAND_NUMBER, view.hand_number)
    out.cards(HAND, sum(1 << card for card in view.hand))
    out.numbers(SIZES, view.hand_sizes[:])
    for trick in view.tricks:
        start = out.begin(TRICKS)
        out.numbers(CARDS, trick.cards[:])
        if trick.HasField("winner"):
            out.number(WINNER, trick.winner)
        out.end(start)
    assert out.finish() == view.SerializeToString()


@given(st.lists(VIEWS.map(PepperView.SerializeToString) | st.sampled_from(UNKNOWN), max_size=4))
def test_a_reader_agrees_with_the_library_however_a_caller_has_laid_its_message_out(parts):
    view = PepperView.FromString(b"".join(parts))
    message = Reader(view.SerializeToString())
    assert message.numbers(SCORES) == view.scores
    assert message.number(HAND_NUMBER) == view.hand_number
    assert message.numbers(SIZES) == view.hand_sizes  # The hand is passed over.
    for trick in view.tricks:
        inner = message.message(TRICKS)
        assert inner.numbers(CARDS) == trick.cards
        assert inner.optional(WINNER) == (trick.winner if trick.HasField("winner") else None)
    assert message.message(TRICKS) is None


@given(st.binary(max_size=40) | st.lists(st.sampled_from(b"\x02\x22\x30\x62\xff")).map(bytes))
def test_a_reader_fails_on_garbled_bytes_in_two_ways_only(data):
    message = Reader(data)
    with suppress(IndexError, UnicodeDecodeError):
        assert len(message.text(Field(Entry, "key_id"))) <= len(data)
        assert 0 <= message.time_ms(Field(Entry, "time_ms")) < 2**56
        assert -(2**31) <= message.number(Field(Entry, "sender")) < 2**31
