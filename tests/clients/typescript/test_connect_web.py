"""Connect's own web client, with none of ours but the generated messages, in Chromium."""

import pytest
from google.protobuf import duration_pb2
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.rpc import error_details_pb2

GAME = """async ([baseUrl, useBinaryFormat, googleRpc]) => {
  const transport = connectWeb.createConnectTransport({ baseUrl, useBinaryFormat });
  const referee = connect.createClient(v1.RefereeService, transport);
  const ErrorInfo = registryOf(googleRpc).getMessage("google.rpc.ErrorInfo");
  const refusal = (error) => {
    const [info] = error.findDetails(ErrorInfo);
    return [connect.Code[error.code], info.domain, info.reason];
  };

  const { gameId, tokens, update } = await referee.createGame({ ruleset: "pepper", players: ["Zoë", "北"] });
  const watch = (token) => referee.watchGame({ gameId, token })[Symbol.asyncIterator]();
  const apply = (state, token, value) =>
    referee.apply({ state, token, action: { kind: { case: "text", value } } });

  const updates = watch(tokens.spectator);
  const watched = [await updates.next()];
  const mover = tokens.seats[update.turn];
  const { state } = (await apply(update.state, mover, "bid 3")).update;
  watched.push(await updates.next());
  const outOfTurn = await apply(state, mover, "bid 4").catch(refusal);
  await apply(state, mover, "resign");
  watched.push(await updates.next());

  return {
    positions: watched.map(({ value }) => value.update.position),
    ending: v1.Ending[watched[2].value.update.outcome.ending],
    isDone: (await updates.next()).done,
    outOfTurn,
    badToken: await watch("a guess").next().catch(refusal),
  };
}"""


@pytest.mark.parametrize("is_binary", [False, True], ids=["json", "binary"])
def test_it_creates_moves_watches_and_reads_a_refusal(visit, web_server, is_binary):
    google_rpc = FileDescriptorSet()
    for module in (duration_pb2, error_details_pb2):
        module.DESCRIPTOR.CopyToProto(google_rpc.file.add())
    arguments = [web_server.url, is_binary, list(google_rpc.SerializeToString())]
    assert visit().evaluate(GAME, arguments) == {
        "positions": [0, 1, 2],
        "ending": "RESIGNED",
        "isDone": True,
        "outOfTurn": ["FailedPrecondition", "tablewright", "NOT_YOUR_TURN"],
        "badToken": ["PermissionDenied", "tablewright", "BAD_TOKEN"],
    }
