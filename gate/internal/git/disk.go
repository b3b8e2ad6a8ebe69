package git

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gated-downshift/gd/gate/internal/lists"
	"github.com/gated-downshift/gd/gate/internal/litter"
)

// stat describes what is at a path of the working tree, or gives nil for nothing. It does not follow a final link.
func (r Repo) stat(name string) fs.FileInfo {
	info, _ := os.Lstat(r.abs(name))
	return info
}

// obstacle names the file or link that stands where one of name's folders should be, or is "".
func (r Repo) obstacle(name string) string {
	dir := path.Dir(name)
	if dir == "." || dir == "/" {
		return ""
	}
	if outer := r.obstacle(dir); outer != "" {
		return outer
	}
	if info := r.stat(dir); info != nil && !info.IsDir() {
		return dir
	}
	return ""
}

// Masked reports whether a sandbox hides a path behind a device, or has left an empty stub there. Nothing is known of
// such a file.
func (r Repo) Masked(name string) bool {
	info := r.stat(name)
	return info != nil && (isSpecial(info) || info.Mode().IsRegular() && info.Size() == 0 && litter.IsSandboxStub(name))
}

// isSpecial is true of a device, a pipe or a socket, none of which git can store.
func isSpecial(info fs.FileInfo) bool {
	return info != nil && info.Mode()&(fs.ModeDevice|fs.ModeNamedPipe|fs.ModeSocket) != 0
}

// onDisk stores the state that each of files has now, as a snapshot would record it. Starting from the expected entries
// carries over what the disk cannot say: a mode under core.fileMode=false, or CRLF that was committed on purpose.
func (r Repo) onDisk(ctx context.Context, files []File) ([]File, error) {
	if len(files) == 0 {
		return nil, nil
	}
	x, err := r.emptyIndex(ctx)
	if err != nil {
		return nil, err
	}
	defer x.discard()
	if err := x.set(ctx, files); err != nil {
		return nil, err
	}
	found := map[string]File{}
	var read []string
	for _, f := range files {
		switch info := r.stat(f.Path); {
		case info == nil || r.obstacle(f.Path) != "" || info.IsDir() && f.Mode != ModeSubmodule:
		case f.Blob == "" && r.isAlias(f.Path, info, files):
		case isSpecial(info):
			found[f.Path] = f
		case r.leavesOut(ctx, f.Path, info):
			if found[f.Path], err = r.placeholder(ctx, f.Path, info); err != nil {
				return nil, err
			}
		default:
			read = append(read, f.Path)
		}
	}
	if err := x.update(ctx, read, "--add", "--remove", "--replace"); err != nil {
		return nil, err
	}
	entries, err := records(x.run(ctx, "", "ls-files", "-z", "--stage"))
	wasRead := setOf(read)
	for _, entry := range entries {
		if about, name, _ := strings.Cut(entry, "\t"); wasRead[name] {
			fields := strings.Fields(about) // mode, object, stage
			found[name] = File{Path: name, Mode: fields[0], Blob: OID(fields[1])}
		}
	}
	now := make([]File, len(files))
	for i, f := range files {
		now[i] = found[f.Path]
		now[i].Path = f.Path
	}
	return now, err
}

// isAlias reports whether name only seems to exist, being one of files in another case. After a rename from Foo to
// foo, macOS and Windows find both, and deleting the old name would delete the new file.
func (r Repo) isAlias(name string, info fs.FileInfo, files []File) bool {
	return slices.ContainsFunc(files, func(f File) bool {
		return f.Blob != "" && strings.EqualFold(f.Path, name) && os.SameFile(info, r.stat(f.Path))
	})
}

func (r Repo) tracked(ctx context.Context, name string) bool {
	_, err := r.run(ctx, "ls-files", "--error-unmatch", "--", ":(literal)"+name)
	return err == nil
}

// Differing gives those of files that the disk does not match.
func (r Repo) Differing(ctx context.Context, files []File) ([]File, error) {
	now, err := r.onDisk(ctx, files)
	if err != nil {
		return nil, err
	}
	var differ []File
	for i, f := range files {
		if !same(f, now[i]) {
			differ = append(differ, f)
		}
	}
	return differ, nil
}

func same(a, b File) bool { return a.Blob == b.Blob && (a.Blob == "" || a.Mode == b.Mode) }

// changedSinceSnapshot gives the paths at which a snapshot would no longer hold files. It would not hold an ignored file,
// such as one that a change stops tracking.
func (r Repo) changedSinceSnapshot(ctx context.Context, files []File) ([]string, error) {
	differ, err := r.Differing(ctx, files)
	if err != nil || len(differ) == 0 {
		return nil, err
	}
	ignored, err := r.Ignored(ctx, pathsOf(differ))
	return pathsOf(slices.DeleteFunc(differ, func(f File) bool { return f.Blob == "" && slices.Contains(ignored, f.Path) })), err
}

// Ignored gives those of paths that git ignores, whether or not they exist. A tracked file is never ignored.
func (r Repo) Ignored(ctx context.Context, paths []string) ([]string, error) {
	var asked []string
	for _, name := range paths {
		if clean := path.Clean(name); inTree(clean) && r.obstacle(clean) == "" {
			asked = append(asked, "./"+name) // check-ignore takes no :(literal), and would read a leading colon as magic
		}
	}
	// With the index, check-ignore would match each name against tracked files as a pattern.
	matches, err := records(r.do(ctx, call{args: []string{"check-ignore", "--no-index", "-z", "--stdin"}, stdin: terminated(asked)}))
	if exited(err, 1) {
		return nil, nil
	}
	var ignored []string
	for _, match := range matches {
		if name := strings.TrimPrefix(match, "./"); !r.tracked(ctx, name) {
			ignored = append(ignored, name)
		}
	}
	return ignored, err
}

// IgnoredOnDisk lists what git ignores in the working tree. A folder that is ignored whole ends in a slash, and its
// files are not listed.
func (r Repo) IgnoredOnDisk(ctx context.Context) ([]string, error) {
	paths, err := r.ignoredOnDisk(ctx)
	return slices.DeleteFunc(paths, leftOutOfSnapshots), err
}

func (r Repo) ignoredOnDisk(ctx context.Context) ([]string, error) {
	return records(r.run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"))
}

// Committable gives those of paths that git neither ignores nor could reach only through a link.
func (r Repo) Committable(ctx context.Context, paths []string) ([]string, error) {
	ignored, err := r.Ignored(ctx, paths)
	return lists.Filter(paths, func(name string) bool { return r.obstacle(name) == "" && !slices.Contains(ignored, name) }), err
}

// Dirty gives the files at or under paths that are untracked, or edited or staged since HEAD. "." is the whole tree.
func (r Repo) Dirty(ctx context.Context, paths []string) ([]string, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return name != "." && !inTree(path.Clean(name)) })
	var dirty []string
	for some := range slices.Chunk(literal(paths), maxPathArgs) {
		args := []string{"status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none", "--"}
		entries, err := records(r.run(ctx, append(args, some...)...))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			dirty = append(dirty, entry[len("XY "):])
		}
	}
	slices.Sort(dirty)
	return slices.DeleteFunc(slices.Compact(dirty), r.Masked), nil
}
