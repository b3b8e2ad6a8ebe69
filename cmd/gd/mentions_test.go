package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/cli"
	"github.com/gated-downshift/gd/gate"
)

var (
	// A command is set off from prose by backticks or quotes, or by a prompt.
	quotedCommand = regexp.MustCompile("(?m)`gd ([^`]+)|\"gd ([^\"]+)\"|^\\s*\\$ gd (.+)")
	shellBlock    = regexp.MustCompile("(?ms)^ *```(?:sh|bash|console)$(.*?)```")
	shellCommand  = regexp.MustCompile(`(?m)(?:^\s*|&& |\$\(|<\()gd (.+)`)
	// A string in Go that starts with gd is prose, such as "gd is at work", unless ids or flags follow its one word.
	bareCommand = regexp.MustCompile(`^gd ([a-z]+(?: (?:ID|-\S+))+)$`)
	commandEnd  = regexp.MustCompile(`\s(\||&&|>|#|--\s)|[;)]`)
	quotedText  = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	placeholder = regexp.MustCompile(`[A-Z$]`)
	formatVerb  = regexp.MustCompile(`%(\[\d\])?[a-z]`)
)

func TestEveryCommandThatIsNamedExists(t *testing.T) {
	repo, seen := os.DirFS("../.."), map[string]int{}
	err := fs.WalkDir(repo, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{".git", ".planning", ".claude", "dist", "testdata"}, entry.Name()) {
			return fs.SkipDir
		}
		kind := path.Ext(name)
		if entry.IsDir() || strings.HasSuffix(name, "_test.go") || kind != ".go" && kind != ".md" && !strings.HasPrefix(name, "assets/") {
			return nil
		}
		text, err := fs.ReadFile(repo, name)
		for _, line := range mentionsIn(t, name, string(text)) {
			seen[kind]++
			if fault := faultOf(line); fault != "" {
				t.Errorf("%s names `gd %s`, but %s", name, line, fault)
			}
		}
		return err
	})
	if err != nil || seen[".go"] == 0 || seen[".md"] == 0 {
		t.Fatalf("found %v: %v", seen, err)
	}
	// A job's step is its kind, used as a command.
	for _, kind := range []gate.JobKind{gate.JobRed, gate.JobVerify, gate.JobCI, gate.JobMerge, gate.JobBranch, gate.JobRebase} {
		if fault := faultOf(string(kind)); fault != "" {
			t.Error(fault)
		}
	}
}

func TestAWrongCommandIsFound(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.md", "Run `gd chekc ID`.", "no command chekc"},
		{"a.md", "Run `gd new\nepic ID`.", "no command epic"},
		{"a.md", "`gd new plan\\|epic`", "no command epic"},
		{"a.md", "`gd check ID [--form FILE]`", "no flag --form"},
		{"a.md", "`gd merge ID -x SUBJECT`", "no flag -x"},
		{"a.md", "```sh\ncd x && gd -C dir red --reply # again\n```", "no flag --reply"},
		{"a.md", "gd checks it. `gd new plan a --tier=explore --request \"use -v\" | tee -a log`", ""},
		{"a.go", "package a; var _ = \"run `gd red \" + id + \" --again`\"", "no flag --again"},
		{"a.go", `package a; var _ = fmt.Sprintf("%s --tusk %s", command("new plan", id), task)`, "no flag --tusk"},
		{"a.go", `package a; var _ = Step{Command: "gd mend"}`, "no command mend"},
		{"a.go", `package a; func f() { verb, need = "reply", "you"; _ = command(verb, id) }`, "no command reply"},
		{"a.go", `package a; var _ = "gd is at work on it"`, ""},
	} {
		var all strings.Builder
		for _, line := range mentionsIn(t, c.name, c.text) {
			all.WriteString(faultOf(line))
		}
		if faults := all.String(); !strings.Contains(faults, c.want) || c.want == "" && faults != "" {
			t.Errorf("%s: got %q, want %q", c.text, faults, c.want)
		}
	}
}

