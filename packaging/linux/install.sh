#!/bin/sh
# Usage: install.sh [--remove] [PREFIX]
# Copies RadLabel from this folder to PREFIX/lib/radlabel, and adds its commands, its menu entry and the
# .radlabel file type; or removes all that. PREFIX is ~/.local unless given.
set -eu
umask 022

action=add
case ${1:-} in
--remove) action=remove && shift ;;
-*) echo "usage: $0 [--remove] [PREFIX]" >&2 && exit 2 ;;
esac
prefix=$(realpath -ms "${1:-$HOME/.local}")
root=$(realpath -ms "${DESTDIR:-}$prefix")
here=$(dirname "$(realpath "$0")")
home=$root/lib/radlabel
entry=$root/share/applications/radlabel.desktop
icon=$root/share/icons/hicolor/scalable/apps/radlabel.svg
type=$root/share/mime/packages/radlabel.xml

files() { cut -c 67- "$1/SHA256SUMS" && echo SHA256SUMS; }

# Only the files that were installed go, so a model or an OpenGL that was added later stays.
remove() {
	rm -f "$root/bin/radlabel" "$root/bin/radlabel-cli" "$entry" "$icon" "$type"
	[ -f "$home/SHA256SUMS" ] || return 0
	files "$home" | (cd "$home" && xargs -d '\n' rm -f --)
	find "$home" -depth -type d -empty -delete
}

add() {
	if [ "$here" = "$(realpath -m "$home")" ]; then
		echo "RadLabel is already installed here." >&2 && exit 1
	fi
	if ! (cd "$here" && sha256sum --check --quiet SHA256SUMS); then
		echo "This copy of RadLabel is damaged. Unpack it again." >&2 && exit 1
	fi
	remove
	mkdir -p "$home" "$root/bin" "$(dirname "$entry")"
	files "$here" | (cd "$here" && xargs -d '\n' cp --parents --no-preserve=mode -t "$home" --)
	chmod +x "$home/radlabel" "$home/radlabel-cli" "$home/install.sh"
	ln -s ../lib/radlabel/radlabel ../lib/radlabel/radlabel-cli "$root/bin/"
	install -D -m 644 "$here/desktop/radlabel.svg" "$icon"
	install -D -m 644 "$here/desktop/radlabel.xml" "$type"
	sed "s|@BIN@|$(printf %s "$prefix" | sed 's/[&|]/\\&/g; s/%/%%/g')/bin|" "$here/desktop/radlabel.desktop" >"$entry"
}

# refresh TOOL FOLDER. Under DESTDIR, this is the package manager's job.
refresh() {
	if [ -z "${DESTDIR:-}" ] && [ -d "$2" ] && command -v "$1" >/dev/null; then
		XDG_DATA_HOME=$root/share "$1" "$2"
	fi
}

$action
refresh update-mime-database "$root/share/mime"
refresh update-desktop-database "$root/share/applications"
[ $action = remove ] || [ -n "${DESTDIR:-}" ] || echo "Installed radlabel and radlabel-cli in $prefix/bin."
