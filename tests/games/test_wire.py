"""The codec, held to the protobuf library."""

import subprocess
import sys
from contextlib import suppress
from random import Random

import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import DecodeError
from hypothesis import given
from hypothesis import strategies as st

from scripts import wire
from tablewright.engine.open_state import read_own_state, read_state, write_state
from tablewright.games.cards import mask_of
from tablewright.games.pepper.state import listed
from tablewright.games.pepper.tricks import PACK
from tablewright.v1 import referee_pb2
from tablewright.v1.game_pb2 import OpenState
from tablewright.v1.log_pb2 import Entry
from tablewright.v1.pepper_pb2 import PepperCall, PepperView
from tablewright.wire import encoding, readers, writers
from tablewright.wire.decoding import Decoder
from tests.games.playing import deal, refusal_of
from tests.programs import ROOT

POOL = referee_pb2.DESCRIPTOR.pool
INT32S = [0, 1, -1, 63, 64, -64, -65, 127, 128, 300, 2**31 - 1, -(2**31)]
SCALARS = {
    Field.TYPE_BOOL: [False, True],
    Field.TYPE_INT64: [*INT32S, 2**53 + 1, 2**63 - 1, -(2**63)],
    Field.TYPE_STRING: ["", "Ann", "東 🂡", "x" * 127, "x" * 128],
    Field.TYPE_BYTES: [b"", b"\xfb", bytes(range(256))],
}
# Fields 1, 3 and 11 of the wrong kinds, a group, and the numbers 14 and 1000: all are unknown.
UNKNOWN = [
    b"\x08\x05",
    b"\x1a\x01\x18",
    b"\x5d\x5a\0\0\0",
    b"\x13\x18\x07\x14",
    b"\x70\x01",
    b"\xc0\x3e\x01",
]


def is_map(field):
    return field.message_type is not None and field.message_type.GetOptions().map_entry


def filled(descriptor, chance, depth=0):
    """Maps are left empty: the tests of a plug-in's data cover those."""
    message = message_factory.GetMessageClass(descriptor)()
    for field in chance.sample(list(descriptor.fields), len(descriptor.fields)):
        is_needed = field.containing_oneof and len(field.containing_oneof.fields) > 1
        if depth > 1 or is_map(field) or (chance.random() < 0.3 and not is_needed):
            continue
        if field.message_type is not None:
            values = [filled(field.message_type, chance, depth + 1) for _ in range(3)]
        elif field.type == Field.TYPE_DOUBLE:
            values = [2.0]
        else:
            pool = SCALARS.get(field.type) or chance.choice([INT32S, range(128)])
            values = chance.choices(pool, k=chance.choice([1, 2, 3, 4, 5, 130]))
        if field.is_repeated:
            getattr(message, field.name).extend(values[chance.randrange(2) :])
        elif field.message_type is not None:
            getattr(message, field.name).CopyFrom(values[0])
        else:
            setattr(message, field.name, values[0])
    return message


def plain(message, field):
    """A field's value as the codec has it."""
    value = getattr(message, field.name)
    if field.has_presence and not message.HasField(field.name):
        return None
    if field.message_type is None:
        return value[:] if field.is_repeated else value
    if field.is_repeated:
        return [each.SerializeToString() for each in value]
    return value.SerializeToString()


def test_the_generated_modules_match_the_contract():
    folder, modules = ROOT / "service/tablewright/wire", wire.modules(POOL)
    stale = [name for name, source in modules.items() if (folder / name).read_text() != source]
    assert not stale, "Run `./run stubs python`."


WRITTEN = {name: rest for name, *rest in wire.written(POOL) if not rest[0].GetOptions().map_entry}


