package specs

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gated-downshift/gd/gate/internal/doc"
	"github.com/gated-downshift/gd/gate/internal/lists"
)

const gsdMark = "[0-9]*-plan*.md"

// A gsdPlan is one PLAN.md: YAML, and then tags that look like XML and are not.
type gsdPlan struct {
	at                              *node
	id, title, objective            string
	wave                            int
	dependsOn, requirements, truths []string
	steps, commands                 []string
}

var planWord = lazy(`(?i)-plan|\.md$`)

// isCalled takes "03-02", "03-02-PLAN.md", "02" and "2" for the same plan.
func (p gsdPlan) isCalled(name string) bool {
	parts := func(id string) []string {
		return lists.Map(strings.Split(planWord().ReplaceAllString(id, ""), "-"), func(part string) string { return strings.TrimLeft(part, "0") })
	}
	own, other := parts(p.id), parts(name)
	return slices.Equal(own, other) || slices.Equal(own[1:], other)
}

func (r *reader) gsdPlan(name string) gsdPlan {
	file, text := r.text(name)
	front, body := cutFrontMatter(text)
	p := gsdPlan{at: &node{file: file}, id: planWord().ReplaceAllString(name, "")}
	if p.id != strings.Trim(notInID().ReplaceAllString(p.id, ""), ".") || len(p.id) > 50 {
		p.id = doc.Slug(p.id[:min(len(p.id), 50)])
	}
	r.pages = append(r.pages, p.at)
	if at := conflict().FindStringIndex(text); at != nil {
		r.fail(bad(file, lineAt(text, at[0]), "it holds a merge conflict", "resolve it"))
	}
	if front == "" {
		r.unclear(p.at, "it has no front matter, so it names no requirement and no dependency")
	}
	p.dependsOn, p.requirements, p.truths = r.field(file, front, "depends_on"), r.field(file, front, "requirements"), r.field(file, front, "truths")
	p.wave, _ = strconv.Atoi(strings.Join(r.field(file, front, "wave"), ""))
	if files := r.field(file, front, "files_modified"); len(files) > 0 {
		p.steps = append(p.steps, "Files: "+strings.Join(files, ", "))
	}
	r.gsdBody(&p, body)
	return p
}

var (
	notInID  = lazy(`[^A-Za-z0-9._-]`)
	yamlLine = lazy(`^yaml: (?:line (\d+): )?`)
)

// field reads one key of the front matter, as a list of texts. It reads each key alone, because models write these
// files, and a pattern under another key is often not valid YAML.
func (r *reader) field(file, front, key string) []string {
	indent := map[bool]string{true: `[ \t]+`}[key == "truths"]
	at := regexp.MustCompile(`(?m)^(` + indent + `)` + key + `:`).FindStringSubmatchIndex(front)
	if at == nil {
		return nil
	}
	text, depth := front[at[0]:], at[3]-at[2]
	if next := regexp.MustCompile(`\n[ \t]{0,` + strconv.Itoa(depth) + `}[\w"']`).FindStringIndex(text); next != nil {
		text = text[:next[0]]
	}
	var parsed yaml.Node
	if err := yaml.Unmarshal([]byte(text), &parsed); err != nil {
		line, cause := lineAt(front, at[0]), err.Error()
		if m := yamlLine().FindStringSubmatch(cause); m != nil {
			within, _ := strconv.Atoi(cmp.Or(m[1], "1"))
			line, cause = line+within-1, cause[len(m[0]):]
		}
		r.fail(bad(file, line, key+" is not valid YAML: "+cause, "mend it; a text with a backslash or a colon goes in single quotes"))
		return nil
	}
	return texts(parsed.Content[0].Content[min(1, len(parsed.Content[0].Content)):])
}

