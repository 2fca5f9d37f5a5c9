package e2e

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// standsOn says which packages of internal/engine each may import. Two engines meet only above them all.
var standsOn = map[string][]string{
	"request":  {"report"},
	"txn":      {"report", "request"},
	"ranges":   {"report", "request", "txn"},
	"restack":  {"report", "request", "txn", "ranges"},
	"lookup":   {"txn"},
	"edit":     {"report", "request", "txn", "lookup", "ranges", "restack"},
	"arrange":  {"report", "request", "txn", "lookup", "ranges", "restack"},
	"sync":     {"report", "request", "txn", "lookup", "ranges", "restack"},
	"listing":  {"report", "txn"},
	"review":   {"report", "txn", "listing", "connection"},
	"land":     {"connection"},
	"checkout": {"report", "request", "txn", "connection"},
	"submit":   {"connection"},
}

// engineOf returns the folder of internal/engine that holds a package, or "".
func engineOf(pkg string) string {
	below, inside := strings.CutPrefix(pkg, "internal/engine/")
	if !inside {
		return ""
	}
	name, _, _ := strings.Cut(below, "/")
	return name
}

func TestEnginesNeverImportEachOther(t *testing.T) {
	t.Parallel()
	above := []string{
		"history", "prengine", "internal/workflow", "internal/cli", "internal/cli/show", "internal/doctor", "internal/action",
	}
	imports := 0
	eachShippedFile(t, func(pkg, name string, file *ast.File) {
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			from, to := engineOf(pkg), engineOf(strings.TrimPrefix(imported, module))
			if to == "" || to == from {
				continue
			}
			if imports++; !slices.Contains(above, pkg) && !slices.Contains(standsOn[from], to) {
				t.Errorf("%s imports %s, which is not below it", name, imported)
			}
		}
	})
	if imports == 0 {
		t.Error("no import of an engine was recognised")
	}
}

func TestOnlyAssembleMakesAResult(t *testing.T) {
	t.Parallel()
	eachShippedFile(t, func(_, name string, file *ast.File) {
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.CompositeLit); ok && literal.Type != nil &&
				types.ExprString(literal.Type) == "report.Result" {
				t.Errorf("%s makes a Result; give report.Assemble an Account", name)
			}
		}
	})
}