@pytest.mark.parametrize("name", WRITTEN)
def test_a_writer_gives_the_librarys_bytes_in_whatever_order_it_is_given_the_fields(name):
    descriptor, fields = WRITTEN[name]
    write, chance, compared = getattr(writers, name), Random(1), 0
    for _ in range(100):
        message, arguments = filled(descriptor, chance), {}
        for field in set(descriptor.fields) - set(fields):
            message.ClearField(field.name)
        for field in chance.sample(fields, len(fields)):
            oneof, value = field.containing_oneof, [] if is_map(field) else plain(message, field)
            if oneof is None or len(oneof.fields) == 1:
                arguments[field.name] = value
            elif isinstance(value, bytes | str) and len(oneof.fields) == len(descriptor.fields):
                encoded = value.encode() if isinstance(value, str) else value
                arguments = {oneof.name: field.name, "value": encoded}
            elif isinstance(value, bytes):
                arguments[oneof.name] = field.name, value
        if arguments:
            assert write(**arguments) == message.SerializeToString()
            compared += 1
    assert compared


@pytest.mark.parametrize("descriptor", wire.messages(POOL, wire.READ), ids=lambda each: each.name)
def test_a_reader_gives_the_librarys_values_in_whatever_order_it_is_asked(descriptor):
    chance = Random(1)
    for _ in range(100):
        message = filled(descriptor, chance)
        read = getattr(readers, descriptor.name)(message.SerializeToString())
        for field in chance.sample(list(descriptor.fields) * 2, 2 * len(descriptor.fields)):
            if field.name == "squares":
                written = writers.ginny_o_board(squares=message.squares[:])
                assert read.packed_squares == Decoder(written).data(1)
            else:
                assert getattr(read, field.name) == plain(message, field)


@pytest.mark.parametrize("number", [1, 15, 16, 31, 32, 2047, 2048, 2**29 - 1])
@pytest.mark.parametrize("value", [1, 127, 128, -1])
def test_any_field_number_is_written_and_read_as_the_library_does_it(number, value):
    for kind, given_value, written in [
        (Field.TYPE_INT32, value, encoding.number(number, value, 32)),
        (Field.TYPE_BYTES, b"x" * abs(value), encoding.data(number, b"x" * abs(value))),
    ]:
        file = descriptor_pb2.FileDescriptorProto(name="one.proto", syntax="proto3")
        file.message_type.add(name="One").field.add(name="only", number=number, type=kind, label=1)
        pool = descriptor_pool.DescriptorPool()
        pool.Add(file)
        one = message_factory.GetMessageClass(pool.FindMessageTypeByName("One"))
        assert written == one(only=given_value).SerializeToString()
        decoder = Decoder(written)
        assert (decoder.number(number, 32) or decoder.data(number)) == given_value


def test_a_hand_of_pepper_is_listed_in_ascending_order():
    for cards in (Random(seed).sample(PACK, seed % 9) for seed in range(200)):
        assert list(listed(mask_of(cards))) == sorted(cards)


def test_bytes_given_for_a_list_stand_for_a_number_each():
    written = writers.pepper_view(hand_sizes=bytes([0, 127, 128, 255]))
    assert PepperView.FromString(written).hand_sizes == [0, 127, 128, 255]


@pytest.mark.parametrize(
    "write",
    [
        lambda: writers.entry_heading(position=2**31),
        lambda: writers.entry_heading(time_ms=2**63),
        lambda: writers.entry_deed(seat=-(2**31) - 1),
        lambda: writers.entry_result(scores=[0, 2**31]),
        lambda: writers.cards(cards=[2**31]),
    ],
)
def test_a_number_that_does_not_fit_its_field_is_not_written(write):
    with pytest.raises(ValueError, match="does not fit"):
        write()


def test_an_arm_that_the_oneof_lacks_is_not_written():
    with pytest.raises(KeyError, match="euchre"):
        writers.view(game=("euchre", b""))


