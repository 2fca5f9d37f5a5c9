package e2e

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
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

// importers says who alone may import a package, or any below it. So the two flows
// never meet, and what serves both, such as classify and stack, leans on neither.
var importers = map[string][]string{
	"internal/rewrite": {"internal/rewrite", "internal/engine", "history", "internal/cli"},
	"internal/pr":      {"internal/pr", "internal/engine/submit", "internal/engine/connection", "internal/engine/checkout", "internal/engine/land", "internal/engine/review", "internal/cli", "internal/doctor"},
	"internal/forge": {
		"internal/forge", "internal/pr", "internal/engine/submit", "internal/engine/connection", "internal/engine/checkout", "internal/engine/land", "internal/engine/review", "internal/cli", "internal/doctor",
	},

	"internal/engine/submit": {"internal/engine/submit", "internal/workflow", "prengine", "internal/cli"},
	"internal/engine/connection": {
		"internal/engine/checkout", "internal/engine/land", "internal/engine/review", "internal/engine/submit",
		"internal/cli",
	},

	"internal/forge/github": {"internal/forge/discover"},
	"internal/forge/gitea":  {"internal/forge/discover"},
	"internal/forge/gitlab": {"internal/forge/discover"},

	"github.com/google/go-github":         {"internal/forge/github"},
	"github.com/cli/go-gh":                {"internal/forge/github"},
	"code.gitea.io/sdk":                   {"internal/forge/gitea"},
	"gitlab.com/gitlab-org/api/client-go": {"internal/forge/gitlab"},
	"github.com/spf13/cobra":              {"internal/cli"},
}

func within(pkg, dir string) bool { return strings.HasPrefix(pkg+"/", dir+"/") }

func TestImportsPointOneWay(t *testing.T) {
	t.Parallel()
	// A package may import only those of a lower rank; the rest, of rank 0, may import one another.
	ranks := map[string]int{
		"cmd/git-zerg": 7, "internal/cli": 6, "internal/cli/show": 5, "internal/action": 4, "internal/doctor": 4,
		"prengine": 3, "internal/workflow": 2, "history": 1,
	}
	pure := []string{"sanitize", "internal/classify", "internal/pr/compose", "internal/pr/codeowners", "internal/git/message", "internal/text/linediff", "internal/git/object"}
	eachShippedFile(t, func(pkg, name string, file *ast.File) {
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			ours, inModule := strings.CutPrefix(imported, module)
			switch {
			case inModule && ranks[ours] > 0 && ranks[ours] >= ranks[pkg], inModule && isSupport(ours):
				t.Errorf("%s imports %s, against the direction", name, ours)
			case slices.Contains(pure, pkg) && slices.Contains([]string{"os", "os/exec", "net/http", "internal/git"}, ours):
				t.Errorf("%s imports %s, but is to stay pure", name, ours)
			}
			for group, allowed := range importers {
				if within(ours, group) && !slices.ContainsFunc(allowed, func(dir string) bool { return within(pkg, dir) }) {
					t.Errorf("%s imports %s, which only %v may", name, ours, allowed)
				}
			}
		}
	})
}

// The methods of git.Repo that take a command line are for that package's own files.
func TestOnlyThePackageGitRunsGit(t *testing.T) {
	t.Parallel()
	calls := 0
	eachShippedFile(t, func(pkg, name string, file *ast.File) {
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok && runsGit(call) {
				if calls++; pkg != "internal/git" {
					t.Errorf("%s calls %s; give internal/git a method for it", name, types.ExprString(call))
				}
			}
		}
	})
	if calls == 0 {
		t.Error("no call of git was recognised")
	}
}

func runsGit(call *ast.CallExpr) bool {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	if types.ExprString(selector.X) == "exec" || selector.Sel.Name == "UserCommand" {
		return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return types.ExprString(arg) == `"git"` })
	}
	return len(call.Args) > 1 && slices.Contains([]string{"Command", "Output", "Program"}, selector.Sel.Name)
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
