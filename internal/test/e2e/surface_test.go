package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/git-zerg/git-zerg/internal/cli"
)

var addToSurface = flag.Bool("release", false, "add today's surface to testdata/surface.txt, as a release must")

// TestReleasedSurfaceIsKept holds that all that a release had is still there. More is welcome.
func TestReleasedSurfaceIsKept(t *testing.T) {
	t.Parallel()
	const list = testdata + "/surface.txt"
	today := slices.Concat(goSurface(t), commandSurface(cli.Commands()), jsonSurface(t), actionSurface(t))
	released := strings.FieldsFunc(textOf(t, list), func(r rune) bool { return r == '\n' })
	for _, line := range released {
		if !slices.Contains(today, line) {
			t.Errorf("gone or changed: %s", line)
		}
	}
	if *addToSurface {
		all := slices.Compact(slices.Sorted(slices.Values(append(released, today...))))
		if err := os.WriteFile(list, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if len(released) == 0 {
		t.Error("the list is empty")
	}
}

// goSurface lists the exported API of the public packages, and checks that it has no third-party type.
func goSurface(t *testing.T) (lines []string) {
	load := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		cmd := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path)
		file, err := cmd.Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	})
	for _, name := range []string{"history", "prengine", "lock", "sanitize", "templates"} {
		pkg, err := load.Import(module + name)
		if err != nil {
			t.Fatal(err)
		}
		for _, id := range pkg.Scope().Names() {
			if token.IsExported(id) {
				lines = append(lines, declarations("go "+name+"."+id, pkg.Scope().Lookup(id))...)
			}
		}
	}
	for _, line := range lines {
		if regexp.MustCompile(`\w\.\w+/|\binternal/`).MatchString(line) {
			t.Errorf("a type that callers cannot rely on: %s", line)
		}
	}
	return lines
}

func declarations(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		if _, named := object.Type().(*types.Named); named { // its values are stored and compared
			return []string{name + " " + typeText(object.Type()) + " = " + object.Val().String()}
		}
	case *types.TypeName:
		return members(name, object.Type())
	}
	return []string{name + " " + typeText(object.Type())}
}

func members(name string, of types.Type) []string {
	lines := []string{name + " type"}
	if fields, ok := of.Underlying().(*types.Struct); ok {
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() {
				lines = append(lines, strings.TrimSpace(name+"."+field.Name()+" "+typeText(field.Type())+" "+fields.Tag(i)))
			}
		}
	} else {
		lines[0] += " " + typeText(of.Underlying())
	}
	for method := range types.NewMethodSet(types.NewPointer(of)).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, name+"."+method.Obj().Name()+" "+typeText(method.Type()))
		}
	}
	return lines
}

// typeText leaves out the names of parameters, which no caller depends on.
func typeText(of types.Type) string {
	text := types.TypeString(of, func(p *types.Package) string { return strings.TrimPrefix(p.Path(), module) })
	return regexp.MustCompile(`(\(|, )\w+ `).ReplaceAllString(text, "$1")
}

func commandSurface(cmd *cobra.Command) []string {
	lines := []string{"command " + cmd.CommandPath()}
	add := func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("%s --%s %s", lines[0], f.Name, f.Value.Type()))
		if f.Shorthand != "" {
			lines = append(lines, fmt.Sprintf("%s -%s is --%s", lines[0], f.Shorthand, f.Name))
		}
	}
	cmd.LocalFlags().VisitAll(add)
	for _, child := range cmd.Commands() {
		lines = append(lines, commandSurface(child)...)
	}
	return lines
}

// jsonSurface runs the commands, and lists the path of every key that they print.
func jsonSurface(t *testing.T) (lines []string) {
	rig := messyRig(t)
	rig.Commit("wip", "unrelated.txt", "1\n")
	for _, command := range []string{
		"version", "doctor", "rewrite --check", "rewrite", "rewrite log", "rewrite undo", "rewrite squash nothing",
		"lock status", "lock break", "lock run true", "pr --dry-run", "pr --save", "pr",
	} {
		words := strings.Fields(command)
		out, _ := rig.Command("git", slices.Concat([]string{"zerg", "--json"}, words)...).Output() // some fail, and say so in JSON
		if !json.Valid(out) {
			t.Fatalf("%s printed: %s", command, out)
		}
		lines = append(lines, keyPaths("json "+command+" ", out)...)
	}
	return lines
}

func keyPaths(path string, value json.RawMessage) (paths []string) {
	var object map[string]json.RawMessage
	var array []json.RawMessage
	if json.Unmarshal(value, &object) == nil {
		for key, member := range object {
			paths = append(append(paths, path+"."+key), keyPaths(path+"."+key, member)...)
		}
	} else if json.Unmarshal(value, &array) == nil {
		for _, element := range array {
			paths = append(paths, keyPaths(path+"[]", element)...)
		}
	}
	return paths
}

func actionSurface(t *testing.T) (lines []string) {
	section := ""
	for _, key := range regexp.MustCompile(`(?m)^(  )?([\w-]+):`).FindAllStringSubmatch(textOf(t, projectRoot+"/action.yml"), -1) {
		if key[1] == "" {
			section = key[2]
		} else if section == "inputs" || section == "outputs" {
			lines = append(lines, "action "+section+" "+key[2])
		}
	}
	return lines
}
