"""Effects and a voice: what to say and when, and the means to play it. See docs/sound.md."""
