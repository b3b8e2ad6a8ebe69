package e2e

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gated-downshift/gd/cmd/internal/rig"
)

// A job is one request, with all that any model reads, writes and says for it. Every way of doing it plays these same
// parts, so that only gd makes the difference.
type job struct {
	*shop
	request string
	parts   []txtar.File
}

func (s *shop) archive(name string) *txtar.Archive {
	s.t.Helper()
	archive, err := txtar.ParseFile("../../testdata/cost/" + name + ".txtar")
	s.must(err)
	return archive
}

// job swaps the example project for the benchmark's.
func (s *shop) job(name string) job {
	s.t.Helper()
	s.git("rm", "-rq", "cart", "docs")
	for _, f := range s.archive("project").Files {
		s.write(f.Name, string(f.Data))
	}
	s.must(os.RemoveAll(s.path(".planning")))
	s.gd("init")
	s.git("add", "-A")
	s.git("commit", "-qm", "Add the till")
	archive := s.archive(name)
	return job{s, strings.TrimSpace(string(archive.Comment)), archive.Files}
}

func (j job) part(name string) string {
	return strings.TrimSpace(string(j.parts[slices.IndexFunc(j.parts, func(f txtar.File) bool { return f.Name == name })].Data))
}

func (j job) plan(id string) string {
	return strings.NewReplacer(`"ID"`, `"`+id+`"`, "REQUEST", j.request).Replace(j.part("plan"))
}

// search uses the tool for that, or the shell where the host offers none.
func (j job) search(r rig.Request) []rig.Block {
	if slices.Contains(r.Tools, "Grep") {
		return rig.Call("Grep", rig.Input{"pattern": j.part("search"), "output_mode": "content", "glob": "*.go"})(r)
	}
	return rig.Bash("grep -rnE '" + j.part("search") + "' --include='*.go' .")(r)
}

func (j job) reads(files []string) rig.Turn {
	var calls []rig.Turn
	for _, file := range files {
		calls = append(calls, rig.Call("Read", rig.Input{"file_path": j.path(file)}))
	}
	return rig.Together(calls...)
}

// explore is how whoever gets the request finds the code.
func (j job) explore() []rig.Turn {
	return []rig.Turn{j.search, j.reads(strings.Fields(j.part("read")))}
}

const becomes = "\n=>\n" // between the old and the new text of an edit

// modified lists the files that are there already, and change.
func (j job) modified() (files []string) {
	for _, f := range j.parts {
		if _, file, _ := strings.Cut(f.Name, " "); strings.Contains(string(f.Data), becomes) && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// edits makes the changes of one kind, test or code, and runs some commands, all in one reply.
func (j job) edits(kind string, commands ...string) rig.Turn {
	var calls []rig.Turn
	for _, f := range j.parts {
		file, ok := strings.CutPrefix(f.Name, kind+" ")
		if old, text, isEdit := strings.Cut(strings.TrimSuffix(string(f.Data), "\n"), becomes); ok && isEdit {
			calls = append(calls, rig.Call("Edit", rig.Input{"file_path": j.path(file), "old_string": old, "new_string": text}))
		} else if ok {
			calls = append(calls, rig.Write(j.path(file), string(f.Data)))
		}
	}
	for _, command := range commands {
		calls = append(calls, rig.Bash(command))
	}
	return rig.Together(calls...)
}

const allTests = "go test ./..."

// alone is one model doing all of it.
func (j job) alone() rig.Script {
	return rig.Script{Name: "alone", When: rig.Main, Turns: append(j.explore(), j.edits("test", allTests), j.edits("code", allTests), rig.Say(j.part("report")))}
}

var (
	briefFor      = regexp.MustCompile(`GD-PLAN: ([\w-]+)`)
	verifyCommand = regexp.MustCompile(`"verify_command": "([^"]+)"`)
)

// agents plays each of gd's roles, whether a session or gd run starts it.
func (j job) agents() []rig.Script {
	role := func(name string, turns ...rig.Turn) rig.Script {
		return rig.Script{Name: name, Turns: turns, When: func(r rig.Request) bool { return strings.Contains(r.Prompt(), "You are the "+name) }}
	}
	id := func(r rig.Request) string { return briefFor.FindStringSubmatch(r.Prompt())[1] }
	var commands []string
	for _, match := range verifyCommand.FindAllStringSubmatch(j.part("plan"), -1) {
		commands = append(commands, match[1])
	}
	return []rig.Script{
		role("planner", append(j.explore(), func(r rig.Request) []rig.Block { return rig.Say("```json\n" + j.plan(id(r)) + "\n```")(r) })...),
		role("reviewer", j.search, j.reads(j.modified()), rig.Report(j.part("review"))),
		role("executor", j.reads(j.modified()), func(r rig.Request) []rig.Block { return j.edits("test", "gd red "+id(r))(r) },
			j.edits("code", commands...), rig.Report(j.part("report"))),
		role("verifier", rig.Bash(allTests), rig.Report("```json\n"+`{"verdict": "PASS", "findings": [], "evidence": "I ran the tests, and read `+
			`each against the plan's criteria and break paths. No doubt changes what a caller sees, and the diff holds nothing unasked."}`+"\n```")),
	}
}

var (
	spawnStep = regexp.MustCompile(`spawn (gated-downshift:\w+)`)
	runStep   = regexp.MustCompile("run `(gd verify [^`]+)`")
)

// author is a session that follows the skills. It knows only the steps that it is told, and never asks for one.
func (j job) author(id string) rig.Script {
	skill := func(name string) rig.Turn { return rig.Call("Skill", rig.Input{"skill": "gated-downshift:" + name}) }
	turns := append(j.explore(), rig.Together(rig.Write(j.path(".planning/plans/"+id+".json"), j.plan(id)), rig.Bash("gd check "+id)))
	turns[0], turns[1] = rig.Together(skill("plan-author"), turns[0]), rig.Together(turns[1], j.reads([]string{".planning/gd.json"}))
	return rig.Script{Name: "author", When: rig.Main, Turns: turns, Then: func(r rig.Request) []rig.Block {
		told := r.LastText() + r.LastResult().Text
		switch {
		case r.Turn == len(turns) && spawnStep.MatchString(told):
			return skill("downshift-conductor")(r)
		case r.LastResult().Tool == "Skill":
			told = r.Results[len(r.Results)-2].Text
		}
		if agent := spawnStep.FindStringSubmatch(told); agent != nil {
			return rig.Spawn(agent[1], "GD-PLAN: "+id)(r)
		}
		if command := runStep.FindStringSubmatch(told); command != nil {
			return rig.Bash(command[1])(r)
		}
		return rig.Say("The plan " + id + " is on gd's line, and its last step passed. Its card will show here and in the dashboard when it needs your go.")(r)
	}}
}
