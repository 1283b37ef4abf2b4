"""Cards on which a maker has run an installer. Each is made once, and then kept with its image."""

from support import model
from troubleboard.layout.wiring import FIRST_REVISION
from virtual_pi.machine import VirtualPi, card_over

CONFIG = "/etc/troubleboard/config.toml"
# House rules that halve a game.
RULES = model.DEFAULT | {"fill_in_order": False, "enter_on": (1, 6)}
A_MAKERS = 'board.sensor_kind = "mcp23017"\nmqtt.broker = "127.0.0.1"\n'
ON_A_PICO = '[board]\nkind = "pico"\n[rules]\nfill_in_order = false\nenter_on = [1, 6]\n'
# Spelt out, since the first release has no `wiring.name` and every release must play.
A_FIRST_REVISION = (
    f'[wiring]\nsensors = "{" ".join(FIRST_REVISION.sensors)}"\n'
    f'lights = "{" ".join(FIRST_REVISION.lights)}"\n'
)


def as_the_maker(command):
    return f"cd /home/maker && runuser -u maker -- {command}"


def installer(release="troubleboard", options=""):
    """It prints each command as it comes to it."""
    return as_the_maker(f"sudo sh -x {release}/systemd/install.sh {options}")


def installed(image):
    """Today's release on a new card, with both GPIO back ends, I2C and MQTT."""

    def install(pi):
        pi.write(CONFIG, f'board.gpio = "rpigpio"\n{A_MAKERS}')
        assert "To start the board: sudo reboot" in pi.run(installer(options="--lan"))
        pi.write(CONFIG, ON_A_PICO)

    return _kept(image, "installed", install)


def released(image, release):
    def install(pi):
        pi.run(installer(release, "--lan"))
        pi.write(CONFIG, ON_A_PICO + A_FIRST_REVISION)

    return _kept(image, release, install)


def _kept(image, name, prepare):
    card = image.cards / f"{name}.qcow2"
    if not card.exists():
        with VirtualPi(image, card_over(image.card, image.cards / f"new-{card.name}")) as pi:
            pi.boot()
            prepare(pi)
            pi.shut_down()
        pi.card.rename(card)
    return card
