"""A state as text: protobuf's JSON form, laid out as `tablewright replay --state` writes it."""

import json

from google.protobuf import json_format

from tablewright.v1.game_pb2 import State
from tablewright_client._plugin_data import plugin_data


def format_state(state: State) -> str:
    document = json_format.MessageToDict(state)
    if state.open.plugin.HasField("data"):
        document["open"]["plugin"]["data"] = plugin_data(state.open.plugin.data)
    return json.dumps(document, indent=2) + "\n"


def parse_state(text: str) -> State:
    """Read the `state_text` of any client, for `resume_game`. Other text raises ValueError."""
    try:
        state = json_format.Parse(text, State())
    except json_format.ParseError as error:
        raise ValueError(f"The text is not a state: {error}") from None
    if not (state.sealed or state.HasField("open")):
        raise ValueError('The text is not a state: it has neither "open" nor "sealed".')
    return state