MISUSES = [
    "writers.pepper_call(trump=1)",
    "writers.pepper_call(1, 2)",
    "writers.pepper_call(seat=b'')",
    "writers.pepper_trick(cards=7)",
    "writers.entry_deed(note=b'')",
    "writers.entry_heading(salt='')",
    "writers.entry_heading(position=None)",
    "writers.state('pepper', b'')",
    "writers.open_state(game=('pepper', b''))",
    "readers.PepperCall(b'').trump",
    "readers.PepperCall(b'').seat.decode()",
    "readers.Entry(b'').seat + 1",
]


def test_mypy_refuses_a_field_of_another_message_and_a_value_of_another_type(tmp_path):
    source = tmp_path / "misuses.py"
    source.write_text("\n".join([*MISUSES, "from tablewright.wire import readers, writers"][::-1]))
    command = [sys.executable, "-m", "mypy", "--cache-dir", tmp_path, source]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout
    lines = {int(line.split(":")[1]) for line in report.splitlines() if ": error:" in line}
    assert lines == set(range(2, 2 + len(MISUSES))), report


@pytest.mark.parametrize(
    "written",
    [
        PepperView(dealer=1).SerializeToString() + PepperView(hand_number=2).SerializeToString(),
        PepperView(dealer=1).SerializeToString() * 2,
        b"\x20\x01\x20\x00",  # The dealer again, now as 0.
        b"\x38\x06",  # A list that is not packed.
        UNKNOWN[-1] + PepperView(dealer=1).SerializeToString(),
    ],
)
def test_bytes_that_the_library_would_lay_out_otherwise_are_refused(written):
    with pytest.raises(DecodeError, match="not laid out"):
        readers.PepperView(written)


def test_a_decoder_that_was_asked_out_of_order_or_for_another_type_says_so():
    written = PepperCall(seat=1, bid=2).SerializeToString()
    decoder = Decoder(written)
    decoder.number(2, 32), decoder.number(1, 32)
    with pytest.raises(DecodeError, match="not laid out"):
        decoder.finish(PepperCall.DESCRIPTOR.full_name)
    decoder = Decoder(written)
    decoder.text(decoder.next_field())
    with pytest.raises(DecodeError, match="Field 1 is not of the type"):
        decoder.next_field()


@given(st.lists(st.sampled_from([*UNKNOWN, b"\x20\x01", b"\x18\x07", b"\x38\x06"]), max_size=6))
def test_a_reader_agrees_with_the_library_however_a_caller_has_laid_its_message_out(parts):
    view = PepperView.FromString(b"".join(parts))
    read = readers.PepperView(view.SerializeToString())
    assert (read.hand_number, read.dealer) == (view.hand_number, view.dealer)
    assert read.hand_sizes == view.hand_sizes


@given(
    st.binary(max_size=40) | st.lists(st.sampled_from(b"\x01\x02\x10\x22\x30\x72\xff")).map(bytes)
)
def test_garbled_bytes_are_refused_or_read_as_the_library_reads_them(data):
    with suppress(DecodeError):
        read = readers.Entry(data)
        entry = Entry.FromString(data)
        assert (read.position, read.time_ms) == (entry.position, entry.time_ms)
        assert (read.key_id, read.scores) == (entry.key_id, entry.scores)


@pytest.mark.parametrize("tag", [b"\x10", b"\x30", b"\x50"])
def test_a_number_of_more_than_64_bits_is_refused(tag):
    with pytest.raises(DecodeError, match="too large"):
        readers.Entry(tag + b"\xff" * 9 + b"\x7f")


def test_a_state_at_the_highest_position_is_read_and_takes_no_action():
    game = deal("pepper", 4, 1).game
    game.position = 2**31 - 2
    game.apply(None, game.legal_actions()[0])
    last = read_state(OpenState.FromString(write_state(game)))
    assert refusal_of(last.apply, None, last.legal_actions()[0]).code == "LIMIT_EXCEEDED"


def test_a_sealed_state_of_a_game_that_a_later_release_builds_in_is_refused():
    written = OpenState(rules_version=1).SerializeToString() + encoding.message(99, b"")
    assert "holds no game" in refusal_of(read_own_state, written).message
