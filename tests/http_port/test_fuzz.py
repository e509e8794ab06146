"""Changed requests, in JSON and in their headers, never meet a fault."""

import json
from random import Random

import pytest
from google.protobuf.json_format import MessageToDict

from tests.fuzz.mutations import NUMBERS, WORDS, mutate_bytes
from tests.http_port.connect import SERVICE, STATUSES, Caller, envelope, method_of

VALUES = [None, True, [], {}, [[]], [None], [{}], {"": {}}, "\ud800", "=", "NaN", "-Infinity"]
VALUES += [1.5, 1e308, -0.0, 2**31, 2**63, 2**64, -(2**63) - 1, float("nan"), str(2**63), "1e400"]
HEADERS = ["origin", "host", "authorization", "traceparent", "connect-timeout-ms", "content-type"]
HEADERS += ["content-encoding", "connect-content-encoding", "connect-protocol-version"]
HEADER_VALUES = [
    "",
    "0",
    "1",
    "-1",
    "9" * 5000,
    "é²",
    "http://[",
    "http://a:b",
    "[::1",
    ";",
    "a:99999",
]


def places(value):
    """Each container in a JSON value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            yield value, key
            yield from places(value[key])


def mutate_json(document, chance):
    if not (found := list(places(document))):
        document[chance.choice(WORDS)] = chance.choice(VALUES)
        return
    (container, key), (other, other_key) = chance.choice(found), chance.choice(found)
    match chance.randrange(5):
        case 0:
            del container[key]
        case 1:
            container[key] = json.loads(json.dumps(other[other_key]))
        case 2 if isinstance(container, dict):
            container[str(other_key)] = container.pop(key)
        case _:
            value = chance.choice(chance.choice([VALUES, VALUES, NUMBERS, WORDS]))
            container[key] = json.loads(json.dumps(value))


@pytest.mark.parametrize(
    "name", [each.name for each in SERVICE.methods if not each.client_streaming]
)
def test_a_changed_request_gets_a_reply_or_a_reason(server, requests, name):
    caller, chance, request = Caller(server), Random(name), requests[name]
    for _ in range(100):
        document, headers = MessageToDict(request), {}
        for _ in range(chance.randint(1, 2)):
            mutate_json(document, chance)
        if name == "WatchGames" and not document.get("after"):
            continue  # It would never end.
        body = json.dumps(document).encode()
        if method_of(request).server_streaming:
            body = envelope(body)
        if chance.random() < 0.15:
            body = mutate_bytes(body, chance)
        if chance.random() < 0.2:
            headers[chance.choice(HEADERS)] = chance.choice(HEADER_VALUES)
        reply = caller.post(name, body, headers)
        is_changed_receipt = b'"receipt"' in body and b"LOG_LOST_ENTRIES" in reply.body
        assert reply.status != 500 or is_changed_receipt, (body, headers)
        assert b"INTERNAL_ERROR" not in reply.body, (body, headers)
        if reply.status != 200:
            assert reply.status in (STATUSES[reply.refusal().code], 415)
