package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gated-downshift/gd/gate"
)

// completeOpen completes the ids of open items, each with its state.
func (a *app) completeOpen(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return a.complete(cmd, args, func(line *gate.Line) (ids []cobra.Completion) {
		items, _ := line.Work(cmd.Context(), true)
		for _, it := range items {
			ids = append(ids, cobra.CompletionWithDesc(string(it.ID), string(it.State)+" at "+string(it.Station)))
		}
		return ids
	})
}

// completeAny completes the ids of finished items too.
func (a *app) completeAny(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return a.complete(cmd, args, func(line *gate.Line) (ids []cobra.Completion) {
		all, _ := line.IDs()
		for _, id := range all {
			ids = append(ids, string(id))
		}
		return ids
	})
}

// complete is silent about errors, which would land in the middle of the person's command line.
func (a *app) complete(cmd *cobra.Command, args []string, list func(*gate.Line) []cobra.Completion) ([]cobra.Completion, cobra.ShellCompDirective) {
	line, err := gate.Open(cmp.Or(a.dir, "."))
	if err != nil || len(args) > 0 && !strings.Contains(cmd.Use, "ID...") {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return slices.DeleteFunc(list(line), func(c cobra.Completion) bool {
		id, _, _ := strings.Cut(c, "\t")
		return slices.Contains(args, id)
	}), cobra.ShellCompDirectiveNoFileComp
}

func oneOf[S ~string](words ...S) cobra.CompletionFunc {
	return cobra.FixedCompletions(texts(words), cobra.ShellCompDirectiveNoFileComp)
}

// choose checks that a word is one of some choices.
func choose[S ~string](what string, word S, choices ...S) error {
	if slices.Contains(choices, word) {
		return nil
	}
	err := usagef("%q is not a valid %s", word, what)
	if word == "" {
		err = usagef("no %s is given", what)
	}
	return withHint(err, "choose one of: "+strings.Join(texts(choices), ", "))
}

func texts[S ~string](words []S) []string {
	out := make([]string, len(words))
	for i, word := range words {
		out[i] = string(word)
	}
	return out
}
