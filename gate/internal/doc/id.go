// Package doc reads what people and models write for gd: plans, features, settings and verdicts. It parses,
// validates and hashes them. Whether a well-formed document is good enough is for package rule to say.
package doc

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An ID names a plan or a feature. It is safe as a file name and in a git ref.
type ID string

// ParseID accepts what matches [a-z0-9][a-z0-9_-]{0,63}.
func ParseID(s string) (ID, error) {
	const first = "abcdefghijklmnopqrstuvwxyz0123456789"
	if s == "" || len(s) > 64 || !strings.Contains(first, s[:1]) || strings.Trim(s, first+"_-") != "" {
		return "", fmt.Errorf("%s is not an id: use up to 64 lower-case letters, digits, - and _, and start with a letter or digit", Quote(s))
	}
	return ID(s), nil
}

// Slug gives a text's words in lower case, joined by hyphens. Letters that an id cannot hold are left out.
func Slug(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "-")
}

// A Hash is a SHA-256 digest in hex.
type Hash string

// Short is the prefix that people are shown.
func (h Hash) Short() string { return string(h[:min(7, len(h))]) }

// HashOf hashes the RFC 8785 form of a Go value. It panics on a value that JSON cannot hold, such as a func.
func HashOf(v any) Hash {
	data, err := json.Marshal(v, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err == nil {
		err = (*jsontext.Value)(&data).Canonicalize()
	}
	if err != nil {
		panic(fmt.Sprintf("doc.HashOf(%T): %v", v, err))
	}
	return sum(data)
}

func sum(canonical []byte) Hash {
	digest := sha256.Sum256(canonical)
	return Hash(hex.EncodeToString(digest[:]))
}
