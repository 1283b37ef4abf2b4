import json
import sys
import time
from contextlib import suppress
from http.client import HTTPException
from urllib.request import urlopen

from gpiozero import LED

board = sys.argv[1]
lamp = LED(23)

while True:
    with suppress(OSError, HTTPException), urlopen(f"{board}/api/events", timeout=15) as stream:
        print("Watching.", flush=True)
        for line in stream:
            if line.startswith(b"data:"):
                match json.loads(line.removeprefix(b"data:")):
                    case {"event": "moved", "move": [_, _, victim]} if victim:
                        lamp.blink(on_time=0.2, off_time=0.2, n=3)
    time.sleep(2)
