"""What the server's code assumes of the proto files."""

import re

from tablewright.games.ginny_o.reasons import GinnyOReason
from tablewright.games.pepper.reasons import PepperReason
from tablewright.games.refusal import Reason
from tablewright.match.reasons import TableReason
from tablewright.referee.reasons import ServiceReason
from tablewright.server.calls.statuses import status_of
from tablewright.v1 import referee_pb2 as pb
from tests.programs import ROOT


def test_each_reason_has_the_status_that_its_comment_promises():
    proto = (ROOT / "proto/tablewright/v1/errors.proto").read_text()
    promised = {
        name: status for status, name in re.findall(r"// ([A-Z_]+)\..*\n +REASON_(\w+)", proto)
    }
    reasons = [*Reason, *ServiceReason, *TableReason, *PepperReason, *GinnyOReason]
    assert promised == {reason.name: status_of(reason).name for reason in reasons}


def test_the_replies_that_are_written_by_the_same_code_number_their_fields_alike():
    def numbers(field, *messages):
        return {message.DESCRIPTOR.fields_by_name[field].number for message in messages}

    updates = [pb.ApplyResponse, pb.ApplyResult, pb.CreateGameResponse, pb.GetViewResponse]
    proofs = [pb.ListLegalActionsResponse, pb.SuggestActionResponse, pb.GetRecordResponse]
    assert numbers("update", *updates, pb.GetGameResponse, pb.WatchGameResponse) == {1}
    assert (numbers("commitment", *proofs), numbers("receipt", *proofs)) == ({2}, {3})
