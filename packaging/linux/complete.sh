#!/bin/sh
# Usage: complete.sh FOLDER
# Makes a folder that holds the programs into one that installs itself.
set -eu
here=$(dirname "$0")
install -m 755 -t "$1" "$here/install.sh"
install -D -m 644 -t "$1/desktop" "$here/radlabel.desktop" "$here/radlabel.xml"
install -m 644 "$here/../../resources/icon.svg" "$1/desktop/radlabel.svg"
"$here/../checksums.sh" "$1"
