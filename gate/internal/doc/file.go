package doc

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A document past one of these limits is refused before it is decoded.
const (
	maxBytes = 1 << 20
	maxDepth = 64
	maxItems = 1000
	// maxValues bounds the search for violations, which visits every value of an invalid document.
	maxValues = 20_000
)

// A Document is a Go type that has a schema.
type Document interface {
	Plan | Spec | Decompose | Design | Settings | Routing | Pricing | Targets | Review | Verification
	kind() Kind
}

// A Problem is one reason why a file is not a valid document.
type Problem struct {
	// Unreadable is set if the file is not JSON at all, and clear if it breaks its schema.
	Unreadable bool
	// Path is a JSON pointer; it is empty for the whole file.
	Path string
	// Message starts with the file's name and, where there is one, the line.
	Message string
	Fix     string
}

// A File is a document as it was found.
type File[T any] struct {
	// Name is the file as people are shown it.
	Name    string
	Missing bool
	// Canonical is the RFC 8785 form without $schema, and Hash its digest. Both are set for any JSON object,
	// valid or not, and empty for an unreadable file.
	Canonical []byte
	Hash      Hash
	// Value holds nothing from a file that has problems.
	Value    T
	Problems []Problem
}

// OK reports whether Value may be used.
func (f File[T]) OK() bool { return len(f.Problems) == 0 }

// Read reads and validates the document at path. Whatever goes wrong, a missing file included, is a Problem.
func Read[T Document](path, name string) File[T] { return Reread[T](path, name, "") }

// Reread is Read for a document of which one version is known to be valid. If the file is that version, it skips
// validation, because compiling the schema takes longer than all the rest.
func Reread[T Document](path, name string, valid Hash) File[T] {
	data, err := readRegular(path)
	if err == nil {
		return parse[T](name, data, valid)
	}
	f := File[T]{Name: name, Missing: errors.Is(err, fs.ErrNotExist)}
	if f.Missing {
		f.Problems = unreadable(name+" does not exist", f.Value.kind().howToStart())
		return f
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	f.Problems = unreadable(fmt.Sprintf("%s cannot be read: %v", name, err), "make it a regular file that you may read")
	return f
}

// readRegular reads at most one byte past the limit. It opens without blocking, since a FIFO would wait for a writer.
func readRegular(path string) ([]byte, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return io.ReadAll(io.LimitReader(f, maxBytes+1))
}

// Parse validates data as a document of T's kind.
func Parse[T Document](name string, data []byte) File[T] { return parse[T](name, data, "") }

func parse[T Document](name string, data []byte, valid Hash) File[T] {
	f := File[T]{Name: name}
	src, problems := scan(name, data)
	if problems != nil {
		f.Problems = problems
		return f
	}
	f.Canonical, f.Hash = src.canonical, sum(src.canonical)
	if f.Hash != valid {
		if f.Problems = src.validate(f.Value.kind()); !f.OK() {
			return f
		}
	}
	var err error
	if f.Value, err = Trusted[T](f.Canonical); err != nil {
		f.Problems = []Problem{{Message: fmt.Sprintf("%s: %v", name, err), Fix: f.Value.kind().seeSchema()}}
	}
	return f
}

// Trusted decodes a document that gd has already validated and kept. It runs no schema.
func Trusted[T any](canonical []byte) (T, error) {
	var v T
	if err := json.Unmarshal(canonical, &v); err != nil {
		var zero T
		return zero, fmt.Errorf("decode document: %w", err)
	}
	if plan, ok := any(&v).(*Plan); ok {
		plan.trimDotSlash()
	}
	return v, nil
}

// Pretty indents a document for people, with a final newline. What is not JSON comes back as it is.
func Pretty(canonical []byte) []byte {
	out, err := jsontext.AppendFormat(nil, canonical, jsontext.WithIndent("  "))
	if err != nil {
		return canonical
	}
	return append(out, '\n')
}

func unreadable(message, fix string) []Problem {
	return []Problem{{Unreadable: true, Message: message, Fix: fix}}
}
