"""The theme's effects and recordings, for a page that plays what a speaker would."""

import asyncio
import io
from functools import lru_cache
from typing import Final, get_args

from aiohttp import web

from troubleboard.api.remote import UnavailableError
from troubleboard.config.settings import Language
from troubleboard.sound.clips import write_wav
from troubleboard.themes.sounds import Recording, Sound, SoundError, samples_of
from troubleboard.themes.theme import theme_named
from troubleboard.web.limits import cheap
from troubleboard.web.site import SITE

routes: Final = web.RouteTableDef()


@routes.get("/sounds/{effect}.wav")
@cheap
async def effect(request: web.Request) -> web.Response:
    theme = theme_named(request.app[SITE].game.theme)
    return await _send(theme.effects.get(request.match_info["effect"]))


@routes.get("/sounds/{language}/{name}")
@cheap
async def recording(request: web.Request) -> web.Response:
    """The name is only looked up, so no request can name a file."""
    theme, language = theme_named(request.app[SITE].game.theme), request.match_info["language"]
    is_spoken = language in get_args(Language)
    return await _send(theme.recording(language, request.match_info["name"]) if is_spoken else None)


async def _send(sound: Sound | None) -> web.Response:
    if not sound:
        raise web.HTTPNotFound(text="there is no such sound; the state's cues name them\n")
    try:
        if isinstance(sound, Recording) and sound.is_levelled:
            return web.Response(body=sound.path.read_bytes(), content_type="audio/mpeg")
        return web.Response(body=await asyncio.to_thread(_as_wav, sound), content_type="audio/wav")
    except (OSError, SoundError) as error:
        cause = f"the sound's file cannot be read ({type(error).__name__})"
        raise UnavailableError(cause, "run `trouble doctor`") from None


@lru_cache(maxsize=32)
def _as_wav(sound: Sound) -> bytes:
    file = io.BytesIO()
    write_wav(file, samples_of(sound))
    return file.getvalue()
