package watcher

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// coarsestClock is the longest tick of a file system's clock. A second change to a folder within one tick
// leaves its time as it was.
const coarsestClock = 2 * time.Second

// A stamp is how a file looked. It is zero for a file that is not there.
type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

func stampOf(info fs.FileInfo) stamp {
	if info == nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
}

// stat is nil for what is missing or out of reach, which to a reader are the same.
func stat(path string) fs.FileInfo {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	return info
}

// A folder is one directory, and how the files in it that matter last looked.
type folder struct {
	path    string
	named   map[string]subject // the files that matter by name
	perItem bool               // it also holds a file for each item: the id, then suffix
	suffix  string

	info     fs.FileInfo // nil while it is missing
	files    map[string]stamp
	watched  bool
	replaced bool      // its watch may be on a folder that is gone
	relistAt time.Time // when to list it once more, for changes that its time cannot show; zero if not due
}

func (f *folder) subject(name string) (subject, bool) {
	if s, ok := f.named[name]; ok || !f.perItem {
		return s, ok
	}
	id, ok := strings.CutSuffix(name, f.suffix)
	// A misnamed document still counts, since it is shown as broken. Editors' and gd's temporary files do not.
	temporary := strings.HasPrefix(id, ".") || f.suffix == "" && strings.ContainsAny(id, ".~#")
	return subject{id: id}, ok && id != "" && !temporary
}

// updateStamp looks at one file, and returns how it looked before and how it looks now.
func (f *folder) updateStamp(name string) (was, is stamp) {
	was, is = f.files[name], stampOf(stat(filepath.Join(f.path, name)))
	if is == (stamp{}) {
		delete(f.files, name)
	} else {
		f.files[name] = is
	}
	return was, is
}

// candidates names the items' files that are in the folder, and those that were.
func (f *folder) candidates() []string {
	entries, _ := os.ReadDir(f.path) // after an error, the files already known are still looked at
	names := make([]string, 0, len(entries))
	for name := range f.files {
		names = append(names, name)
	}
	for _, e := range entries {
		if _, known := f.files[e.Name()]; !known {
			names = append(names, e.Name())
		}
	}
	return names
}