// mentionsIn lists the command lines that a file names, each without its "gd ".
func mentionsIn(t *testing.T, name, text string) []string {
	t.Helper()
	if path.Ext(name) == ".json" {
		text = strings.ReplaceAll(text, `"`, "'") // these quotes set off no command
	}
	if path.Ext(name) != ".go" {
		return append(submatches(quotedCommand, text), submatches(shellCommand, strings.Join(submatches(shellBlock, text), "\n"))...)
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, text, 0)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	ast.Inspect(file, func(node ast.Node) bool {
		if e, ok := node.(ast.Expr); ok {
			lines = slices.Concat(lines, submatches(quotedCommand, spell(e)), submatches(bareCommand, spell(e)))
		}
		if field, ok := node.(*ast.KeyValueExpr); ok && fmt.Sprint(field.Key) == "Command" {
			lines = append(lines, submatches(quotedCommand, "`"+spell(field.Value))...)
		}
		// flow picks the verb of a person's command into a variable.
		if set, ok := node.(*ast.AssignStmt); ok && strings.Contains(text, "command(verb") && fmt.Sprint(set.Lhs[0]) == "verb" {
			lines = append(lines, spell(set.Rhs[0]))
		}
		return true
	})
	return slices.Compact(slices.Sorted(slices.Values(lines)))
}

// spell gives the text that an expression builds, with ID for each part that is known only when it runs.
func spell(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value)
		return formatVerb.ReplaceAllString(text, "ID")
	case *ast.BinaryExpr:
		return spell(e.X) + spell(e.Y)
	case *ast.CallExpr:
		if fmt.Sprint(e.Fun) == "command" && len(e.Args) > 1 {
			return "gd " + spell(e.Args[0]) + " ID"
		}
		if fun, ok := e.Fun.(*ast.SelectorExpr); ok && fun.Sel.Name == "Sprintf" {
			return spellFormat(e.Args[0], e.Args[1:])
		}
	}
	return "ID"
}

func spellFormat(format ast.Expr, args []ast.Expr) string {
	literal, ok := format.(*ast.BasicLit)
	if !ok {
		return "ID"
	}
	text, _ := strconv.Unquote(literal.Value)
	text = formatVerb.ReplaceAllStringFunc(text, func(string) string {
		if len(args) == 0 {
			return "ID"
		}
		arg := args[0]
		args = args[1:]
		return spell(arg)
	})
	if strings.HasPrefix(text, "gd ") && strings.Contains(text, " --") {
		return "`" + text + "`"
	}
	return text
}

func submatches(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, strings.Join(match[1:], ""))
	}
	return found
}

// faultOf says what a command line names that gd lacks. A word in capitals, or a shell variable, stands for anything.
func faultOf(line string) string {
	line = commandEnd.Split(quotedText.ReplaceAllString(line, "TEXT"), 2)[0]
	cmd := cli.Root()
	cmd.InitDefaultHelpCmd()
	cmd.InitDefaultVersionFlag()
	words := strings.Fields(strings.NewReplacer("[", " ", "]", " ", `\`, "").Replace(line))
	for i := 0; i < len(words); i++ {
		for word := range strings.SplitSeq(words[i], "|") {
			switch {
			case len(word) > 1 && word[0] == '-':
				exists, takesValue := flagOf(cmd, word)
				if !exists {
					return fmt.Sprintf("%s has no flag %s", cmd.CommandPath(), word)
				}
				if takesValue && !cmd.HasParent() {
					i++
				}
			case cmd.HasSubCommands() && placeholder.MatchString(word):
				return "" // any subcommand, so any flags
			case cmd.HasSubCommands():
				at := slices.IndexFunc(cmd.Commands(), func(sub *cobra.Command) bool { return sub.Name() == word })
				if at < 0 {
					return fmt.Sprintf("%s has no command %s", cmd.CommandPath(), word)
				}
				if strings.HasSuffix(words[i], word) { // the last of its alternatives
					cmd = cmd.Commands()[at]
				}
			}
		}
	}
	return ""
}

func flagOf(cmd *cobra.Command, word string) (exists, takesValue bool) {
	cmd.InitDefaultHelpFlag()
	name, _, joined := strings.Cut(word, "=")
	flag := cmd.Flags().Lookup(strings.TrimPrefix(name, "--"))
	if len(name) == 2 {
		flag = cmd.Flags().ShorthandLookup(name[1:])
	}
	return flag != nil, flag != nil && flag.NoOptDefVal == "" && !joined
}
