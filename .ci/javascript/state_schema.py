"""Print the JSON schema of the state that the page is sent."""

import json

import msgspec

from troubleboard.api.state import State

schema = msgspec.json.schema(State)
# json2ts cannot start from a reference, so the state's own definition goes at the top.
print(json.dumps(schema["$defs"].pop("State") | {"$defs": schema["$defs"]}))
