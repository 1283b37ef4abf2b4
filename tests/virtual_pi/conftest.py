import os

import pytest

from virtual_pi import cards
from virtual_pi.family import family_at
from virtual_pi.image import Image
from virtual_pi.machine import VirtualPi, card_over


@pytest.fixture(scope="session")
def image():
    image = Image(os.environ.get("TROUBLE_SUITE", "bookworm"))
    image.build()
    return image


@pytest.fixture
def family(image, tmp_path, request):
    card = card_over(cards.installed(image), image.cards / f"{request.node.name}.qcow2")
    with VirtualPi(image, card) as pi, family_at(pi, tmp_path) as family:
        pi.speakers_file = tmp_path / "room.wav" if "speaker" in request.node.name else None
        family.power_on()
        yield family
