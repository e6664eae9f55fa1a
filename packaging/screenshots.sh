#!/bin/sh
# Retakes docs/images by working bin/radlabel, with its built-in model, on a virtual screen.
set -eu
cd "$(dirname "$0")/.."
[ -n "${RADLABEL_VIRTUAL_SCREEN:-}" ] ||
	RADLABEL_VIRTUAL_SCREEN=1 exec xvfb-run --auto-servernum --server-args '-screen 0 1366x768x24' packaging/screenshots.sh

# The window shows this folder's name, so it is not a random one.
home=/tmp/demo
mkdir "$home"
mkdir -p "$home/Documents" docs/images
trap 'stop; rm -rf "$home"' EXIT

start() {
	env -u XDG_CONFIG_HOME -u XDG_CACHE_HOME -u RADLABEL_MODELS HOME="$home" LANG=en_GB.UTF-8 FYNE_THEME=light FYNE_SCALE=1 bin/radlabel --device cpu "$@" &
	app=$!
	window=$(timeout 60 xdotool search --sync --onlyvisible --name RadLabel)
	xdotool windowfocus "$window"
	settle
}

stop() { kill $app && wait $app || true; }

# settle waits until the window has been still for three seconds, with no Pause or Stop button at its foot.
settle() {
	last= still=0
	while [ $still -lt 3 ]; do
		sleep 1
		now=$(import -window "$window" rgb:- | cksum)
		colours=$(import -window "$window" -crop 100x20+1230+692 -format %k info:)
		if [ "$now" = "$last" ] && [ "$colours" = 1 ]; then still=$((still + 1)); else still=0; fi
		last=$now
	done
}

# click X Y, within the window. The pointer then leaves, so that nothing shows as hovered.
click() {
	xdotool mousemove --window "$window" "$1" "$2" sleep 0.5 click 1 sleep 0.5 mousemove --window "$window" 70 500
	settle
}

press() {
	xdotool key --delay 300 "$@"
	settle
}

shoot() { import -window "$window" -strip "docs/images/$1.png"; }

start
press Escape
click 835 400 # Try the sample
shoot open
click 1245 638 # Label
click 460 122  # the first report's score for Mass
shoot reports
click 1295 30 # Export…
shoot export
click 70 360 # Models
shoot models
click 70 400 # Help
shoot help
click 70 280  # Sections
click 395 97  # Rules
click 900 465 # the last sentence
shoot sections

press Escape
click 70 120 # Reports
press Return Return Return
shoot review
press ctrl+z ctrl+z ctrl+z
click 70 200  # Teach
click 410 30  # New…
xdotool type Infarct
press Tab
xdotool type 'An infarct of any age and size, lacunes included. Not small vessel disease alone, nor damage from another cause.'
press Tab space
shoot teach-new
press Tab space
click 1260 30  # the list's source
click 1260 105 # All reports
xdotool type --delay 200 nnynynnnnnnnnnnynnnnnnnnynnnnynnnnnnnnnnnnnynnnnnnnnynnnnnyn
press Home Down Down
click 1280 108 # Learn now
shoot teach
stop

# The map needs more reports than the sample has: every third of the corpus.
reports="$home/Documents/Head imaging.csv"
awk 'BEGIN { printf "Accession,Report" }
	$0 == "==" { if (++n % 3 == 0) printf "%s\nA%d,\"", (n > 3 ? "\"" : ""), 410000 + n; next }
	n >= 3 && n % 3 == 0 && /\|/ { text = substr($0, index($0, "|") + 1); gsub(/"/, "", text); printf "%s%s", (/^\// ? "\n" : " "), text }
	END { print "\"" }' resources/corpus/train/*.reports.txt resources/corpus/validation/*.reports.txt >"$reports"
start "$reports"
click 1245 638 # Label
click 70 160   # Map
click 775 30   # Draw…
press Return

# The command line draws the same map, and so can say where the densest knot of meningiomas lies on the screen.
bin/radlabel-cli map "$reports" -o "$home/map.csv" --device cpu
bin/radlabel-cli sections "$reports" -o "$home/texts.jsonl"
rope=$(tail -n +2 "$home/map.csv" | paste -d , - "$home/texts.jsonl" | awk -F , -f packaging/lasso.awk)
for held in 0 1; do # the first selects them, and the second is still being drawn in the picture
	echo "$rope" | while read -r x y; do xdotool mousemove --window "$window" "$x" "$y" sleep 0.1 mousedown 1; done
	[ $held = 1 ] || xdotool mouseup 1
	settle
done
shoot map
xdotool mouseup 1

click 70 240  # Check
click 800 633 # Draw the sample…
press Return
shoot check
