package retro

import (
	"context"

	"github.com/gated-downshift/gd/gate"
)

const lessonsFile = "retro/LESSONS.md"

// Built says what Build did.
type Built struct {
	// Lessons is the path of LESSONS.md. It is empty if the line has no history here, in which case a copy that
	// came with the repository is left as it is.
	Lessons    string      `json:"lessons"`
	Changed    bool        `json:"changed"`
	Candidates []Candidate `json:"candidates"`
}

// Build writes .planning/retro/LESSONS.md, and then runs [Mine]. A file whose content would not change is not touched,
// and any number of builds may run at once.
func Build(ctx context.Context, line *gate.Line) (built Built, err error) {
	// A build that wrote the file reads the ledgers again, so a slow build cannot leave old lessons in place of newer
	// ones.
	for again := true; again; built.Changed = built.Changed || again {
		report, err := Study(ctx, line)
		if err != nil {
			return built, err
		}
		if report.Units+len(report.Blocks)+len(report.Themes) == 0 {
			break
		}
		lessons := fileOf(line, lessonsFile)
		if again, err = lessons.update(report.lessons()); err != nil {
			return built, err
		}
		built.Lessons = lessons.path()
	}
	built.Candidates, err = Mine(ctx, line)
	return built, err
}
