package shell

import (
	"path"
	"slices"
	"strings"
)

// writer follows a program that is known to change files.
func (s *scanner) writer(name string, args []string) bool {
	switch name {
	case "rm", "trash":
		o := anywhere(args, "")
		s.write(extentIf(name == "trash" || o.has("-r -R --recursive"), everything), o.operands...)
	case "mkdir":
		dirs := anywhere(args, "-m").operands
		s.write(itself, dirs...)
		s.makes(dirs...)
	case "rmdir", "unlink", "mkfifo", "tee", "sponge", "touch", "truncate", "shred":
		s.write(itself, anywhere(args, "-r --reference").operands...)
	case "chmod", "chown", "chgrp", "chattr", "chflags", "setfacl":
		o := anywhere(args, "")
		s.write(extentIf(o.has("-R --recursive"), children), o.operands...)
	case "ed", "ex", "vi", "vim", "nvim", "nano", "emacs", "patch", "dos2unix", "unix2dos", "rename":
		s.edit(anywhere(args, "-i").operands)
	case "gzip", "gunzip", "bzip2", "xz":
		o := anywhere(args, "")
		s.filter(!o.has("-c -l -t --stdout"), o.operands)
	case "sed", "gsed":
		o := anywhere(args, "-e -f --expression --file")
		s.filter(o.has("-i -I --in-place"), inputs(o, "-e -f --expression --file"))
	case "jq":
		s.read(itself, after(anywhere(args, "").operands, 1)...)
	case "yq": // its expression may be left out
		o := anywhere(args, "-o -p -I")
		s.filter(o.has("-i --inplace --in-place"), after(o.operands, min(1, max(len(o.operands)-1, 0))))
	case "cp", "mv", "ln", "install":
		s.transfer(name, anywhere(args, "-t -m -o -g -S --target-directory"))
	case "rsync", "scp":
		s.transfer(name, anywhere(args, "-e -f --exclude --include --filter"))
	case "dd":
		s.dd(args)
	case "tar", "bsdtar":
		s.tar(args)
	case "zip":
		files := anywhere(args, "-x").operands
		s.write(itself, first(files))
		s.read(children, after(files, 1)...)
	case "unzip":
		s.output(args, "-d")
	case "sort", "curl":
		s.output(args, "-o --output")
	case "wget":
		s.output(args, "-O -P --output-document")
	default:
		return false
	}
	return true
}

func extentIf(recursive bool, e extent) extent {
	if recursive {
		return e
	}
	return itself
}

func (s *scanner) edit(files []string) { s.filter(true, files) }

func (s *scanner) filter(inPlace bool, files []string) {
	s.read(itself, files...)
	if inPlace {
		s.write(itself, files...)
	}
}

// output follows a program that writes only where one of the flags says.
func (s *scanner) output(args []string, flags string) {
	o := anywhere(args, flags)
	s.write(itself, o.values(flags)...)
	s.readArguments(o.operands)
}

// transfer follows cp, mv, ln and the like. The destination may be a file or a folder.
func (s *scanner) transfer(name string, o options) {
	sources, dest := o.operands, "."
	if dirs := o.values("-t --target-directory"); len(dirs) > 0 {
		dest = dirs[0]
	} else if last := len(sources) - 1; last > 0 {
		sources, dest = sources[:last], sources[last]
	}
	s.read(children, sources...)
	// The copy of a worktree shares its repository.
	s.lost = s.lost || name == "ln" || slices.ContainsFunc(sources, func(source string) bool {
		return strings.HasPrefix(s.start+"/", s.resolve(source)+"/") || path.Base(source) == ".git"
	})
	switch {
	case name == "mv", o.has("--remove-source-files"):
		s.write(everything, sources...)
	case name == "ln", name == "cp" && o.has("-l -s --link --symbolic-link"):
		s.write(children, sources...) // a link is a way to write it under another name
	}
	if name == "rsync" && o.has("--delete") {
		s.write(children, dest)
	} else {
		s.write(itself, dest)
	}
	for _, source := range sources {
		if base := path.Base(source); base != "." && base != ".." {
			s.write(children, dest+"/"+base)
		}
	}
}

func (s *scanner) dd(args []string) {
	for _, arg := range args {
		switch key, file, _ := strings.Cut(arg, "="); key {
		case "if":
			s.read(itself, file)
		case "of":
			s.write(itself, file)
		}
	}
}

func (s *scanner) tar(args []string) {
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") { // tar czf
		args = append([]string{"-" + args[0]}, args[1:]...)
	}
	o := anywhere(args, "-f -C --file --directory --exclude")
	archives, extracts := o.values("-f --file"), o.has("-x --extract")
	s.filter(!extracts && !o.has("-t --list"), archives)
	s.environment(o.values("-C --directory"), nil)
	if extracts {
		s.write(itself, ".")
		s.write(children, o.operands...)
	} else {
		s.read(children, o.operands...)
	}
}
