"""Boot partitions with the files and the kinds of settings that Raspberry Pi Imager leaves."""

CMDLINE = "console=tty1 root=PARTUUID=0a1b2c3d-02 rootfstype=ext4 fsck.repair=yes rootwait"
USER_DATA = """#cloud-config
hostname: Kitchen
manage_etc_hosts: true
packages:
- avahi-daemon
timezone: America/Sao_Paulo
keyboard:
  model: pc105
  layout: "br"
user:
  name: maker
  shell: /bin/bash
  lock_passwd: false
  passwd: "$y$not-a-real-hash"
ssh_pwauth: true
runcmd:
  - [ systemctl, enable, --now, ssh ]
  - [ rfkill, unblock, wifi ]
"""
NETWORK_CONFIG = """network:
  version: 2
  wifis:
    wlan0:
      dhcp4: true
      access-points:
        "Home":
          password: "not-a-real-key"
      optional: true
"""
# Its programs are named without their folders, so that a test can put fakes on the path.
FIRSTRUN = """#!/bin/sh
set +e
imager_custom set_hostname Kitchen
imager_custom set_wlan 'Home' 'not-a-real-key' 'BR'
rm -f /boot/firstrun.sh
sed -i 's| systemd.run.*||g' /boot/cmdline.txt
exit 0
"""
STOCK = {"config.txt": "dtparam=audio=on\n\n[all]\n", "kernel8.img": "", "cmdline.txt": CMDLINE}
TRIXIE = STOCK | {
    "cmdline.txt": f"{CMDLINE} resize ds=nocloud;i=rpi-imager-1",
    "meta-data": "instance-id: rpi-imager-1\n",
    "user-data": USER_DATA,
    "network-config": NETWORK_CONFIG,
}
BOOKWORM = STOCK | {
    "cmdline.txt": f"{CMDLINE} systemd.run=/boot/firstrun.sh systemd.run_success_action=reboot "
    "systemd.unit=kernel-command-line.target",
    "firstrun.sh": FIRSTRUN,
}


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return folder
