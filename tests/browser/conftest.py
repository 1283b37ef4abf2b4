import pytest

from support.browser import chromium


# Not for the whole session: while Playwright is open, its event loop blocks `asyncio.run`.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser
