package git

import (
	"context"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
)

// HugeSize is the largest untracked file that a snapshot stores unasked. A stray dump would cost seconds and its size
// in .git.
const HugeSize = 32 << 20

const placeholderPrefix = "gd did not store this large untracked file."

// leavesOut reports whether a snapshot holds only a placeholder for a file.
func (r Repo) leavesOut(ctx context.Context, path string, info fs.FileInfo) bool {
	return info != nil && info.Mode().IsRegular() && info.Size() > HugeSize && (r.Wants == nil || !r.Wants(path)) && !r.tracked(ctx, path)
}

// placeholderText always has the same length, so placeholders can be found without reading every blob.
func placeholderText(size, modified int64) string {
	return fmt.Sprintf("%s\nsize     %20d\nmodified %20d\n", placeholderPrefix, size, modified)
}

// placeholder stores a short blob in place of a large file. The blob changes when the file does.
func (r Repo) placeholder(ctx context.Context, path string, info fs.FileInfo) (File, error) {
	text := placeholderText(info.Size(), info.ModTime().UnixNano())
	blob, err := oid(r.do(ctx, call{args: []string{"hash-object", "-w", "--stdin"}, stdin: text}))
	return File{Path: path, Mode: ModeFile, Blob: blob}, err
}

// placeholders gives the paths of the files that are only placeholders. It fails if any blob is missing.
func (r Repo) placeholders(ctx context.Context, files []File) ([]string, error) {
	var stored []File
	var query strings.Builder
	for _, f := range files {
		if f.Blob != "" && f.Mode != ModeSubmodule {
			stored = append(stored, f)
			query.WriteString(string(f.Blob) + "\n")
		}
	}
	if len(stored) == 0 {
		return nil, nil
	}
	out, err := line(r.do(ctx, call{args: []string{"cat-file", "--batch-check=%(objectsize)"}, stdin: query.String()}))
	if err != nil {
		return nil, err
	}
	var paths []string
	sizes := strings.Split(out, "\n")
	for i, f := range stored {
		size, err := strconv.Atoi(sizes[i])
		if err != nil {
			return nil, refuse(DiskDiffers, "git no longer holds "+f.Blob.Short()+", the content of a file", "verify again; to cancel, keep the files", f.Path)
		}
		if size != len(placeholderText(0, 0)) {
			continue
		}
		data, err := r.ReadBlob(ctx, f.Blob)
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(string(data), placeholderPrefix) {
			paths = append(paths, f.Path)
		}
	}
	return paths, nil
}

func tooLarge(paths []string) error {
	return refuse(TooLarge, fmt.Sprintf("gd has no copy of a file over %d MiB that was in no plan when it last looked", HugeSize>>20),
		"verify again if the file is to land; to cancel, keep the files", paths...)
}
