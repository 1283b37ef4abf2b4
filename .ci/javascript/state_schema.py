"""Print the JSON schema of the states that the pages are sent."""

import json

import msgspec

from troubleboard.api.guest_state import GuestState
from troubleboard.api.state import GameState, State

schema = msgspec.json.schema(tuple[State, GameState, GuestState])
# json2ts cannot start from a reference, so the state's own definition goes at the top.
print(json.dumps(schema["$defs"].pop("State") | {"$defs": schema["$defs"]}))
