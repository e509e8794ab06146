"""The Python client of Tablewright, a referee for card and tile games.

`Client` blocks and `AsyncClient` is for asyncio. Views, events and updates are the messages of
`tablewright.v1`. Programs that need no server use `tablewright_client.engine`, which loads the rules.
"""

from tablewright.v1.referee_pb2 import Include
from tablewright_client import ginny_o, pepper
from tablewright_client._actions import abort, card_name, resign
from tablewright_client._asyncio import AsyncClient, AsyncGame
from tablewright_client._blocking import Client, Game
from tablewright_client._channel import Tls
from tablewright_client._errors import (
    AlreadyExists,
    DataLoss,
    IllegalAction,
    InvalidRequest,
    LimitExceeded,
    NotFound,
    PermissionDenied,
    Refusal,
    ServerFault,
    StaleState,
    TablewrightError,
    Unauthenticated,
    Unavailable,
)
from tablewright_client._handle import Tokens
from tablewright_client._player_key import PlayerKey
from tablewright_client._plugin_data import plugin_data
from tablewright_client._starting import NewGame
from tablewright_client._states import parse_state
from tablewright_client._tables import Clock

__all__ = [
    "AlreadyExists",
    "AsyncClient",
    "AsyncGame",
    "Client",
    "Clock",
    "DataLoss",
    "Game",
    "IllegalAction",
    "Include",
    "InvalidRequest",
    "LimitExceeded",
    "NewGame",
    "NotFound",
    "PermissionDenied",
    "PlayerKey",
    "Refusal",
    "ServerFault",
    "StaleState",
    "TablewrightError",
    "Tls",
    "Tokens",
    "Unauthenticated",
    "Unavailable",
    "abort",
    "card_name",
    "ginny_o",
    "parse_state",
    "pepper",
    "plugin_data",
    "resign",
]
