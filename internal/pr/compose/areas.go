package compose

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/sanitize"
)

// maxAreas keeps the table short enough to take in at a glance.
const maxAreas = 8

// An area is a row of the table.
type area struct {
	Name                  string // ready for a cell
	Tests                 bool
	Files, Added, Deleted int
}

// Lines returns the size as "+3 −1".
func (a area) Lines() string {
	switch {
	case a.Deleted == 0 && a.Added == 0:
		return "0"
	case a.Deleted == 0:
		return fmt.Sprintf("+%d", a.Added)
	case a.Added == 0:
		return fmt.Sprintf("−%d", a.Deleted)
	}
	return fmt.Sprintf("+%d −%d", a.Added, a.Deleted)
}

func (a *area) add(files []File) {
	for _, f := range files {
		a.Files, a.Added, a.Deleted = a.Files+1, a.Added+f.Added, a.Deleted+f.Deleted
	}
}

// areasOf returns the largest areas, then their tests, then a row for the rest
// and one for generated files.
func areasOf(files []File) []area {
	groups, generated := groupFiles(files)
	slices.SortStableFunc(groups, func(a, b fileGroup) int { return cmp.Compare(b.lines, a.lines) })
	var rest []File
	if len(groups) > maxAreas {
		for _, g := range groups[maxAreas-1:] {
			rest = append(rest, g.files...)
		}
		groups = groups[:maxAreas-1]
	}
	var code, tests []area
	for _, g := range groups {
		a := area{Name: g.name(), Tests: g.tests}
		if a.add(g.files); g.tests {
			tests = append(tests, a)
		} else {
			code = append(code, a)
		}
	}
	others := []area{{Name: "elsewhere"}, {Name: "generated and lock files"}}
	others[0].add(rest)
	others[1].add(generated)
	return slices.DeleteFunc(slices.Concat(code, tests, others), func(a area) bool { return a.Files == 0 })
}

type groupKey struct {
	dir   string // empty for the top level
	tests bool
}

type fileGroup struct {
	groupKey
	files []File
	lines int
}

func (g fileGroup) name() string {
	code := func(path string) string { return sanitize.Cell(sanitize.Code(path)) }
	switch {
	case g.dir != "":
		return code(g.dir)
	case len(g.files) == 1:
		return code(g.files[0].Path)
	case len(g.files) == 2:
		return code(g.files[0].Path) + ", " + code(g.files[1].Path)
	}
	return "top level"
}

func groupFiles(files []File) (groups []fileGroup, generated []File) {
	position := map[groupKey]int{}
	for _, f := range files {
		if f.kind().MadeByTool() {
			generated = append(generated, f)
			continue
		}
		key := groupKey{classify.AreaOf(f.Path).Dir, f.kind() == classify.Test}
		if _, known := position[key]; !known {
			position[key], groups = len(groups), append(groups, fileGroup{groupKey: key})
		}
		g := &groups[position[key]]
		g.files, g.lines = append(g.files, f), g.lines+f.lines()
	}
	return groups, generated
}

// maxTests is how many changed tests are named.
const maxTests = 10

// testsOf names the changed tests, the largest first, and counts the rest. A test
// that only lost lines is none that a reviewer could run.
func testsOf(files []File) (named []string, more int) {
	tests := slices.DeleteFunc(slices.Clone(files), func(f File) bool {
		return f.kind() != classify.Test || f.Added == 0 || surroundsTests(f)
	})
	if slices.ContainsFunc(tests, func(f File) bool { return !supportsTests(f) }) {
		tests = slices.DeleteFunc(tests, supportsTests)
	}
	slices.SortStableFunc(tests, func(a, b File) int { return bySize(b, a) })
	for _, f := range tests[:min(len(tests), maxTests)] {
		named = append(named, sanitize.Code(f.Path))
	}
	slices.Sort(named)
	return named, len(tests) - len(named)
}

// supportsTests recognises the fixtures and shared code that tests use.
func supportsTests(f File) bool {
	dir, name := path.Split(strings.ToLower(f.Path))
	if dir == "requirements/" {
		return true
	}
	if strings.Contains(name, "test") && name != "conftest.py" || strings.Contains(name, "spec") {
		return false
	}
	return name == "conftest.py" || name == "__init__.py" ||
		slices.ContainsFunc(strings.Split(dir, "/"), func(folder string) bool {
			return phrase.IsOneOf(folder, "fixtures __fixtures__ examples assets resources helpers support snapshots")
		})
}
