# A virtual screen, and a user at it.

# start_screen [XVFB OPTION]...
start_screen() {
	stop_screen
	local number=120
	while [ -e /tmp/.X$number-lock ]; do number=$((number + 1)); done
	Xvfb :$number -screen 0 1366x768x24 -nolisten tcp -noreset "$@" 2>/dev/null &
	screen=$!
	export DISPLAY=:$number
	wait_for 'the virtual screen' xdpyinfo
}

# stop_screen also ends the programs that are on it.
stop_screen() {
	[ -z "${screen:-}" ] || { kill "$screen" && wait "$screen"; } || true
	unset screen DISPLAY
}

# wait_for WHAT COMMAND...
wait_for() {
	local what=$1 limit=$((SECONDS + 90))
	shift
	until "$@" >/dev/null 2>&1; do
		[ $SECONDS -lt $limit ] || { [ -z "${DISPLAY:-}" ] || shoot failure; fail "$what did not appear: $(cat "$work/log")"; }
		sleep 1
	done
}

# launch TITLE COMMAND... starts a program, and waits for its window.
launch() {
	local title=$1
	shift
	offline "$@" >"$work/log" 2>&1 &
	program=$!
	wait_for "a window called $title" xdotool search --onlyvisible --name "$title"
	window=$(xdotool search --onlyvisible --name "$title" | tail -n 1)
	xdotool windowfocus "$window"
	settle
}

# settle waits until the window shows something, and has been still for three seconds.
settle() {
	local last= now still=0 limit=$((SECONDS + 90))
	while [ $still -lt 3 ]; do
		[ $SECONDS -lt $limit ] || { shoot failure && fail 'the window stays blank, or does not come to rest'; }
		sleep 1
		now=$(import -window "$window" -format '%k %#' info:)
		if [ "$now" = "$last" ] && [ "${now%% *}" -gt 1 ]; then still=$((still + 1)); else still=0; fi
		last=$now
	done
}

# click X Y, within the window.
click() {
	xdotool mousemove --window "$window" "$1" "$2" sleep 0.5 click 1 sleep 0.5 mousemove --window "$window" 70 500
	settle
}

press() { xdotool key "$@" && settle; }

shoot() { import -window root -strip "$shots/$1.png"; }

# dismiss STATUS closes a message, and checks how its program ends.
dismiss() {
	local status=0
	xdotool mousemove --window "$window" 30 30 key Return
	wait_for 'the end of the program' test ! -e "/proc/$program"
	wait "$program" || status=$?
	[ $status = "$1" ] || fail "the program ended with $status"
}

# has_open FILE: a project has a lock beside it while it is open.
has_open() { wait_for "the lock on $1" test -e "$1-lock" && press Escape; }
