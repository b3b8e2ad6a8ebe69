package shell

import (
	"slices"
	"strconv"
	"strings"
)

// wrapper follows a program whose job is to run another.
func (s *scanner) wrapper(name string, args []string, stdin string) (out string, ok bool) {
	var inner []string
	switch name {
	case "nohup", "setsid", "unbuffer", "chronic", "busybox", "winpty", "noglob", "nocorrect":
		inner = leading(args, "").operands
	case "repeat": // a word of zsh's that also parses as a Bash command
		inner = after(args, 1)
		if first(inner) == "{" {
			inner = inner[1:]
		}
	case "exec":
		inner = leading(args, "-a").operands
	case "time":
		inner = leading(args, "-f -o --format --output").operands
	case "nice", "ionice", "stdbuf":
		inner = leading(args, "-n -c -i -o -e --adjustment").operands
	case "caffeinate":
		inner = leading(args, "-t -w").operands
	case "timeout", "gtimeout":
		inner = after(leading(args, "-k -s --kill-after --signal").operands, 1)
	case "env":
		o := leading(args, "-u -C -S --unset --chdir --split-string")
		inner = s.environment(o.values("-C --chdir"), o.operands)
		if split := o.values("-S --split-string"); len(split) > 0 {
			return s.source(strings.Join(append(split, inner...), " "), stdin), true
		}
	case "sudo", "doas":
		o := leading(args, "-u -g -h -p -C -D -R -T -U --user --group --chdir")
		inner = s.environment(o.values("-D --chdir"), o.operands)
	case "uv", "poetry", "pipenv", "bundle":
		if !inList(first(args), "run exec") {
			return "", false
		}
		inner = leading(args[1:], "--with --python --project --extra --group").operands
	case "flock":
		inner = after(leading(args, "-w -E --timeout").operands, 1)
		if inList(first(inner), "-c --command") {
			inner = append([]string{"eval"}, inner[1:]...)
		}
	case "watch":
		inner = append([]string{"eval"}, leading(args, "-n --interval").operands...)
	case "script", "su":
		inner = terminalCommand(args)
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish":
		return s.shell(args, stdin), true
	case "xargs":
		s.xargs(args, stdin)
		return unknown, true
	default:
		return "", false
	}
	return s.run(inner, stdin), true
}

// environment applies the folder and the assignments that precede a command.
func (s *scanner) environment(dirs, args []string) []string {
	for _, dir := range dirs {
		s.chdir(dir)
	}
	for ; len(args) > 0; args = args[1:] {
		if name, value, ok := strings.Cut(args[0], "="); ok {
			s.set(name, value)
		} else if args[0] != "-" {
			break
		}
	}
	return args
}

// terminalCommand is what script or su runs: the text of -c, the words after the
// log file as on BSD, or else a shell that reads its input.
func terminalCommand(args []string) []string {
	const valued = "-c --command -s --shell"
	if o := leading(args, valued); len(o.operands) > 1 && !strings.HasPrefix(o.operands[1], "-") && !o.has("-c --command") && o.operands[0] != "-" {
		return o.operands[1:]
	}
	if code := anywhere(args, valued).values("-c --command"); len(code) > 0 {
		return []string{"sh", "-c", code[0]}
	}
	return []string{"sh"}
}

func (s *scanner) shell(args []string, stdin string) string {
	args = slices.Clone(args)
	for i, arg := range args {
		if strings.HasPrefix(arg, "+") { // +x is an option too
			args[i] = "-" + arg[1:]
		}
	}
	o := leading(args, "-o -O --rcfile --init-file")
	switch {
	case o.has("-n --version --help"):
		return unknown
	case o.has("-c"):
		for i, arg := range after(o.operands, 1) {
			s.set(strconv.Itoa(i), arg)
		}
		return s.source(first(o.operands), stdin)
	case o.has("-s") || len(o.operands) == 0:
		return s.source(stdin, unknown)
	}
	s.readArguments(o.operands[1:])
	return s.scriptFile(o.operands[0], stdin)
}

// scriptFile follows a script if it comes from the line itself, not from a file.
func (s *scanner) scriptFile(name, stdin string) string {
	switch {
	case inList(name, "- /dev/stdin /dev/fd/0"):
		return s.source(stdin, unknown)
	case strings.HasPrefix(name, piped):
		return s.source(contents(name), stdin)
	}
	s.read(itself, name)
	return unknown
}

func (s *scanner) xargs(args []string, stdin string) {
	o := leading(args, "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs")
	if len(o.operands) == 0 {
		return // it only echoes
	}
	if o.has("-a --arg-file") {
		s.read(itself, o.values("-a --arg-file")...)
		stdin = unknown
	}
	placeholder := first(o.values("-I -J --replace"))
	if placeholder == "" && o.has("-i --replace") {
		placeholder = "{}"
	}
	if placeholder == "" {
		s.run(slices.Concat(o.operands, strings.Fields(translate(stdin, "\x00", " "))), unknown)
		return
	}
	for line := range strings.Lines(stdin) {
		s.run(s.substitute(o.operands, placeholder, strings.TrimSpace(line)), unknown)
	}
}

func (s *scanner) substitute(args []string, placeholder, value string) []string {
	filled := make([]string, len(args))
	for i, arg := range args {
		if !s.spend(len(arg) + strings.Count(arg, placeholder)*len(value)) {
			return nil
		}
		filled[i] = strings.ReplaceAll(arg, placeholder, value)
	}
	return filled
}
