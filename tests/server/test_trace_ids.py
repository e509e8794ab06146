import pytest

from tests.server.calls import Table, eventually, log_lines

TRACE, SPAN = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"


@pytest.mark.parametrize(
    ("header", "logged"),
    [
        (f"00-{TRACE}-{SPAN}-01", TRACE),
        (f"00-{TRACE}-{SPAN}-fe", TRACE),
        (f"01-{TRACE}-{SPAN}-00", TRACE),
        (f"cc-{TRACE}-{SPAN}-01-what-comes-later", TRACE),
        (f"cc-{TRACE}-{SPAN}-01.later", None),
        (f"00-{TRACE}-{SPAN}-01-later", None),
        (f"ff-{TRACE}-{SPAN}-01", None),
        (f"00-{'0' * 32}-{SPAN}-01", None),
        (f"00-{TRACE}-{'0' * 16}-01", None),
        (f"00-{TRACE.upper()}-{SPAN}-01", None),
        (f"00-{TRACE}-{SPAN.upper()}-01", None),
        (f"00-{TRACE}-{SPAN}-0A", None),
        (f"00-{TRACE[1:]}-{SPAN}-01", None),
        (f"00-{TRACE}-{SPAN}0-01", None),
        (f"00-{TRACE}-{SPAN}-1", None),
        (f"00-{TRACE}-", None),
    ],
)
def test_only_a_valid_traceparent_gives_a_trace_id(server, header, logged):
    table = Table(server)
    server.stub.Apply(table.request("pass"), metadata=[("traceparent", header)])
    [line] = eventually(
        lambda: [
            each
            for each in log_lines(server)
            if (each.get("game"), each.get("method")) == (table.id, "Apply")
        ]
    )
    assert line["trace_id"] == logged
