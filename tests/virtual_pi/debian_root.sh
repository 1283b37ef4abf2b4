#!/usr/bin/env bash
# debian_root.sh SUITE FOLDER: makes FOLDER/root, an arm64 Debian, with a kernel and an initrd.
#
# Configuring packages under emulation takes very long. So the arm64 packages are only unpacked,
# and what their scripts would have made is taken from the same packages, configured for this host.
set -euo pipefail
suite=$1 folder=$2
root=$folder/root native=$folder/native
packages=systemd-sysv,udev,dbus,polkitd,python3-venv,sudo,passwd,kmod,procps,less,nano
packages+=,gcc,libc6-dev,python3-dev,alsa-utils
packages+=,espeak-ng # The installer of 89d29b1 asks for it.

rm -rf --one-file-system "$root" "$native" "$folder/initrd"
mkdir -p "$root"/usr/{bin,sbin,lib}
for name in bin sbin lib; do ln -s usr/$name "$root/$name"; done

mmdebstrap --quiet --variant=apt --include="$packages" "$suite" "$native" &
mmdebstrap --quiet --variant=extract --arch=arm64 --skip=check/qemu,check/empty \
  --include='?essential' --include="$packages,apt,mawk,busybox-static,linux-image-arm64" \
  "$suite" "$root"
wait $!

rm -r "${root:?}/var"
cp -a --remove-destination "$native"/{etc,var} "$root"
(
  cd "$native"
  find usr \( -name '*.pyc' -o -lname '/etc/alternatives/*' \) -print0 |
    cpio --quiet --null --pass-through --make-directories --preserve-modification-time "$root"
)
rm -f "$root/etc/ld.so.cache"
sed -i "s/^Architecture: $(dpkg --print-architecture)$/Architecture: arm64/" "$root/var/lib/dpkg/status"
rm -rf --one-file-system "$native"

kernel=$(basename "$root"/usr/lib/modules/*)
depmod --basedir "$root" "$kernel"
cp "$root/boot/vmlinuz-$kernel" "$folder/kernel"
cp "$(find "$root/usr/lib" -name bcm2837-rpi-3-b.dtb -print -quit)" "$folder/debian-pi3.dtb"

# Debian's kernel has ext4 and the disks' drivers as modules.
initrd=$folder/initrd
mkdir -p "$initrd"/{bin,dev,card,modules}
cp "$root/usr/bin/busybox" "$initrd/bin"
modprobe --config /dev/null --dirname "$root" --set-version "$kernel" --show-depends --all \
  crc32c_generic ext4 virtio_mmio virtio_blk bcm2835 |
  awk '$1 == "insmod" && !seen[$2]++ { print $2 }' >"$folder/modules"
count=10
while read -r module; do
  count=$((count + 1))
  xz --decompress --stdout --force "$module" >"$initrd/modules/$count.ko"
done <"$folder/modules"
cat >"$initrd/init" <<'INIT'
#!/bin/busybox sh
busybox mount -t devtmpfs none /dev
for module in /modules/*; do busybox insmod "$module"; done
until [ -b "$card" ]; do busybox sleep 0.1; done
busybox mount -t ext4 -o noatime "$card" /card
exec busybox switch_root /card /sbin/init
INIT
chmod +x "$initrd/init"
(cd "$initrd" && find . | cpio --quiet --create --format=newc) >"$folder/initrd.cpio"
