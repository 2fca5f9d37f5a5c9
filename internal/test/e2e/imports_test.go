package e2e

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/git-zerg/git-zerg/"

// eachShippedFile visits the files that can end up in the binary, on any system.
func eachShippedFile(t *testing.T, visit func(pkg, name string, file *ast.File)) {
	t.Helper()
	visited := 0
	err := filepath.WalkDir("../../..", func(name string, _ fs.DirEntry, err error) error {
		name = filepath.ToSlash(name)
		pkg := path.Dir(strings.TrimPrefix(name, "../../../"))
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || isSupport(pkg) {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err == nil {
			visited++
			visit(pkg, name, file)
		}
		return err
	})
	if err != nil || visited == 0 {
		t.Fatalf("read %d files: %v", visited, err)
	}
}

func isSupport(pkg string) bool {
	return strings.HasPrefix(pkg, "internal/tools/") || strings.HasSuffix(pkg, "test") || strings.HasPrefix(pkg, ".")
}

func TestImportsPointOneWay(t *testing.T) {
	t.Parallel()
	// A package may import only those of a lower rank; the rest, of rank 0, may import one another.
	ranks := map[string]int{"cmd/git-zerg": 4, "internal/cli": 3, "internal/action": 2, "internal/doctor": 2, "history": 1, "prengine": 1}
	pure := []string{"sanitize", "internal/pr/compose", "internal/pr/codeowners", "internal/git/message", "internal/text/linediff", "internal/git/object"}
	owners := map[string]string{"github.com/spf13/cobra": "internal/cli", "github.com/google/go-github/v60/github": "internal/forge/github"}
	eachShippedFile(t, func(pkg, name string, file *ast.File) {
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			ours, inModule := strings.CutPrefix(imported, module)
			switch {
			case inModule && ranks[ours] > 0 && ranks[ours] >= ranks[pkg], inModule && isSupport(ours):
				t.Errorf("%s imports %s, against the direction", name, ours)
			case slices.Contains(pure, pkg) && slices.Contains([]string{"os", "os/exec", "net/http", "internal/git"}, ours):
				t.Errorf("%s imports %s, but is to stay pure", name, ours)
			case owners[imported] != "" && owners[imported] != pkg:
				t.Errorf("%s imports %s, which only %s may", name, imported, owners[imported])
			}
		}
	})
}

func TestOnlyTheCommandLinePrints(t *testing.T) {
	t.Parallel()
	eachShippedFile(t, func(pkg, name string, file *ast.File) {
		// An editor is lent the terminal.
		if pkg == "cmd/git-zerg" || pkg == "internal/cli" || strings.HasSuffix(name, "internal/git/editor.go") {
			return
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if from, ok := selector.X.(*ast.Ident); ok {
					use := from.Name + "." + selector.Sel.Name
					if use == "os.Stdout" || use == "os.Stderr" || strings.HasPrefix(use, "fmt.Print") || strings.HasPrefix(use, "log.Print") {
						t.Errorf("%s uses %s", name, use)
					}
				}
			}
			return true
		})
	})
}
