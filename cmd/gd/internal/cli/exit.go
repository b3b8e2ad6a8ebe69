package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/cmd/gd/internal/screen"
	"github.com/gated-downshift/gd/gate"
)

// The exit statuses. A command's error picks one: nil is yes; errNo and a *gate.Refusal are no; usagef is usage; and
// any other is undecided.
const (
	exitYes = iota
	exitNo
	exitUsage
	exitUndecided
)

// errNo means that the gate refused, and that the command has already printed why.
var errNo = errors.New("the gate said no")

// verdict gives the error for a command that has printed its result: err if printing failed, else errNo unless it
// passed.
func verdict(pass bool, err error) error {
	if err == nil && !pass {
		return errNo
	}
	return err
}

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// usagef is the error of a wrong command line.
func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

type hintedError struct {
	error
	hint string
}

func (e hintedError) Unwrap() error { return e.error }

// withHint adds a remedy to an error, and leaves its exit status as it is.
func withHint(err error, hint string) error { return hintedError{err, hint} }

// refuse makes a refusal of the command line's own, which is printed like one from the gate.
func refuse(f gate.Finding) error { return &gate.Refusal{Findings: []gate.Finding{f}} }

// fail prints an error and gives its exit status.
func (a *app) fail(cmd *cobra.Command, err error) int {
	if err == nil {
		return exitYes
	}
	if errors.Is(err, errNo) {
		return exitNo
	}
	if refusal, ok := errors.AsType[*gate.Refusal](err); ok {
		for _, f := range refusal.Findings {
			where := ""
			if !strings.Contains(f.Message, f.Path) {
				where = " at " + f.Path
			}
			a.printError(string(f.Rule)+where+": "+f.Message, f.Fix)
		}
		if a.json {
			_ = a.out.JSON(gate.Outcome{ID: a.subject, Failures: refusal.Findings})
		}
		return exitNo
	}
	status := exitUndecided
	message, hint, _ := strings.Cut(err.Error(), "\nhint: ") // other packages append their hint in this form
	switch _, usage := errors.AsType[usageError](err); {
	case usage:
		status, hint = exitUsage, fmt.Sprintf("see `%s --help`", cmd.CommandPath())
		if before, similar, ok := strings.Cut(message, "\n\nDid you mean this?"); ok {
			message, hint = before, "did you mean "+strings.Join(strings.Fields(similar), " or ")+"?"
		}
	case errors.Is(err, gate.ErrUnarmed):
		hint = cmp.Or(hint, "run `gd init`")
	case errors.Is(err, gate.ErrNoRepository):
		hint = cmp.Or(hint, "go to your project, or name it with -C; a new one needs `git init`")
	case errors.Is(err, context.Canceled):
		message, hint = "interrupted", "run it again"
	}
	if hinted, ok := errors.AsType[hintedError](err); ok {
		hint = hinted.hint
	}
	a.printError(message, hint)
	return status
}

func (a *app) printError(message, hint string) {
	a.errs.Line(screen.In(gate.ToneBad, "error:"), screen.Plain("%s", message))
	if hint != "" {
		a.errs.Line(screen.In(gate.ToneMuted, "hint:"), screen.Plain("%s", hint))
	}
}

func (a *app) warn(format string, args ...any) {
	a.errs.Line(screen.In(gate.ToneWarning, "warning:"), screen.Plain(format, args...))
}
