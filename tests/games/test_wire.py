from hypothesis import given
from hypothesis import strategies as st

from tablewright.games.wire import Field
from tablewright.v1.log_pb2 import Entry
from tablewright.v1.pepper_pb2 import PepperView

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
