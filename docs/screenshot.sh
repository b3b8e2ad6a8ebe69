#!/bin/sh
# Takes the README's pictures, dashboard.png and review.png, from `gd demo`.
#
#   docs/screenshot.sh [FOLDER]
#
# It needs Go, git, tmux, xvfb, xterm, xwd, netpbm and the DejaVu fonts. On Debian:
#
#   apt-get install tmux xvfb xauth xterm x11-apps netpbm fonts-dejavu-core
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
out=${1:-$root/docs}
columns=120 rows=37
export LC_ALL=C.UTF-8

for program in go git tmux xvfb-run xterm xwd xwdtopnm pnmtopng; do
	command -v "$program" >/dev/null || { echo "$0: $program is not on PATH" >&2; exit 1; }
done

work=$(mktemp -d)
pane() { tmux -u -f /dev/null -S "$work/socket" "$@"; }
trap 'pane kill-server 2>/dev/null; rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

# await TEXT returns once the pane shows it.
await() {
	for _ in $(seq 300); do
		pane capture-pane -p | grep -qF "$1" && return
		sleep 0.2
	done
	echo "$0: the demo never showed \"$1\":" >&2
	pane capture-pane -p >&2
	exit 1
}

keep() { printf '\033[?25l%s' "$(pane capture-pane -p -e -N)" >"$work/$1"; }

go build -C "$root" -o "$work/gd" ./cmd/gd
# At this pace the scripted agents hold the opening scene. Under a TERM of tmux's, gd would keep to 256 colours.
pane start-server \; set -g status off \; set -g remain-on-exit on \; new-session -d -x $columns -y $rows \
	env -u NO_COLOR TERM=xterm-256color COLORTERM=truecolor "$work/gd" demo --theme dark --pace 1h
# The figures and the selected item's details come after the first frame.
await 'est. '
await 'asserts nothing'
await 'making the change'
keep dashboard
pane resize-window -y 16
for key in d '}'; do
	pane send-keys "$key" && sleep 1
done
await 'surviving mutant'
keep review
pane send-keys C-c

# xterm answers a request for the cursor's place only when it has taken in all that came before.
cat >"$work/shoot" <<'END'
stty raw -echo opost
cat "$1/$2"
printf '\033[6n'
head -c 1 >/dev/null
sleep 1
xwd -silent -id "$WINDOWID" -out "$1/window"
END
for name in dashboard review; do
	xvfb-run -a -s '-screen 0 2560x1600x24' xterm -u8 -geometry "${columns}x$(grep -c '' "$work/$name")+0+0" -b 18 -bw 0 \
		-fa 'DejaVu Sans Mono' -fs 14 -bg '#16161e' -fg '#c8d0ee' -e sh "$work/shoot" "$work" $name
	xwdtopnm -quiet "$work/window" | pnmdepth -quiet 255 | pnmtopng -quiet -compression 9 >"$work/picture"
	mv "$work/picture" "$out/$name.png"
	echo "wrote $out/$name.png"
done
