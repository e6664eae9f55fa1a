# The zip, under Wine.

prepare_wine() {
	[ -z "${wine_ready:-}" ] || return 0
	wine_ready=1
	offline wineboot --init >/dev/null 2>&1
	offline wineserver --wait
	local system=$home/.wine/drive_c/windows/system32
	[ -e "$system/bcryptprimitives.dll" ] ||
		x86_64-w64-mingw32-gcc -shared -o "$system/bcryptprimitives.dll" packaging/check/processprng.c -ladvapi32
	share="$home/.wine/dosdevices/unc/server/partagé"
	offline mkdir -p "$share/mes études"
}

# wine_screen [XVFB OPTION]...: Wine keeps to the screen that it first saw.
wine_screen() {
	offline wineserver --kill || true
	offline wineserver --wait
	rm -rf "$home/.wine/drive_c/users/nobody/AppData/Roaming/fyne" # a list of recent projects would move the buttons
	start_screen "$@"
}

check_wine() {
	prepare_wine
	labels_sample 'the zip' wine "$windows/radlabel-cli.exe"
	lists_models wine "$windows/radlabel-cli.exe"

	# Most office PCs run RadLabel's own kernels, which a processor with AVX-512 passes over.
	must offline GOMLX_GO_SIMD_AVX512=0 "$linux/radlabel-cli" label sample.xlsx -o linux.csv
	must offline GOMLX_GO_SIMD_AVX512=0 wine "$windows/radlabel-cli.exe" label sample.xlsx -o windows.csv
	cmp "$home/linux.csv" "$home/windows.csv"
	passed 'the zip gives the same scores without AVX-512 too'

	local unc='\\server\partagé\mes études'
	offline cp sample.xlsx "$share/mes études/"
	for _ in new again; do
		must offline wine "$windows/radlabel-cli.exe" label "$unc\\sample.xlsx" -o "$unc\\têtes.csv" --project "$unc\\têtes 50% #1.radlabel"
		cmp "$home/reference.csv" "$share/mes études/têtes.csv"
	done
	[ "$(ls -A "$share/mes études" | wc -l)" = 3 ] || fail "the share holds $(ls -A "$share/mes études")"
	passed 'input, project and output can be on a share'

	wine_screen
	launch RadLabel wine "$windows/radlabel.exe"
	labels_in_window wine
	recovers_from_being_killed

	wine_screen
	launch RadLabel wine "$windows/radlabel.exe" --no-such-flag
	shoot wine-bad-flag
	dismiss 80
	passed 'a bad flag is shown'

	run_script register-projects.cmd
	for key in .radlabel RadLabel.Project; do # Windows merges these two trees by itself; Wine does not
		offline wine reg copy "HKCU\\Software\\Classes\\$key" "HKCR\\$key" /s /f >/dev/null
	done
	launch RadLabel wine start "$unc\\têtes 50% #1.radlabel"
	has_open "$share/mes études/têtes 50% #1.radlabel"
	shoot wine-project
	run_script unregister-projects.cmd
	! offline wine reg query 'HKCU\Software\Classes\.radlabel' >/dev/null 2>&1 || fail 'the file type is still registered'
	passed 'a double-click opens a project on a share, once that is asked for'
}

# recovers_from_being_killed ends the window, but not the copy that watches it.
recovers_from_being_killed() {
	local user=$home/.wine/drive_c/users/nobody
	rm -f "$user/AppData/Local/RadLabel/crash.log"
	kill -KILL "$(xdotool getwindowpid "$window")"
	wait_for 'the crash log' test -s "$user/AppData/Local/RadLabel/crash.log"
	rm "$user/Documents/Sample reports.radlabel-lock"
	launch RadLabel wine "$windows/radlabel.exe"
	shoot wine-recovery
	press Return
	has_open "$user/Documents/Sample reports.radlabel"
	click 70 400  # Help
	click 450 64  # About
	shoot wine-about
	passed 'after a sudden end, there is a log and the project reopens'
}

run_script() { echo | offline env -C "$windows" wine cmd /c "$1" >"$work/log" 2>&1 || fail "$(cat "$work/log")"; }

# labels_in_window NAME
labels_in_window() {
	local documents=$home/.wine/drive_c/users/nobody/Documents/
	rm -f "$documents"*
	press Escape
	click 835 400 # Try the sample
	shoot "$1-open"
	click 1245 638 # Label
	click 460 122  # the first report's score for Mass
	shoot "$1-reports"
	click 1295 30  # Export…
	click 1245 638 # Export
	wait_for 'the export' compgen -G "$documents*.xlsx"
	shoot "$1-export"
	click 70 360 # Models
	shoot "$1-models"
	passed 'the window labels and exports the sample'
}
