package shell

import (
	"slices"
	"strings"
)

// GitCall is one run of git.
type GitCall struct {
	Command string // * when it is known only at run time
	Args    []string
	// Dirs are where it runs, after any -C, and any other folders in which it is told to find its repository. It is
	// empty if one of them is not known for sure, or if the command may change another repository.
	Dirs []string
	// Mutates says that it may move a ref, or discard or stash work. Staging does
	// not count, and the user's own aliases are not known.
	Mutates bool
	GDRefs  bool // it names something under refs/gd, if only to read it
}

// MovesGDRefs tells changing a ref of gd's from taking files or a branch from one.
func (c GitCall) MovesGDRefs() bool {
	return c.Mutates && c.GDRefs && !inList(c.Command, "checkout switch restore reset merge rebase cherry-pick branch tag worktree stash read-tree")
}

const gdRefs = "refs/gd"

func (s *scanner) git(args []string, stdin string) string {
	global := leading(args, "-C -c --git-dir --work-tree --namespace --config-env")
	s.environment(global.values("-C"), nil)
	args = global.operands
	for _, setting := range global.values("-c") {
		if alias, ok := strings.CutPrefix(setting, "alias."+first(args)+"="); ok {
			if code, ok := strings.CutPrefix(alias, "!"); ok {
				return s.source(code+" "+strings.Join(after(args, 1), " "), stdin)
			}
			args = append(strings.Fields(alias), after(args, 1)...)
		}
	}
	if len(args) == 0 {
		return unknown
	}
	command, args := args[0], args[1:]
	o := anywhere(args, valuedInGit(command))
	call := GitCall{
		Command: shown(command), Args: allShown(args), Dirs: s.gitDirs(command, global),
		Mutates: !isLiteral(command) || mutates(command, o) && !o.has("--help -h"),
		GDRefs:  command != "grep" && slices.ContainsFunc(o.operands, namesGDRef),
	}
	if o.has("--stdin") {
		call.GDRefs = call.GDRefs || slices.ContainsFunc(strings.Fields(stdin), namesGDRef)
	}
	s.Git = append(s.Git, call)
	s.gitFiles(command, o, call.Mutates)
	if command == "init" || command == "clone" {
		s.makes(after(o.operands, max(len(o.operands)-1, 0))...)
	}
	if call.GDRefs {
		return gdRefs + "/" + unknown + "\n" // so that a later update-ref is seen to get them
	}
	return unknown
}

func (s *scanner) gitDirs(command string, global options) []string {
	if s.lost || s.certainty != sure || command == "push" || !isLiteral(command) {
		return nil
	}
	dirs := append([]string{"."}, global.values("--git-dir --work-tree")...)
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"} {
		if dir, set := s.vars[name]; set {
			dirs = append(dirs, dir)
		}
	}
	for i, dir := range dirs {
		if dir = s.resolve(dir); !isLiteral(dir) {
			return nil
		}
		dirs[i] = native(dir)
	}
	return dirs
}

// valuedInGit lists the flags whose values would otherwise be taken for refs or paths.
func valuedInGit(command string) string {
	switch command {
	case "branch":
		return "--contains --no-contains --merged --no-merged --points-at --sort --format"
	case "tag":
		return "-m -F --message --contains --no-contains --merged --no-merged --points-at --sort --format"
	case "clean":
		return "-e --exclude"
	case "restore":
		return "-s --source"
	case "commit", "merge", "stash", "notes", "update-ref":
		return "-m --message"
	}
	return "-S -G --grep --format --output"
}

func namesGDRef(arg string) bool {
	for ref := range strings.SplitSeq(strings.TrimPrefix(arg, "+"), ":") {
		if ref == gdRefs || strings.HasPrefix(ref, gdRefs+"/") {
			return true
		}
	}
	return false
}

func mutates(command string, o options) bool {
	verb := first(o.operands)
	switch command {
	case "checkout", "switch", "reset", "merge", "rebase", "pull", "cherry-pick", "revert", "am", "update-ref",
		"filter-branch", "filter-repo", "fast-import", "read-tree", "checkout-index":
		return true
	case "commit":
		return !o.has("--dry-run")
	case "push", "clean", "prune":
		return !o.has("-n --dry-run")
	case "restore":
		return !o.has("-S --staged") || o.has("-W --worktree")
	case "stash":
		return !inList(verb, "list show create")
	case "worktree":
		return verb != "" && verb != "list"
	case "bisect":
		return !inList(verb, "log visualize view terms")
	case "branch":
		return o.has("-d -D -m -M -c -C -f --delete --move --copy --force") || creates(o)
	case "tag":
		return o.has("-d --delete") || creates(o) && !o.has("-n -v --verify")
	case "replace":
		return creates(o)
	case "symbolic-ref":
		return len(o.operands) > 1 || o.has("-d --delete")
	case "fetch": // without a refspec it moves only remote-tracking refs
		return slices.ContainsFunc(after(o.operands, 1), func(spec string) bool { return strings.Contains(spec, ":") })
	case "reflog":
		return inList(verb, "expire delete drop")
	case "notes":
		return verb != "" && !inList(verb, "list show get-ref")
	case "submodule":
		return inList(verb, "update deinit")
	}
	return false
}

// creates tells git branch NAME from the forms that list.
func creates(o options) bool {
	return len(o.operands) > 0 && !o.has("-l --list --contains --no-contains --merged --no-merged --points-at")
}

// gitFiles notes the files that git changes. Most commands leave ignored files
// alone, so a folder counts as a whole only for those that do not.
func (s *scanner) gitFiles(command string, o options, mutates bool) {
	s.write(itself, o.values("--output")...)
	switch {
	case command == "clean" && mutates && o.has("-x -X"):
		if len(o.operands) == 0 {
			o.operands = []string{"."}
		}
		for _, p := range s.paths(everything, o.operands...) {
			if o.has("-x") { // with -X, an exclusion adds to what goes
				p.except = o.values("-e --exclude")
			}
			s.Writes = append(s.Writes, p)
		}
	case command == "stash" && mutates && o.has("-a --all"):
		s.write(everything, ".")
	case command == "mv":
		s.transfer("mv", o)
	case command == "rm" && !o.has("--cached -n --dry-run"), inList(command, "checkout restore") && mutates:
		s.write(itself, o.operands...)
	case command == "grep":
		s.read(itself, after(o.operands, 1)...)
	case !inList(command, "check-ignore ls-files status"):
		s.read(itself, o.operands...)
	}
}
