package doc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gated-downshift/gd/gate/plain"
)

// A source is a well-formed JSON object within the limits, not yet checked against a schema.
type source struct {
	name      string
	text      []byte // as written, in UTF-8
	canonical []byte
}

func scan(name string, data []byte) (source, []Problem) {
	if len(data) > maxBytes {
		return source{}, unreadable(name+" is larger than 1 MiB", "shorten it, or split the work into several documents")
	}
	text := plain.Decode(data)
	if len(bytes.TrimSpace(text)) == 0 {
		return source{}, unreadable(name+" is empty", "write the document as one JSON object")
	}
	s := source{name: name, text: text}
	if problems := s.wellFormed(); problems != nil {
		return source{}, problems
	}
	var members map[string]jsontext.Value
	if err := json.Unmarshal(text, &members); err != nil || members == nil {
		return source{}, []Problem{{Message: name + " holds JSON, but not an object", Fix: "write the document as one JSON object, from { to }"}}
	}
	delete(members, "$schema")
	var err error
	if s.canonical, err = json.Marshal(members); err == nil {
		err = (*jsontext.Value)(&s.canonical).Canonicalize()
	}
	if err != nil {
		return source{}, s.syntax(err)
	}
	return s, nil
}

// wellFormed reads the tokens once, so that nothing is built from a document that is past a limit.
func (s source) wellFormed() []Problem {
	dec := jsontext.NewDecoder(bytes.NewBuffer(s.text))
	for values := 0; ; {
		if _, err := dec.ReadToken(); err != nil {
			return s.syntax(err)
		}
		depth := dec.StackDepth()
		if depth == 0 {
			break
		}
		if depth > maxDepth {
			return unreadable(s.at(dec.InputOffset())+": values are nested more than 64 levels deep", "remove the nesting; no field needs it")
		}
		kind, n := dec.StackIndex(depth)
		if n > 0 && (kind == '[' || n%2 == 0) { // a value has just ended
			if values++; values > maxValues {
				return unreadable(s.at(dec.InputOffset())+": the document holds more than 20,000 values", "split the work into several documents")
			}
		}
		if kind == '[' && n > maxItems {
			list := dec.StackPointer().Parent()
			return []Problem{{
				Path:    string(list),
				Message: fmt.Sprintf("%s: %s has more than 1,000 entries", s.at(dec.InputOffset()), subject(list)),
				Fix:     "split the work into several documents; in a manifest, one glob can stand for many files",
			}}
		}
	}
	if rest := bytes.TrimLeft(s.text[dec.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return unreadable(s.at(int64(len(s.text)-len(rest)))+": text follows the end of the document: "+Quote(string(rest)),
			"remove it, or the } that closes the document too early")
	}
	return nil
}

func (s source) at(offset int64) string {
	return fmt.Sprintf("%s:%d", s.name, 1+bytes.Count(s.text[:offset], []byte("\n")))
}

// syntax describes a decoder's error as the typing mistake that most likely caused it.
func (s source) syntax(err error) []Problem {
	syn, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return unreadable(fmt.Sprintf("%s: %v", s.name, err), "write the document as one JSON object")
	}
	offset := min(syn.ByteOffset, int64(len(s.text)))
	message, fix := likelyMistake(syn, s.text[:offset], s.text[offset:])
	return []Problem{{Unreadable: true, Path: string(syn.JSONPointer), Message: s.at(offset) + ": " + message, Fix: fix}}
}

func likelyMistake(syn *jsontext.SyntacticError, before, rest []byte) (message, fix string) {
	r, size := utf8.DecodeRune(rest)
	after := bytes.TrimSpace(rest[size:])
	closes := func(b []byte) bool { return len(b) > 0 && (b[0] == '}' || b[0] == ']') }
	previous, _ := utf8.DecodeLastRune(bytes.TrimSpace(before))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	near := Quote(string(bytes.TrimSpace(line)))
	switch {
	case errors.Is(syn, jsontext.ErrDuplicateName):
		return Quote(syn.JSONPointer.LastToken()) + " appears twice in one object", "keep one of the two"
	case errors.Is(syn, io.ErrUnexpectedEOF):
		return "the document ends too early", "close every string, list and object that is still open"
	case r == ',' && closes(after), previous == ',' && closes(rest):
		return "a trailing comma, which JSON does not allow", "remove the comma after the last entry"
	case r == '/', r == '#':
		return "a comment, which JSON does not allow: " + near, "remove the comment"
	case r == '`':
		return "a Markdown fence: " + near, "keep only the JSON object"
	case r == '\'', r == '“', r == '”':
		return "text in the wrong quotes: " + near, `use straight double quotes (")`
	case r == '\\':
		return "a backslash that escapes nothing: " + near, `write a backslash as \\, and paths with /`
	case r == '\n', r == '\r', r == '\t':
		return "a line break or tab inside a string", `close the string with ", or write the character as \n or \t`
	case r == utf8.RuneError && size == 1, r == 0:
		return "bytes that are not UTF-8", "save the file as UTF-8"
	case (r == '"' || r == '{') && !bytes.ContainsRune([]byte("{[,:"), previous):
		return "a comma or colon is missing before " + near, `add it; inside a string, write a quote as \"`
	}
	return fmt.Sprintf("%v, at %s", syn.Err, near), `put names and text in double quotes, write a quote inside them as \", and match every bracket`
}

// Texts yields every string value in a document, with its JSON pointer.
func Texts(canonical []byte) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		dec := jsontext.NewDecoder(bytes.NewBuffer(canonical))
		for {
			token, err := dec.ReadToken()
			if err != nil {
				return
			}
			kind, n := dec.StackIndex(dec.StackDepth())
			isName := kind == '{' && n%2 == 1
			if token.Kind() == '"' && !isName && !yield(string(dec.StackPointer()), token.String()) {
				return
			}
		}
	}
}

// offsets finds where each of the wanted values starts, in one pass. One that is absent maps to 0.
func (s source) offsets(wanted []Problem) map[string]int64 {
	found := make(map[string]int64, len(wanted))
	for _, p := range wanted {
		found[p.Path] = 0
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(s.text))
	for {
		if _, err := dec.ReadToken(); err != nil {
			return found
		}
		pointer := string(dec.StackPointer())
		if offset, ok := found[pointer]; ok && offset == 0 {
			found[pointer] = dec.InputOffset()
		}
	}
}
