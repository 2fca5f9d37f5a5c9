package main

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

//go:embed oracle.py
var pythonOracle string

// oracles find the faults of code with tools that git-zerg does not use: Python's compiler,
// Go's type checker, and go vet. They remember each answer by the id of the file or folder.
type oracles struct {
	python  *exec.Cmd
	ask     io.WriteCloser
	answers *bufio.Reader
	known   map[object.ID][]string
}

func startOracles(ctx context.Context) (o *oracles, err error) {
	o = &oracles{python: exec.CommandContext(ctx, "python3", "-c", pythonOracle), known: map[object.ID][]string{}}
	if o.ask, err = o.python.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := o.python.StdoutPipe()
	if err != nil {
		return nil, err
	}
	o.answers = bufio.NewReader(out)
	return o, o.python.Start()
}

func (o *oracles) close() {
	o.ask.Close()
	_ = o.python.Wait() // every answer that was used was complete
}

// unitOf returns what an oracle judges a file with: itself, its Go package as "folder/", or "" if none can.
func unitOf(file string) string {
	switch path.Ext(file) {
	case ".py":
		return file
	case ".go":
		return path.Dir(file) + "/"
	}
	return ""
}

// faults lists what is wrong with a unit in a tree.
func (o *oracles) faults(store *odb.Store, tree object.ID, unit string) (faults []string, err error) {
	entry := object.Entry{ID: tree}
	if unit != "./" {
		if entry, err = store.Find(tree, strings.TrimSuffix(unit, "/")); err != nil || !entry.Exists() {
			return nil, err
		}
	}
	if faults, known := o.known[entry.ID]; known {
		return faults, nil
	}
	if strings.HasSuffix(unit, "/") {
		faults, err = typeCheck(store, entry.ID)
	} else {
		faults, err = o.compile(store, entry.ID)
	}
	o.known[entry.ID] = faults
	return faults, err
}

func (o *oracles) compile(store *odb.Store, id object.ID) (faults []string, err error) {
	blob, err := store.Get(id)
	if err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintf(o.ask, "%d\n%s", len(blob.Data), blob.Data); err != nil {
		return nil, err
	}
	answer, err := o.answers.ReadBytes('\n')
	if err != nil {
		return nil, fmt.Errorf("ask python3: %w", err)
	}
	return faults, json.Unmarshal(answer, &faults)
}

// noImports makes the type checker believe whatever is said of another package, so nothing is downloaded.
type noImports struct{}

func (noImports) Import(string) (*types.Package, error) { return nil, errors.New("not read") }

var position = regexp.MustCompile(`(:\d+)+`)

// typeCheck checks the packages of one folder, with their tests.
func typeCheck(store *odb.Store, folder object.ID) (faults []string, err error) {
	entries, err := store.Compare("", folder)
	if err != nil {
		return nil, err
	}
	set, packages := token.NewFileSet(), map[string][]*ast.File{}
	var unparsed []string
	for _, e := range entries {
		if path.Ext(e.Path) != ".go" || !e.New.IsFile() || strings.Contains(e.Path, "/") {
			continue
		}
		blob, err := store.Get(e.New.ID)
		if err != nil {
			return nil, err
		}
		if file, err := parser.ParseFile(set, e.Path, blob.Data, parser.SkipObjectResolution); err != nil {
			unparsed = append(unparsed, e.Path+": does not parse")
		} else {
			packages[file.Name.Name] = append(packages[file.Name.Name], file)
			faults = append(faults, unusedImports(e.Path, file)...)
		}
	}
	if len(unparsed) > 0 { // as for the compiler, since the names of such a file would all be missed
		return unparsed, nil
	}
	config := types.Config{Importer: noImports{}, FakeImportC: true, Error: func(err error) {
		if text := position.ReplaceAllString(err.Error(), ""); !strings.Contains(text, "could not import") {
			faults = append(faults, text)
		}
	}}
	for name, files := range packages {
		_, _ = config.Check(name, set, files, nil) // config.Error has seen them all
	}
	return faults, nil
}

// unusedImports makes up for the type checker, which is silent on an import that it could not read.
func unusedImports(name string, file *ast.File) (faults []string) {
	used := map[string]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			used[types.ExprString(selector.X)] = true
		}
		return true
	})
	for _, spec := range file.Imports {
		if imported := strings.Trim(spec.Path.Value, `"`); spec.Name == nil && !strings.Contains(imported, ".") &&
			!used[path.Base(imported)] {
			faults = append(faults, name+": "+imported+" imported and not used")
		}
	}
	return faults
}

// vet returns what go vet says of a commit, and false if the commit has no go.mod.
func vet(ctx context.Context, c clone, commit object.ID) (faults []string, ran bool, err error) {
	if _, err := c.git(ctx, "cat-file", "-e", string(commit)+":go.mod"); err != nil {
		return nil, false, nil //nolint:nilerr // that is the answer
	}
	if _, err := c.git(ctx, "read-tree", "-u", "--reset", string(commit)); err != nil {
		return nil, false, err
	}
	cmd := exec.CommandContext(ctx, "go", "vet", "-mod=mod", "./...")
	cmd.Dir, cmd.Env = c.dir, os.Environ()
	out, _ := cmd.CombinedOutput() // it fails if it finds something
	for line := range strings.Lines(string(out)) {
		if strings.Contains(line, ".go:") {
			faults = append(faults, position.ReplaceAllString(strings.TrimSpace(line), ""))
		}
	}
	return faults, len(faults) > 0 || cmd.ProcessState.Success(), nil
}
