"""Boots the virtual Pi with a root shell on this terminal. Changes last until it is next booted."""

import subprocess
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from virtual_pi import cards
from virtual_pi.family import family_at
from virtual_pi.image import PYTHONS, Image
from virtual_pi.machine import VirtualPi, card_over


def main():
    parser = ArgumentParser("virtual-pi.sh", description=__doc__)
    parser.add_argument("suite", choices=PYTHONS)
    parser.add_argument("--fresh", action="store_true", help="a card with nothing installed yet")
    parser.add_argument("--model", choices=["virt", "raspi3b"], default="virt")
    options = parser.parse_args()
    print("Preparing the card. The first time, that takes up to a quarter of an hour.", flush=True)
    image = Image(options.suite)
    image.build()
    base = image.card if options.fresh else cards.installed(image)
    card = card_over(base, image.cards / "looking.qcow2")
    with (
        TemporaryDirectory() as folder,
        VirtualPi(image, card, options.model) as pi,
        family_at(pi, Path(folder)) as family,
    ):
        print("A prompt comes within a minute, while the machine is still starting its services.")
        print("To leave: poweroff, or Ctrl-A and then X.")
        print("The project is in /home/maker/troubleboard.")
        if options.model == "virt":
            family.pico.plug_in()
            print(f"Once the service runs with --lan, its page is at http://127.0.0.1:{pi.port}/")
        subprocess.run([*pi.qemu_command(), "-serial", "mon:stdio"], check=False)


if __name__ == "__main__":
    main()
