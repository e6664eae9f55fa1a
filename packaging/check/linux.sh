# The .deb, the tar.gz and a clone.

check_linux() {
	labels_sample 'the tar.gz, where it was unpacked,' "$linux/radlabel-cli"

	offline "$linux/install.sh"
	labels_sample 'the tar.gz, installed,' "$home/.local/bin/radlabel-cli"
	lists_models "$home/.local/bin/radlabel-cli"
	opens_projects "$home/.local" tar
	offline "$home/.local/lib/radlabel/install.sh" --remove
	[ -z "$(find "$home/.local" -iname '*radlabel*' ! -type d)" ] || fail 'removing it left files behind'
	passed 'it removes itself'

	! dpkg --status radlabel >/dev/null 2>&1 || fail 'a radlabel package is installed already'
	deb_installed=1
	dpkg --install dist/*.deb >/dev/null
	labels_sample 'the .deb' radlabel-cli
	lists_models radlabel-cli
	opens_projects /usr deb
	dpkg --purge radlabel >/dev/null
	deb_installed=
}

# The build uses this user's compiler and caches. The checkout is gone before the programs run.
check_clone() {
	git clone --quiet "file://$repository" "$work/clone"
	[ -n "${FRESH:-}" ] || [ ! -f .build/libtokenizers.a ] || install -D -t "$work/clone/.build" .build/libtokenizers.a
	make -C "$work/clone" install PREFIX="$work/my programs" >"$work/log" 2>&1 || fail "$(cat "$work/log")"
	rm -rf "$work/clone"
	labels_sample 'a clone, after make install,' "$work/my programs/bin/radlabel-cli"
	opens_projects "$work/my programs" clone
}

# lists_models COMMAND... checks for the models that the package adds, if any.
lists_models() {
	local file
	for file in "$linux"/models/*.radmodel; do
		[ -e "$file" ] || continue
		offline "$@" model show "$(basename "$file" .radmodel)" >/dev/null
		passed "it finds ${file##*/} by name"
	done
}

# opens_projects PREFIX NAME opens a project as a file manager does.
opens_projects() {
	desktop-file-validate "$1/share/applications/radlabel.desktop"
	rm -f "$home/étude 1.radlabel-lock"
	start_screen
	launch RadLabel XDG_DATA_DIRS="$1/share:/usr/share" gio open 'étude 1.radlabel'
	has_open "$home/étude 1.radlabel"
	shoot "linux-$2-project"
	stop_screen
	passed 'a double-click opens a project'
}
