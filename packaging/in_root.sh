#!/bin/sh
# in_root.sh ROOT COMMAND...: runs a command in a Debian root. It shares the working folder, /tmp, the display
# and the network. Its mounts and processes are its own, and end with it.
set -eu

if [ $$ != 1 ]; then
    exec unshare --mount --pid --fork --kill-child "$0" "$@"
fi
root=$1
shift
# X servers claim their numbers there. Unshared, one in the root could take a number that is in use.
mount --bind /tmp "$root/tmp"
mkdir -p "$root$PWD"
mount --bind "$PWD" "$root$PWD"
mount --rbind /dev "$root/dev"
mount --rbind /sys "$root/sys"
mount -t proc proc "$root/proc"
# This shell stays, because signals do not work as usual for the first process.
chroot "$root" env -i -C "$PWD" HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin PIP_CERT=/etc/host-certificates.crt \
    ${DISPLAY:+"DISPLAY=$DISPLAY"} ${BILLOW_HOME:+"BILLOW_HOME=$BILLOW_HOME"} "$@"
exit
