package doc

import "os"

// AsWritten gives a document in the layout of the first of paths that holds this version of it, or else in gd's.
func AsWritten[T Document](file File[T], paths ...string) []byte {
	for _, path := range paths {
		if text, err := os.ReadFile(path); err == nil && Parse[T](file.Name, text).Hash == file.Hash {
			return text
		}
	}
	return Pretty(file.Canonical)
}
