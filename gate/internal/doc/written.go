package doc

import "os"

// AsWritten gives a document that was read from path in its author's layout, or in gd's if the file has come to
// hold another version.
func AsWritten[T Document](file File[T], path string) []byte {
	if text, err := os.ReadFile(path); err == nil && Parse[T](file.Name, text).Hash == file.Hash {
		return text
	}
	return Pretty(file.Canonical)
}