// texts gives scalars as they are written, so that 01 stays 01. A sentence with a colon, which YAML takes for a map, is one text.
func texts(nodes []*yaml.Node) []string {
	var all []string
	for _, n := range nodes {
		switch {
		case n.Kind == yaml.SequenceNode:
			all = append(all, texts(n.Content)...)
		case n.Kind == yaml.MappingNode:
			all = append(all, strings.Join(texts(n.Content), ": "))
		case n.Tag != "!!null" && strings.TrimSpace(n.Value) != "":
			all = append(all, strings.TrimSpace(n.Value))
		}
	}
	return all
}

var (
	opening   = lazy(`(?m)^[ \t]*(?:<!--|<([a-z_]+)(?:[ \t][^>\n]*)?>)`)
	automated = lazy(`(?s)<automated>(.*?)</automated>`)
	entities  = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">", "&quot;", `"`)
	// GSD writes MISSING where a test is still to be written.
	noCommand = lazy("^(?:MISSING|N/A|none\\b|(?i:manual)|```|$)")
	// These tags are for GSD's own agents.
	gsdOwn = []string{"context", "execution_context", "output"}
)

// gsdBody takes a plan's objective, its tasks and its checks as steps, each with its tags.
func (r *reader) gsdBody(p *gsdPlan, body string) {
	var others []string
	before := r.Steps
	for offset := 0; ; {
		at := opening().FindStringSubmatchIndex(body[offset:])
		if at == nil {
			break
		}
		start, tag, closing := offset+at[0], "", "-->"
		if at[2] >= 0 {
			tag = body[offset+at[2] : offset+at[3]]
			closing = "</" + tag + ">"
		}
		offset += at[1]
		inner, _, closed := strings.Cut(body[offset:], closing)
		switch tag {
		case "tasks":
			continue
		case "task", "feature", "objective", "verification", "success_criteria":
			if !closed || nextTask().MatchString(inner) {
				r.fail(bad(p.at.file, lineAt(body, start), "this <"+tag+"> is never closed", "close it with "+closing))
			}
			r.gsdStep(p, tag, body[start:offset], inner, lineAt(body, start))
		default:
			if closed && tag != "" && !slices.Contains(gsdOwn, tag) {
				others = lists.AppendNew(others, "<"+tag+">")
			}
		}
		if closed && (tag == "" || !nextTask().MatchString(inner)) {
			offset += len(inner)
		}
	}
	if p.title = cmp.Or(p.title, Title(body), p.id); r.Steps == before {
		r.unclear(p.at, "it has no <task> and no <feature>, so its steps are only in the file")
	}
	if len(others) > 0 {
		r.Unread = append(r.Unread, Note{File: p.at.file, Text: strings.Join(others, ", ")})
	}
}

var nextTask = lazy(`(?m)^[ \t]*<task[ >]`)

func (r *reader) gsdStep(p *gsdPlan, tag, open, inner string, line int) {
	p.steps = append(p.steps, doc.Unticked(strings.TrimSpace(trailingSpace().ReplaceAllString(open+inner, "\n")))+"\n</"+tag+">")
	switch tag {
	case "objective":
		first, _, _ := strings.Cut(strings.TrimSpace(trailingSpace().ReplaceAllString(inner, "\n")), "\n\n")
		p.objective = strings.Join(strings.Fields(first), " ")
		sentence, _, _ := strings.Cut(p.objective, ". ")
		p.title = firstLine(strings.TrimSuffix(sentence, "."))
	case "task", "feature":
		r.Steps++
		if len(named(r.dir, strings.ToLower(p.id)+"-summary.md")) > 0 {
			r.Ticked++
		}
	}
	at := &node{file: p.at.file, line: line}
	if strings.Contains(open, "checkpoint") {
		r.unclear(at, "gd does not stop at a checkpoint: it is kept as a step, for you to check before the merge")
	}
	for _, m := range automated().FindAllStringSubmatch(inner, -1) {
		if command := entities.Replace(strings.TrimSpace(m[1])); noCommand().MatchString(command) {
			r.unclear(at, "%s is no command", doc.Quote(command))
		} else {
			p.commands = lists.AppendNew(p.commands, command)
		}
	}
}

var trailingSpace = lazy(`[ \t]+\n`)
