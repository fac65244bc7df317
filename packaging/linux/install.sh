#!/bin/sh
# Puts this folder's Billow in your applications menu, and `billow` in ~/.local/bin. The folder stays here.
# `install.sh --remove` undoes that.
set -eu

here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/billow.desktop
icon=$data/icons/hicolor/512x512/apps/billow.png
link=$HOME/.local/bin/billow

# A `billow` that pip or pipx put there is not ours to touch.
link_is_ours() {
    [ -L "$link" ] && { [ ! -e "$link" ] || [ -f "$(dirname "$(readlink "$link")")/billow.desktop" ]; }
}

case "$*" in
"") ;;
--remove)
    rm -f "$entry" "$icon"
    if link_is_ours; then rm "$link"; fi
    exit
    ;;
*)
    echo "Usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac

mkdir -p "$(dirname "$entry")" "$(dirname "$icon")" "$(dirname "$link")"
cp "$here/billow.png" "$icon"
# Escaped once as an argument, and again as a desktop entry's string.
program=$(printf %s "$here/billow" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
{
    grep -v '^Exec=' "$here/billow.desktop"
    printf 'Exec="%s" %%f\n' "$program"
} >"$entry"
echo "Billow is in your applications menu."
if link_is_ours || [ ! -e "$link" ]; then
    ln -sf "$here/billow" "$link"
    echo "The command is $link."
else
    echo "$link is another program, and was left alone."
fi
