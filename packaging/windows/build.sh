#!/usr/bin/env bash
# Usage: build.sh FOLDER VERSION
# Cross-compiles both programs into FOLDER, with their icon, version details and manifest.
set -euo pipefail
folder=$1 version=$2
here=packaging/windows work=$folder.resources mingw=x86_64-w64-mingw32
mkdir -p "$work"
convert resources/icon.png -define icon:auto-resize=256,48,32,24,16 "$work/radlabel.ico"
numbers=${version%%[-+]*}

# build PROGRAM DESCRIPTION SUBSYSTEM
build() {
	sed "s/@PROGRAM@/$1/; s/@DESCRIPTION@/$2/; s/@VERSION@/$version/; s/@NUMBERS@/${numbers//./,},0/" $here/radlabel.rc >"$work/$1.rc"
	$mingw-windres -I $here -I "$work" -o "$work/$1.o" "$work/$1.rc"
	GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=$mingw-gcc CXX=$mingw-g++ go build -trimpath -o "$folder/$1.exe" \
		-ldflags "-s -w -H $3 -linkmode external -extldflags '-static \"$PWD/$work/$1.o\"'" "./app/$1"
	if $mingw-objdump -p "$folder/$1.exe" | grep -iE 'DLL Name: (lib|opengl32)'; then
		echo "$1.exe must not import that library." >&2
		exit 1
	fi
}

build radlabel RadLabel windowsgui
build radlabel-cli 'RadLabel command line' windows
for script in "$here"/*.cmd; do
	sed 's/$/\r/' "$script" >"$folder/${script##*/}"
done
