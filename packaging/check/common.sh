# What every part of check-packages.sh uses.

repository=$PWD
shots=$repository/.build/check

fail() { echo "FAILED: $*" >&2 && exit 1; }
passed() { echo "ok: $*"; }

# must COMMAND... shows a command's messages only if it fails.
must() { "$@" 2>"$work/log" || fail "$(cat "$work/log")"; }

# offline [NAME=VALUE]... COMMAND runs it as nobody, in a network namespace of its own.
# Unless told, Wine puts its own opengl32.dll in place of any other.
offline() {
	unshare --net setpriv --reuid nobody --regid nogroup --clear-groups \
		env -i -C "$home" HOME="$home" PATH=/usr/bin:/bin LANG=C.UTF-8 DISPLAY="${DISPLAY:-}" \
		FYNE_THEME=light FYNE_SCALE=1 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=;opengl32=n,b' "$@"
}

# prepare unpacks the archives where the user cannot write, and labels the sample for the others to be compared with.
prepare() {
	unset DISPLAY
	work=$(mktemp -d)
	home=$work/home apps="$work/Recherche médicale"
	mkdir -p "$home/Documents" "$apps" "$shots"
	cp resources/sample/sample.xlsx "$home"
	chmod 755 "$work"
	chown -R nobody: "$home"

	(cd dist && sha256sum --check --quiet SHA256SUMS)
	tar -C "$apps" -xzf dist/*.tar.gz
	unzip -qd "$apps" dist/*.zip
	linux=$(echo "$apps"/radlabel-*) windows=$(echo "$apps"/RadLabel-*)
	for folder in "$linux" "$windows"; do
		(cd "$folder" && sha256sum --check --quiet SHA256SUMS && test -s NOTICES.txt -a -s manual/index.html)
	done
	chmod -R a-w "$apps"
	must offline "$linux/radlabel-cli" label sample.xlsx -o reference.csv --project 'étude 1.radlabel'
	passed 'the checksums are right'
}

# labels_sample WHAT COMMAND... checks a command line's kernels and its labels.
labels_sample() {
	local what=$1
	shift
	offline "$@" doctor >"$work/log" || fail "$what: $(cat "$work/log")"
	grep -E 'Processor.*(AVX|NEON)' "$work/log" || fail "$what has no vector kernels"
	offline "$@" label sample.xlsx -o 'étiquettes 1.csv' 2>"$work/log" || fail "$what: $(cat "$work/log")"
	cmp "$home/reference.csv" "$home/étiquettes 1.csv" || fail "$what gives other labels or scores"
	rm "$home/étiquettes 1.csv"
	passed "$what labels the sample"
}

clean_up() {
	[ -z "${deb_installed:-}" ] || dpkg --purge radlabel >/dev/null
	[ -z "${wine_ready:-}" ] || offline wineserver --kill || true
	stop_screen
	[ -z "${work:-}" ] || rm -rf "$work"
}
