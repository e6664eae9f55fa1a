#!/bin/sh
# Usage: system-packages.sh PACKAGE...
# Installs the named Debian packages that are missing, or names the one command that needs root.
set -eu

# Other systems name their packages differently; there the compiler says what it lacks.
command -v dpkg-query >/dev/null || exit 0

missing=
for package in "$@"; do
	dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
		missing="$missing $package"
done
[ -n "$missing" ] || exit 0

install="apt-get update && apt-get install -y --no-install-recommends$missing"
if [ "$(id -u)" = 0 ]; then
	DEBIAN_FRONTEND=noninteractive sh -c "$install"
elif sudo -n true 2>/dev/null; then
	sudo env DEBIAN_FRONTEND=noninteractive sh -c "$install"
else
	printf "Some system packages are missing. Run this, then try again:\n\n    sudo sh -c '%s'\n\n" "$install" >&2
	exit 1
fi
