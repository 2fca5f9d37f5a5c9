package e2e

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A command that is spelled in a string is missing from "next", and nothing quotes its arguments.
func TestOnlyAdviceSpellsOurCommands(t *testing.T) {
	t.Parallel()
	// These go into commits that we store, and are shown as no advice.
	stored := map[string]string{
		"internal/rewrite/commits": "Notes added by 'git zerg rewrite'\n",
		"internal/rewrite/oplog":   "git zerg rewrite ",
	}
	inHelp := 0
	eachShippedFile(t, func(pkg, name string, file *ast.File) {
		if pkg == "internal/advice" {
			return
		}
		ast.PreorderStack(file, nil, func(node ast.Node, above []ast.Node) bool {
			literal, ok := node.(*ast.BasicLit)
			if !ok || literal.Kind != token.STRING {
				return true
			}
			switch text, _ := strconv.Unquote(literal.Value); {
			case !strings.Contains(text, "git zerg "), text == stored[pkg]:
			case pkg == "internal/cli" && slices.ContainsFunc(above, isHelpText):
				inHelp++
			default:
				t.Errorf("%s spells a command, which is for advice.Zerg: %.100q", name, text)
			}
			return true
		})
	})
	if inHelp == 0 {
		t.Error("no help text was recognised")
	}
}

// isHelpText reports whether a node is a command's description, or the definition of a flag.
func isHelpText(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.KeyValueExpr:
		key, ok := node.Key.(*ast.Ident)
		return ok && slices.Contains([]string{"Short", "Long", "Example"}, key.Name)
	case *ast.CallExpr:
		method, ok := node.Fun.(*ast.SelectorExpr)
		return ok && strings.HasSuffix(strings.TrimSuffix(method.Sel.Name, "P"), "Var")
	}
	return false
}
