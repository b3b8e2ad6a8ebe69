package hook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate"
	"github.com/gated-downshift/gd/gate/plain"
	"github.com/gated-downshift/gd/hook/internal/wire"
)

// The limits on what a new session is told: the number of items, and the bytes of lessons.
const (
	maxItems  = 8
	maxDigest = 4000
)

func (v *invocation) session() gate.Session { return v.line.Session(v.SessionID) }

// start answers SessionStart. The watch paths must reach Claude Code whatever else fails, so an error becomes a message
// for the person.
func (v *invocation) start() wire.Answer {
	answer := wire.Answer{WatchPaths: v.watched()}
	var err error
	if len(answer.WatchPaths) > 0 {
		err = v.preparePath()
	}
	if v.line != nil && v.caller.role == "" {
		items, failed := v.session().Start(v.ctx)
		answer.Context, err = lines(v.session().Use(v.ctx), describeOpenItems(items), v.digest()), errors.Join(err, failed)
	}
	if err != nil {
		answer.Message = fmt.Sprintf("gd: %v. Run `gd doctor`.", err)
	}
	return answer
}

func (v *invocation) end() error {
	if v.Reason == "clear" {
		return v.session().Clear(v.ctx)
	}
	return v.session().End(v.ctx)
}

// watched lists the wake files of the session's repositories, even where gd is not set up, so that a later `gd init`
// needs no restart.
func (v *invocation) watched() []string {
	var files []string
	for _, dir := range v.dirs() {
		if file, err := gate.WakeFile(dir); err == nil {
			files = append(files, file)
		}
	}
	return slices.Compact(files)
}

// preparePath makes gd in the host's shell mean the plugin's, ahead of an alias or another program of that name.
func (v *invocation) preparePath() error {
	file := v.env("CLAUDE_ENV_FILE")
	if file == "" || v.binary() == "" {
		return nil
	}
	bin := filepath.ToSlash(filepath.Dir(v.binary()))
	if volume := filepath.VolumeName(bin); len(volume) == 2 { // Git Bash would split C:/ at the colon
		bin = "/" + strings.ToLower(volume[:1]) + bin[2:]
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(f, "\nunalias gd 2>/dev/null || true\nexport PATH='%s':\"$PATH\"\n", strings.ReplaceAll(bin, "'", `'\''`))
	return errors.Join(err, f.Close())
}

func describeOpenItems(items []gate.Item) string {
	if len(items) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("Work is open on gd's line. When the person wants it continued, use the downshift-conductor skill and `gd next`.\n")
	for _, it := range items[:min(len(items), maxItems)] {
		fmt.Fprintf(&b, "- %s: %s at %s (%.200s)\n", it.ID, it.State, it.Station, it.Summary)
	}
	if more := len(items) - maxItems; more > 0 {
		fmt.Fprintf(&b, "- and %d more: see `gd status`\n", more)
	}
	return b.String()
}

// digest is the summary at the top of LESSONS.md, before its first section.
func (v *invocation) digest() string {
	data, _ := os.ReadFile(filepath.Join(v.line.Planning(), "retro", "LESSONS.md")) // a new project has none
	var b strings.Builder
	for line := range strings.Lines(string(plain.Decode(data))) {
		if strings.HasPrefix(line, "## ") || b.Len()+len(line) > maxDigest {
			break
		}
		b.WriteString(strings.TrimRight(line, "\r\n") + "\n")
	}
	return b.String()
}

// wake runs in every session of the repository, and also for files that other plugins watch.
func (v *invocation) wake() (wire.Answer, error) {
	if v.FileEvent == "unlink" || !slices.ContainsFunc(v.watched(), func(file string) bool { return filepath.Base(file) == filepath.Base(v.FilePath) }) {
		return wire.Answer{}, nil
	}
	decisions, err := v.session().Wake(v.ctx)
	if decisions == "" {
		return wire.Answer{}, err
	}
	return wire.Wake(lines("gd: the line has moved.", decisions)), err
}
