package sound

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// goPart is some top-level declarations of a file. Parsing each version whole would be most of a long tidy.
type goPart struct {
	*reading
	valid                                 bool
	top, imported, unresolved, qualifiers []string
}

// readGo finds what the compiler would refuse in one file by itself.
func readGo(text linediff.Text, known pieces) *reading {
	var parts []*goPart
	for start, end := 0, 1; start < len(text); end++ {
		if end == len(text) || strings.HasPrefix(text[end].Text, "func ") {
			parts, start = append(parts, known.goPart(text[start:end], start > 0)), end
		}
	}
	// A line of a string or a comment may look like the start of a function.
	if slices.ContainsFunc(parts, func(p *goPart) bool { return !p.valid }) {
		parts = []*goPart{known.goPart(text, false)}
	}
	r, bound, qualifiers := parsed(parts[0].valid), map[string]bool{}, map[string]bool{}
	for _, p := range parts {
		r.parts = append(r.parts, p.reading)
		maps.Copy(r.faults, p.faults)
		for _, name := range slices.Concat(p.top, p.imported) {
			if bound[name] && name != "_" {
				r.faults[fault{repeated, name}] = true
			}
			bound[name] = true
		}
		for _, name := range p.qualifiers {
			qualifiers[name] = true
		}
	}
	for _, p := range parts {
		for _, name := range p.unresolved {
			if !bound[name] {
				r.faults[fault{unbound, name}] = true
			}
		}
		for _, name := range p.imported {
			if !qualifiers[name] && name != "_" {
				r.faults[fault{unused, name}] = true
			}
		}
	}
	return r
}

func (known pieces) goPart(text linediff.Text, needsHeader bool) *goPart {
	key := text.Digest()
	if known.goParts[key] == nil {
		source := text.Bytes()
		if needsHeader {
			source = append([]byte("package p\n"), source...)
		}
		known.goParts[key] = parseGo(source)
	}
	return known.goParts[key]
}

//nolint:staticcheck // the parser's own scopes are deprecated for go/types, which needs whole packages
func parseGo(source []byte) *goPart {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.DeclarationErrors)
	p := &goPart{reading: newReading(), valid: err == nil}
	if file == nil || file.Scope == nil {
		return p
	}
	mentions := map[*ast.Object]int{}
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Ident:
			if p.words[n.Name] = true; n.Obj != nil && n.Obj.Kind == ast.Var {
				mentions[n.Obj]++
			}
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok && x.Obj == nil {
				p.qualifiers = append(p.qualifiers, x.Name)
			}
		case *ast.FuncDecl:
			p.declared[n.Name.Name] = true
		case *ast.Field:
			for _, name := range n.Names {
				p.declared[name.Name] = true
			}
		}
		return true
	})
	for name := range file.Scope.Objects {
		p.declared[name], p.top = true, append(p.top, name)
	}
	for o, count := range mentions {
		if _, isParameter := o.Decl.(*ast.Field); count == 1 && !isParameter && o.Name != "_" &&
			file.Scope.Lookup(o.Name) != o {
			p.faults[fault{unused, o.Name}] = true
		}
	}
	for _, spec := range file.Imports {
		p.imported = append(p.imported, importedName(spec))
	}
	for _, name := range file.Unresolved {
		p.unresolved = append(p.unresolved, name.Name)
	}
	p.qualifiers, p.unresolved = distinct(p.qualifiers), distinct(p.unresolved)
	return p
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Clone(slices.Compact(names))
}

// importedName guesses the name of a package from its path, as in ".../go-yaml/v3" and ".../yaml.v3".
func importedName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	dir, name := path.Split(strings.Trim(spec.Path.Value, "\"`"))
	if dir != "" && strings.TrimRight(name, "0123456789") == "v" {
		name = path.Base(dir)
	}
	return leadingWord(strings.TrimPrefix(name, "go-"))
}
