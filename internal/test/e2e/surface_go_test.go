package e2e

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// goSurface lists the exported API of the public packages, and checks that callers can name all of its types.
func goSurface(t *testing.T) []string {
	load := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		file, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	})
	var public []*types.Package
	for _, name := range []string{"history", "prengine", "lock", "sanitize", "templates"} {
		pkg, err := load.Import(module + name)
		if err != nil {
			t.Fatal(err)
		}
		public = append(public, pkg)
	}
	lines := apiLines(public)
	for _, line := range unreliable(lines) {
		t.Errorf("a type that callers cannot rely on: %s", line)
	}
	return lines
}

// unreliable picks the lines that name a third party's type, or an internal one.
func unreliable(lines []string) []string {
	foreign := regexp.MustCompile(`\w\.\w+/|\binternal/`)
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !foreign.MatchString(line) })
}

func apiLines(public []*types.Package) (lines []string) {
	for _, pkg := range public {
		view := callersView(append([]*types.Package{pkg}, public...))
		for _, id := range pkg.Scope().Names() {
			if token.IsExported(id) {
				lines = append(lines, view.declarations("go "+shortPath(pkg)+"."+id, pkg.Scope().Lookup(id))...)
			}
		}
	}
	return lines
}

// callersView prints an internal type under its public alias, so that it makes no difference where a
// type is declared. It holds the public packages, in the order in which an alias is looked for.
type callersView []*types.Package

func (v callersView) declarations(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		if _, named := types.Unalias(object.Type()).(*types.Named); named { // its values are stored and compared
			return []string{name + " " + v.text(object.Type()) + " = " + object.Val().String()}
		}
	case *types.TypeName:
		if named, ok := types.Unalias(object.Type()).(*types.Named); ok && !ours(named.Obj().Pkg()) {
			return []string{name + " = " + named.String()}
		}
		return v.members(name, types.Unalias(object.Type()))
	}
	return []string{name + " " + v.text(object.Type())}
}

func (v callersView) members(name string, of types.Type) []string {
	lines := []string{name + " type"}
	if fields, ok := of.Underlying().(*types.Struct); ok {
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() {
				line := name + "." + field.Name() + " " + v.text(field.Type()) + " " + fields.Tag(i)
				lines = append(lines, strings.TrimSpace(line))
			}
		}
	} else {
		lines[0] += " " + v.text(of.Underlying())
	}
	for method := range types.NewMethodSet(types.NewPointer(of)).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, name+"."+method.Obj().Name()+" "+v.text(method.Type()))
		}
	}
	return lines
}

var (
	parameterName = regexp.MustCompile(`(\(|, )\w+ `)
	internalName  = regexp.MustCompile(`\binternal/[\w/]+\.\w+`)
)

// text leaves out the names of parameters, which no caller depends on.
func (v callersView) text(of types.Type) string {
	seen := map[string]*types.Package{}
	text := types.TypeString(of, func(p *types.Package) string {
		seen[shortPath(p)] = p
		return shortPath(p)
	})
	return internalName.ReplaceAllStringFunc(parameterName.ReplaceAllString(text, "$1"), func(name string) string {
		path, id, _ := strings.Cut(name, ".")
		if seen[path] == nil { // a third party's internal package
			return name
		}
		return v.publicName(seen[path].Scope().Lookup(id), name)
	})
}

func (v callersView) publicName(internal types.Object, otherwise string) string {
	if internal == nil {
		return otherwise
	}
	for _, pkg := range v {
		for _, id := range pkg.Scope().Names() {
			alias, ok := pkg.Scope().Lookup(id).(*types.TypeName)
			if ok && alias.Exported() && types.Identical(alias.Type(), internal.Type()) {
				return shortPath(pkg) + "." + id
			}
		}
	}
	if alias, ok := internal.Type().(*types.Alias); ok {
		return v.text(alias.Rhs())
	}
	return otherwise
}

func shortPath(pkg *types.Package) string { return strings.TrimPrefix(pkg.Path(), module) }

func ours(pkg *types.Package) bool { return pkg != nil && strings.HasPrefix(pkg.Path(), module) }

func TestSurfaceSeesThroughAliases(t *testing.T) {
	t.Parallel()
	const declared = `type Kind string; const Big Kind = "big"; type Part struct{ Kind Kind "json:\"kind\"" }
		type Whole struct{ Parts []*Part }; func (w *Whole) First(kind Kind) Part { return Part{} }`
	const aliased = `import "` + module + `internal/report"; type Kind = report.Kind; const Big = report.Big
		type Whole = report.Whole; func Make(k Kind) *report.Whole { return nil }; `
	want := sampleAPI(t, "", declared+"; func Make(k Kind) *Whole { return nil }")
	if got := sampleAPI(t, declared, aliased+"type Part = report.Part"); !slices.Equal(got, want) {
		t.Errorf("through aliases:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	for _, edit := range [][2]string{
		{"Parts []*Part", ""}, {`\"kind\"`, `\"sort\"`}, {`"big"`, `"large"`}, {"First", "Last"},
	} {
		got := sampleAPI(t, strings.Replace(declared, edit[0], edit[1], 1), aliased+"type Part = report.Part")
		if !slices.ContainsFunc(want, func(line string) bool { return !slices.Contains(got, line) }) {
			t.Errorf("the loss of %s went unseen", edit[0])
		}
	}
	for _, public := range []string{
		aliased, // Part has no public name
		`import "example.com/other"; type ID = other.ID`,
		`import "example.com/other"; func Find() other.ID { return 0 }`,
	} {
		if len(unreliable(sampleAPI(t, declared, public))) == 0 {
			t.Errorf("not refused: %s", public)
		}
	}
}

// sampleAPI lists the API of a public package, which may import an internal one and a third party's.
func sampleAPI(t *testing.T, internal, public string) []string {
	files, checked := token.NewFileSet(), samplePackages{}
	for _, source := range [][2]string{
		{"example.com/other", "package other; type ID int"},
		{module + "internal/report", "package report; " + internal},
		{module + "sample", "package sample; " + public},
	} {
		file, err := parser.ParseFile(files, "", source[1], 0)
		if err != nil {
			t.Fatal(err)
		}
		checked[source[0]], err = (&types.Config{Importer: checked}).Check(source[0], files, []*ast.File{file}, nil)
		if err != nil {
			t.Fatal(err)
		}
	}
	return apiLines([]*types.Package{checked[module+"sample"]})
}

type samplePackages map[string]*types.Package

func (s samplePackages) Import(path string) (*types.Package, error) { return s[path], nil }
