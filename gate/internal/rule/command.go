package rule

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

// longestCommand is the most that Linux hands to a program in one argument. It also bounds how deep the parser goes.
const longestCommand = 128<<10 - 1

var commandInvalid = Rule{
	Name: "COMMAND_INVALID", Station: Plan,
	Why: "A command that the shell cannot parse proves nothing, and would be found out only after an executor was paid for.",
	check: func(p *pass) {
		if p.station == Decompose {
			for i, t := range p.decompose.Tasks {
				p.parseCommand(at("tasks", i, "verify_command"), t.VerifyCommand)
			}
			return
		}
		if p.route.Prototype { // which runs none
			return
		}
		for i, c := range p.plan.Criteria {
			p.parseCommand(at("acceptance_criteria", i, "verify_command"), c.VerifyCommand)
		}
		if ui := p.plan.UISurface; ui != nil {
			p.parseCommand("/ui_surface/start", ui.Start)
		}
	},
}

// parseCommand takes POSIX shell and Bash, since sh may be either.
func (p *pass) parseCommand(pointer, command string) {
	if slices.Contains(p.approved.Commands, command) {
		return
	}
	if len(command) > longestCommand {
		p.report(pointer, fmt.Sprintf("the command has %d bytes, which is too many to hand to sh", len(command)), "put it in a script, and run that")
		return
	}
	var err error
	for _, language := range []syntax.LangVariant{syntax.LangPOSIX, syntax.LangBash} {
		if _, err = syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(command), ""); err == nil {
			return
		}
	}
	p.report(pointer, fmt.Sprintf("%s is not a shell command: %v", doc.Quote(command), err),
		"write it as you would type it at a prompt, with each quote and bracket closed")
}
