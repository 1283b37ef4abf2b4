import os

import pytest

from virtual_pi.image import Image


@pytest.fixture(scope="session")
def image():
    image = Image(os.environ.get("TROUBLE_SUITE", "bookworm"))
    image.build()
    return image
