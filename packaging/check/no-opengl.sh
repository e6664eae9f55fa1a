# What happens without OpenGL, with and without a software one.

check_no_opengl() {
	start_screen -extension GLX
	shows_advice linux-no-opengl "$linux/radlabel"

	# Empty files stand in for a system whose libraries are broken, and the real ones for those that IT adds.
	start_screen
	mkdir "$work/broken"
	touch "$work/broken"/{libGL.so.1,libGLX.so.0}
	shows_advice linux-no-library LD_LIBRARY_PATH="$work/broken" "$linux/radlabel"
	install -D -t "$linux/opengl" /usr/lib/*/{libGL.so.1,libGLX.so.0}
	launch RadLabel LD_LIBRARY_PATH="$work/broken" "$linux/radlabel"
	shoot linux-software
	[ "$(loaded "$linux/opengl/")" ] || fail 'the software OpenGL was not used'
	start_screen
	launch RadLabel "$linux/radlabel"
	[ ! "$(loaded "$linux/opengl/")" ] || fail 'the software OpenGL was used without need'
	rm -r "$linux/opengl"
	passed 'Linux uses the OpenGL beside the program only when it must'

	prepare_wine
	wine_screen -extension GLX
	shows_advice wine-no-opengl wine "$windows/radlabel.exe"
	[ -n "${SOFTWARE_OPENGL:-}" ] || { echo 'SKIPPED: the software OpenGL under Wine, since SOFTWARE_OPENGL is not set' && return; }
	install -D -t "$windows/opengl" "$SOFTWARE_OPENGL"/*.dll
	launch RadLabel wine "$windows/radlabel.exe"
	[ "$(loaded "$windows/opengl/")" ] || fail 'the software OpenGL was not used'
	labels_in_window wine-software
	wine_screen
	launch RadLabel wine "$windows/radlabel.exe"
	[ ! "$(loaded "$windows/opengl/")" ] || fail 'the software OpenGL was used without need'
	rm -r "$windows/opengl"
	passed 'Windows uses the OpenGL beside the program only when it must'
}

# shows_advice NAME COMMAND...
shows_advice() {
	local name=$1
	shift
	launch RadLabel "$@"
	shoot "$name"
	dismiss 1
	grep -q 'Ask IT' "$work/log" || fail "$name: $(cat "$work/log")"
	passed "$name: it says what to ask IT for"
}

# loaded FOLDER prints the libraries in it that the user's programs have loaded.
loaded() {
	for id in $(pgrep -u nobody radlabel); do
		setpriv --reuid nobody --regid nogroup --clear-groups grep -F "$1" "/proc/$id/maps" || true
	done 2>/dev/null
}
