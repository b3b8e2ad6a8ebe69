package main

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var promise = flag.Bool("promise", false, "add what is newly exported to "+promised)

const promised = "../../testdata/promised.txt"

// A surface is one line for each thing that another program can use: a name, a field with its JSON name, or a
// method. That takes in the internal types which an alias, a field or a result hands out.
type surface struct {
	lines map[string]bool
	seen  map[*types.Named]bool
}

// typeName names a type by its package's last element. Parameters lose their names, which no caller depends on.
func typeName(t types.Type) string {
	f, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	list := func(tuple *types.Tuple) string {
		var all []string
		for v := range tuple.Variables() {
			all = append(all, typeName(v.Type()))
		}
		return strings.Join(all, ", ")
	}
	return fmt.Sprintf("func(%s%s) (%s)", list(f.Params()), map[bool]string{true: "..."}[f.Variadic()], list(f.Results()))
}

func (s surface) add(name string, t types.Type, more string) {
	s.lines[strings.TrimSpace(name+" "+typeName(t)+" "+more)] = true
	s.reach(name, t)
}

func (s surface) reach(owner string, t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg == nil || !strings.HasPrefix(pkg.Path(), module) || s.seen[t] {
			return
		}
		s.seen[t] = true
		for m := range t.Methods() {
			if m.Exported() {
				s.add(typeName(t)+"."+m.Name(), m.Type(), "")
			}
		}
		if _, isStruct := t.Underlying().(*types.Struct); isStruct {
			s.reach(typeName(t), t.Underlying())
		} else {
			s.add(typeName(t), t.Underlying(), "underneath")
		}
	case *types.Struct:
		for i := range t.NumFields() {
			if f := t.Field(i); f.Exported() {
				s.add(owner+"."+f.Name(), f.Type(), t.Tag(i))
			} else if f.Embedded() {
				s.reach(owner, f.Type())
			}
		}
	case *types.Signature:
		for _, v := range slices.Concat(slices.Collect(t.Params().Variables()), slices.Collect(t.Results().Variables())) {
			s.reach(owner, v.Type())
		}
	case *types.Map:
		s.reach(owner, t.Key())
		s.reach(owner, t.Elem())
	case interface{ Elem() types.Type }:
		s.reach(owner, t.Elem())
	}
}

func exported(t *testing.T) map[string]bool {
	t.Helper()
	out, err := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "../../...").Output()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	s := surface{map[string]bool{}, map[*types.Named]bool{}}
	for _, layer := range layers {
		if strings.Contains(layer, "internal") || layer == "cmd" {
			continue
		}
		pkg, err := compiled.Import(module + layer)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range slices.DeleteFunc(pkg.Scope().Names(), func(name string) bool { return !token.IsExported(name) }) {
			object, value := pkg.Scope().Lookup(name), ""
			if c, ok := object.(*types.Const); ok {
				value = "= " + c.Val().ExactString()
			}
			s.add(layer+"."+name, types.Unalias(object.Type()), value)
		}
	}
	return s.lines
}

func TestWhatIsExportedStaysExported(t *testing.T) {
	now := exported(t)
	text, err := os.ReadFile(promised)
	if err != nil {
		t.Fatal(err)
	}
	all := maps.Clone(now)
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); !now[line] {
			t.Errorf("promised, and now gone or changed: %s", line)
		}
		all[line] = true
		delete(now, line)
	}
	if *promise {
		if err := os.WriteFile(promised, []byte(strings.Join(slices.Sorted(maps.Keys(all)), "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range slices.Sorted(maps.Keys(now)) {
		t.Errorf("newly exported: %s; if it is to stay for good, run `go test ./cmd/gd -run Exported -promise`", line)
	}
}
