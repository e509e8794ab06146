"""The HTTP port's JSON, held to the protobuf library's `json_format`."""

import json
from random import Random

import pytest
from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import FieldDescriptor as Field

from tablewright.games.refusal import Refusal
from tablewright.server.http.json_forms import form_of
from tablewright.server.http.json_reading import read_json
from tablewright.server.http.json_writing import write_json
from tablewright.v1 import referee_pb2 as pb

METHODS = pb.DESCRIPTOR.services_by_name["RefereeService"].methods
TYPES = [each for method in METHODS for each in (method.input_type, method.output_type)]
TEXTS = ["", "Ann", 'a"\\\n\0', "東 🂡", "x" * 200]
INT32S = [0, 1, -1, 127, 128, 300, 2**31 - 1, -(2**31)]
SCALARS = {
    Field.TYPE_BOOL: [False, True],
    Field.TYPE_INT32: INT32S,
    Field.TYPE_SINT32: INT32S,
    Field.TYPE_INT64: [*INT32S, 2**53 + 1, 2**63 - 1, -(2**63)],
    Field.TYPE_STRING: TEXTS,
    Field.TYPE_BYTES: [b"", b"\xfb", b"\xff\xfe", bytes(range(256))],
}
DATA = [None, True, False, 0, -7, 2.5, "", "QS", [], {}, [1, [None, "a"], {"": {"b": []}}]]


def fill(message, chance):
    if message.DESCRIPTOR.full_name == "google.protobuf.Struct":
        message.update({key: chance.choice(DATA) for key in chance.sample(TEXTS, 3)})
        return message
    fields = list(message.DESCRIPTOR.fields)
    for field in chance.sample(fields, (len(fields) + 1) // 2):
        held, times = getattr(message, field.name), range(chance.randrange(3))
        if field.message_type is None:
            values = SCALARS.get(field.type) or [*field.enum_type.values_by_number, 999, -1]
            if field.is_repeated:
                held.extend(chance.choice(values) for _ in times)
            else:
                setattr(message, field.name, chance.choice(values))
        elif field.message_type.GetOptions().map_entry:
            held.update({chance.choice(TEXTS): chance.choice(TEXTS) for _ in times})
        elif field.is_repeated:
            for _ in times:
                fill(held.add(), chance)
        else:
            held.SetInParent()
            fill(held, chance)
    return message


def read(kind, text):
    body = text if isinstance(text, bytes) else text.encode()
    return kind.FromString(read_json(form_of(kind.DESCRIPTOR), body))


@pytest.mark.parametrize("descriptor", TYPES, ids=lambda each: each.name)
def test_every_message_is_read_and_written_as_the_library_does_it(descriptor):
    kind, chance = message_factory.GetMessageClass(descriptor), Random(descriptor.name)
    for round_ in range(40):
        message = fill(kind(), chance)
        written = write_json(form_of(descriptor), message.SerializeToString())
        assert json.loads(written) == json_format.MessageToDict(message)
        text = json_format.MessageToJson(
            message,
            preserving_proto_field_name=bool(round_ & 1),
            use_integers_for_enums=bool(round_ & 2),
            ensure_ascii=bool(round_ & 4),
        )
        assert read(kind, text) == message


def test_a_whole_number_in_a_plug_ins_data_has_no_decimal_point():
    reply = pb.ApplyResponse()
    reply.update.view.plugin.data.update({"tricks": 3})
    assert b'{"tricks":3}' in write_json(form_of(reply.DESCRIPTOR), reply.SerializeToString())


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ('{"seat": "2"}', {"seat": 2}),
        ('{"seat": 2.0}', {"seat": 2}),
        ('{"seat": 2e1}', {"seat": 20}),
        ('{"seat": null, "state": null}', {}),
        ('{"state": {"sealed": "-_8"}}', {"state": {"sealed": b"\xfb\xff"}}),
        ('{"state": {"sealed": "+/8="}}', {"state": {"sealed": b"\xfb\xff"}}),
        ('\ufeff{"token": "t"}\r\n', {"token": "t"}),
    ],
)
def test_the_other_spellings_are_read(text, fields):
    assert read(pb.ApplyRequest, text) == pb.ApplyRequest(**fields)


def plug_in(data):
    return '{"state": {"open": {"plugin": {"data": ' + data + "}}}}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the body is empty"),
        ('{"seat": 1', "is not JSON"),
        ("{} {}", "is not JSON"),
        ('{"seat": NaN}', "NaN is no JSON value"),
        ('{"seat": ' + "9" * 5000 + "}", "is not JSON"),
        (b'{"token": "\xff"}', "is not UTF-8"),
        ("[]", "it must be an object"),
        ('{"action": {"txt": "pass"}}', "`action` has no field 'txt' (its fields: text,"),
        ('{"token": "a", "token": "b"}', "has `token` twice"),
        ('{"include": {"sheetLines": true, "sheet_lines": true}}', "has `sheetLines` twice"),
        ('{"action": {"text": "pass", "resign": {}}}', "`text` or `resign`, but not both"),
        ('{"token": 7}', "`token` must be a string"),
        ('{"token": "\\ud800"}', "`token` is not Unicode"),
        ('{"seat": true}', "`seat` must be a whole number"),
        ('{"seat": 1.5}', "`seat` must be a whole number"),
        ('{"seat": 1e999}', "`seat` must be a whole number"),
        ('{"seat": 2147483648}', "`seat` is out of range"),
        ('{"include": {"seats": 1}}', "`include.seats` must be a list"),
        ('{"include": {"seats": [null]}}', "`include.seats[0]` must be a whole number"),
        ('{"include": {"seats": [0, "x"]}}', "`include.seats[1]` must be a whole number"),
        ('{"include": {"legalActions": 1}}', "must be true or false"),
        ('{"state": {"sealed": "!"}}', "`state.sealed` is not base64"),
        ('{"action": {"pepper": {"play": "JH"}}}', "has no value 'JH' (one value is CARD_"),
        (plug_in('{"a": 1, "a": 2}'), "has the key 'a' twice"),
        (plug_in('{"a": 1e999}'), "is out of range"),
        (plug_in("[]"), "must be an object"),
        (plug_in('{"a": ' * 50 + "1" + "}" * 50), "is nested too deeply"),
        ("[" * 100_000, "is nested too deeply"),
    ],
    ids=lambda each: ascii(each)[:40],
)
def test_what_is_wrong_is_named(text, cause):
    with pytest.raises(Refusal) as refused:
        read(pb.ApplyRequest, text)
    assert refused.value.code == "MALFORMED_REQUEST"
    assert cause in refused.value.message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"tableRules": {"target_score": 15}}', "`tableRules['target_score']` must be a string"),
        ('{"players": ["Ann", 7]}', "`players[1]` must be a string"),
        ('{"bots": [{}, {"seat": "x"}]}', "`bots[1].seat` must be a whole number"),
    ],
)
def test_the_very_key_or_item_at_fault_is_named(text, cause):
    with pytest.raises(Refusal) as refused:
        read(pb.CreateGameRequest, text)
    assert cause in refused.value.message
