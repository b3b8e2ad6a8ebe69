package demo

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/gated-downshift/gd/gate"
)

// author is the model of the scripted sessions.
const author = "claude-opus-5-5"

// inSession plays a session of one turn, which writes some files. Its tokens are billed as any session's are.
func (d *Demo) inSession(ctx context.Context, e edit) error {
	name := fmt.Sprint("scripted-session-", d.serial.Add(1))
	a, tokens := &agent{session: name, dir: d.Root(), transcript: filepath.Join(filepath.Dir(d.Root()), name+".jsonl")}, d.madeUpTokens()
	line, err := json.Marshal(object{"type": "assistant", "message": object{
		"id": "msg_" + name, "model": author, "stop_reason": "end_turn", "content": []object{{"type": "text", "text": "Scripted author."}},
		"usage": object{"input_tokens": tokens.Input, "output_tokens": tokens.Output, "cache_read_input_tokens": tokens.CacheRead, "cache_creation_input_tokens": tokens.CacheWrite},
	}})
	if err := cmp.Or(err, write(a.transcript, string(line)+"\n")); err != nil {
		return err
	}
	return cmp.Or(a.apply(ctx, e), a.send(ctx, "SessionEnd", nil))
}

// handIn has a session write a feature's documents, which no headless author does, and has the gate judge them.
func (d *Demo) handIn(ctx context.Context, id gate.ID, documents files) error {
	if err := d.inSession(ctx, documents.edit()); err != nil {
		return err
	}
	_, err := d.line.Check(ctx, id)
	return err
}

// Author plays the session that mends a feature which the person has sent back at scope, until ctx ends.
func (d *Demo) Author(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(max(d.pace, 200*time.Millisecond)):
		}
		steps, _ := d.line.Next(ctx, feature) // what fails is tried again, and the dashboard shows what is wrong
		for _, step := range steps {
			if step.ID == feature && step.Action == gate.ActionWrite && len(step.Findings) > 0 && step.Findings[0].Rule == "GO_MISSING" {
				_ = d.amend(ctx, step)
			}
		}
	}
}

// amend writes down the person's note, which a script cannot understand, where the next agent will read it.
func (d *Demo) amend(ctx context.Context, step gate.Step) error {
	text, err := os.ReadFile(step.File)
	var document object
	if err := cmp.Or(err, json.Unmarshal(text, &document)); err != nil {
		return err
	}
	add(document, "out_of_scope", noted+step.Findings[0].Message)
	name, err := filepath.Rel(d.Root(), step.File)
	if err != nil {
		return err
	}
	return d.handIn(ctx, step.ID, files{name: encode(document)})
}
