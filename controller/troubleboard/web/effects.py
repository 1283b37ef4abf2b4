"""The route from which a page fetches the very effects that a speaker plays."""

import io

from aiohttp import web

from troubleboard.sound.clips import write_wav
from troubleboard.sound.effects import EFFECTS, effect_clip

EFFECT_PATHS = {f"/sounds/{name}.wav": name for name in EFFECTS}


async def send_effect(request: web.Request) -> web.Response:
    file = io.BytesIO()
    write_wav(file, effect_clip(EFFECT_PATHS[request.path]))
    return web.Response(body=file.getvalue(), content_type="audio/wav")
