#!/usr/bin/env bash
# Usage: check-packages.sh [linux] [clone] [wine] [no-opengl]
# Tries the packages in dist/ as a user who is not root and has no network, and saves screenshots in .build/check.
# It needs root, for the network namespace and to install the .deb, which it removes again.
#   SOFTWARE_OPENGL=FOLDER  Mesa's opengl32.dll, to try the software OpenGL under Wine
#   FRESH=1                 the clone builds its own Rust tokenizer, which takes minutes
set -euo pipefail
cd "$(dirname "$0")/.."
. packaging/check/common.sh
. packaging/check/screen.sh
. packaging/check/linux.sh
. packaging/check/wine.sh
. packaging/check/no-opengl.sh

[ "$(id -u)" = 0 ] || fail 'run it as root'
[ -f dist/SHA256SUMS ] || fail 'run "make package" first'
packaging/system-packages.sh git unzip wine wine64 gcc-mingw-w64-x86-64 xvfb xdotool imagemagick libgl1-mesa-dri x11-utils \
	desktop-file-utils shared-mime-info libglib2.0-bin

trap clean_up EXIT
prepare
[ $# -gt 0 ] || set -- linux clone wine no-opengl
for part in "$@"; do
	"check_${part//-/_}"
done
echo "All passed. Look at the screenshots in $shots."
