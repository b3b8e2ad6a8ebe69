package shell

import (
	"slices"
	"strings"
)

// tmux follows what a line starts in a pane or types into one.
func (s *scanner) tmux(args []string) {
	o := leading(args, "-c -f -L -S -T")
	for _, code := range o.values("-c") {
		s.source(code, unknown)
	}
	for args = o.operands; len(args) > 0; {
		end := slices.Index(args, ";")
		if end < 0 {
			end = len(args)
		}
		s.tmuxCommand(args[0], after(args[:end], 1))
		args = after(args, end+1)
	}
}

func (s *scanner) tmuxCommand(name string, args []string) {
	defer s.subshell()()
	switch name {
	case "send-keys", "send":
		s.typeKeys(keystrokes(leading(args, "-c -t -N")))
	case "set-buffer", "setb":
		s.typeKeys(first(leading(args, "-b -n -t").operands))
	case "new-session", "new", "new-window", "neww", "split-window", "splitw", "respawn-pane", "respawnp",
		"respawn-window", "respawnw", "run-shell", "run", "display-popup", "popup":
		o := leading(args, "-c -e -f -F -l -n -p -s -t -w -x -y")
		s.environment(o.values("-c"), nil)
		if len(o.operands) == 1 {
			s.source(o.operands[0], unknown)
		} else {
			s.run(o.operands, unknown)
		}
	}
}

func keystrokes(o options) string {
	var b strings.Builder
	for _, key := range o.operands {
		switch {
		case o.has("-l"):
			b.WriteString(key)
		case inList(key, "Enter KPEnter C-m C-j C-c C-u Escape"):
			b.WriteByte('\n')
		case key == "Space":
			b.WriteByte(' ')
		default:
			b.WriteString(key)
		}
	}
	return b.String()
}

// typeKeys follows text as if a shell received it. Another program may be receiving it, so text that is not Bash is not
// an error.
func (s *scanner) typeKeys(text string) {
	s.Keys = append(s.Keys, shown(text))
	err := s.Err
	if s.source(text, unknown); s.left >= 0 {
		s.Err = err
	}
}
