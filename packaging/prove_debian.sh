#!/bin/sh
# Proves Billow in a bare Debian, made by debootstrap in the new FOLDER and left there. Run it as root.
#
#   prove_debian.sh bundle FOLDER ARCHIVE        the bundle, with no Python
#   prove_debian.sh readme FOLDER [PYTEST...]    the README's two commands, on the last commit
#
# SUITE chooses the release.
set -eu

here=$(dirname "$(readlink -f "$0")")
case "${1:-}:$#" in
bundle:3) archive=$(readlink -e "$3") ;;
readme:1) echo "Expected a folder." >&2 && exit 2 ;;
readme:*) ;;
*) sed -n '2,7s/^# \?//p' "$0" >&2 && exit 2 ;;
esac
proof=$1
mkdir "$2"
cd "$2"
shift 2
root=$PWD/root
mkdir work
cd work

inside() { "$here/in_root.sh" "$root" "$@"; }
add() { inside env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@" >>apt.log; }
prove() {
    part=$1
    shift
    "$here/../.venv/bin/python" "$here/prove.py" --only "$part" "$part" "$here/in_root.sh" "$root" "$@"
}

debootstrap --variant=minbase "${SUITE:-trixie}" "$root" >debootstrap.log
# So that pip works behind the same proxy as the host.
cp /etc/ssl/certs/ca-certificates.crt "$root/etc/host-certificates.crt"

if [ "$proof" = bundle ]; then
    tar -xf "$archive" -C "$root/opt"
    add libgl1 libegl1 libgl1-mesa-dri
    prove commands /opt/billow/billow
    # Every desktop has these. The second brings a font.
    add libdbus-1-3 libfontconfig1 libglib2.0-0 libsm6
    prove editor /opt/billow/billow
    if inside sh -c 'command -v python3'; then
        echo "The root has a Python, so this proves nothing." >&2 && exit 1
    fi
else
    git -C "$here/.." archive --prefix=billow/ HEAD | tar -x -C "$root/root"
    add python3 python-is-python3
    prove editor python /root/billow/run.py
    inside env -u DISPLAY -C /root/billow python run.py test "$@"
fi
