#!/bin/sh
# Usage: checksums.sh FOLDER
# Lists every file under FOLDER in FOLDER/SHA256SUMS.
set -eu
cd "$1"
find . -type f ! -path ./SHA256SUMS -printf '%P\0' | LC_ALL=C sort -z | xargs -0 sha256sum >SHA256SUMS
