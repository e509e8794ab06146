"""What the server's code assumes of the proto files."""

import re

from tablewright.games.ginny_o.reasons import GinnyOReason
from tablewright.games.pepper.reasons import PepperReason
from tablewright.games.refusal import Reason
from tablewright.match.reasons import SigningReason, TableReason
from tablewright.referee.reasons import ServiceReason
from tablewright.server.calls.statuses import status_of
from tablewright.v1 import referee_pb2 as pb
from tests.programs import ROOT


def test_each_reason_has_the_status_that_its_comment_promises():
    proto = (ROOT / "proto/tablewright/v1/errors.proto").read_text()
    promised = {
        name: status for status, name in re.findall(r"// ([A-Z_]+)\..*\n +REASON_(\w+)", proto)
    }
    reasons = [*Reason, *ServiceReason, *TableReason, *SigningReason, *PepperReason, *GinnyOReason]
    assert promised == {reason.name: status_of(reason).name for reason in reasons}


def test_an_apply_response_can_stand_for_an_apply_result():
    response = pb.ApplyResponse(update=pb.Update(position=1))
    assert pb.ApplyResult.FromString(response.SerializeToString()).update == response.update
