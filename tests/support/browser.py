"""A real Chromium, and a player's hands on the page."""

import shutil
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 360, "height": 640}
# What is left of two phones and two laptops, once the browser has taken its share.
SCREENS = [PHONE, *({"width": w, "height": h} for w, h in [(390, 720), (1280, 590), (1440, 900)])]


def until(condition, then="null"):
    """A script that waits for a condition on `given`, and fails if it takes 30 s."""
    return f"""async (given) => {{
        for (const end = Date.now() + 30000; !({condition}); ) {{
            if (Date.now() > end) throw new Error(`never came: ${{given}}`);
            await new Promise((go) => setTimeout(go, 4));
        }}
        return {then};
    }}"""


# After a tap the page ignores a second one for a moment; see taps.js.
UNCOVERED = until('!document.querySelector(".cover")')

# The browser really fetches and decodes each sound. This notes which ones it starts and cuts off.
EARS = """() => {
    window.heard = [];
    const names = new WeakMap();
    const spy = (kind, method, after) => {
        const real = kind.prototype[method];
        kind.prototype[method] = function (...given) {
            return after(this, given[0], real.apply(this, given));
        };
    };
    const named = (name, made) => made.then((it) => (names.set(it, name), it));
    spy(Response, "arrayBuffer", ({ url }, _, file) => named(url.split("sounds/")[1], file));
    spy(AudioContext, "decodeAudioData", (_, file, sound) => named(names.get(file), sound));
    spy(AudioBufferSourceNode, "start", ({ buffer }) => heard.push(names.get(buffer)));
    spy(AudioBufferSourceNode, "stop", () => heard.push("cut"));
}"""

# The headless shell opens a page in a fraction of the time.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, _NAMES)), None)
    if program is None:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=40_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        yield browser
        browser.close()


class BoardPage:
    """The page in a new tab. `problems` gathers console errors and requests to other sites."""

    def __init__(
        self,
        browser,
        url,
        viewport=LAPTOP,
        link="",
        locale="en-GB",
        clock=False,
        is_locked_out=False,
        **options,
    ):
        self.problems = []
        is_phone = viewport["width"] < 900
        self.page = page = browser.new_page(
            viewport=viewport, locale=locale, has_touch=is_phone, is_mobile=is_phone, **options
        )
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.problems.append(line.text))
        page.on("request", lambda r: r.url.startswith(url) or self.problems.append(r.url))
        if clock:  # Later, it could not cancel the timers that the page had set.
            page.clock.install()
        page.goto(url + link)
        ready = "data-locked-out" if is_locked_out else "data-connected"
        expect(page.locator("body")).to_have_attribute(ready, "true")

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        problems = self.problems[:]
        self.page.context.close()
        assert failure or not problems, problems

    def open(self, view):
        self.page.locator(f'nav [href="#{view}"]').click()
        expect(self.page.locator(f"#view-{view}")).to_be_visible()

    def open_players(self, which="new"):
        """From the Game view: for a `new` game, or the `players` of this one."""
        self.page.locator("#new-game" if which == "new" else "#change-players").click()
        expect(self.page.locator("#view-players")).to_be_visible()

    def open_panel(self, name):
        if self.page.locator(f"#{name}").get_attribute("open") is None:
            self.page.locator(f"#{name} > summary").click()

    def wait_out_the_tap(self):
        self.page.evaluate(UNCOVERED)

    def expect_text(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def hole(self, name):
        return self.page.locator(f'#board [data-hole="{name}"]')

    def light(self, name):
        return self.page.locator(f'#board [data-light="{name}"]')

    def press(self, button):
        self.page.get_by_role("button", name=button, exact=True).click()

    def click(self, hole):
        self.page.mouse.click(*_middle(self.hole(hole)))

    def drag(self, source, target):
        """Each end is a hole's name or a locator."""
        start, end = (self.hole(end) if isinstance(end, str) else end for end in (source, target))
        self.page.mouse.move(*_middle(start))
        self.page.mouse.down()
        self.page.mouse.move(*_middle(end), steps=3)
        self.page.mouse.up()

    def touch(self, *stops):
        """A finger that comes down on the first locator, and leaves at the last."""
        screen = self.page.context.new_cdp_session(self.page)
        points = [dict(zip("xy", _middle(stop), strict=True)) for stop in stops]
        for kind, point in [("touchStart", points[0]), *(("touchMove", p) for p in points[1:])]:
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def in_hand(self, colour):
        return self.page.locator(f'#hand [data-colour="{colour}"]').first

    def expect_sentence(self, text):
        expect(self.page.locator("#sentence")).to_contain_text(text)

    def expect_arrows(self, *arrows):
        """Each is a hole, or two with a space between."""
        drawn = self.page.locator("#board [data-arrow]")
        expect(drawn).to_have_count(len(arrows))
        for index, arrow in enumerate(arrows):
            expect(drawn.nth(index)).to_have_attribute("data-arrow", arrow)

    def expect_pegs(self, **colours):
        for hole, colour in colours.items():
            expect(self.hole(hole)).to_have_attribute("data-peg", colour or "")

    def overflow(self):
        """How many pixels the page or any column of it scrolls: (across, down)."""
        return tuple(
            self.page.locator("html, .side").evaluate_all(
                """nodes => [Math.max(...nodes.map(n => n.scrollWidth - n.clientWidth)),
                             Math.max(...nodes.map(n => n.scrollHeight - n.clientHeight))]"""
            )
        )


def hears(board, *wanted):
    heard = board.page.evaluate(until("heard.length >= given", "heard.splice(0)"), len(wanted))
    assert sorted(heard) == sorted(wanted)


def is_accessible(phone):
    found = Axe().run(phone.page)
    assert found.violations_count == 0, found.generate_report()
    return phone.overflow()[0] == 0


def _middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
