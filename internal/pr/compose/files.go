package compose

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// File is a changed file. A binary one has no lines.
type File struct {
	Path           string // the new one, with slashes
	Added, Deleted int
	// Generated is for what only the repository knows, such as the attribute
	// linguist-generated. The usual names are recognised without it.
	Generated bool
}

// Size returns the number of changed lines that someone has to review: those
// outside generated, vendored and lock files.
func Size(files []File) (lines int) {
	for _, f := range files {
		if !f.kind().MadeByTool() {
			lines += f.lines()
		}
	}
	return lines
}

func (f File) lines() int { return f.Added + f.Deleted }

func bySize(a, b File) int { return cmp.Compare(a.lines(), b.lines()) }

func (f File) kind() classify.Kind {
	if f.Generated {
		return classify.Generated
	}
	return classify.KindOf(f.Path)
}

func hasKind(files []File, kind classify.Kind) bool {
	return slices.ContainsFunc(files, func(f File) bool { return f.kind() == kind })
}

// surroundsTests recognises what lies among the tests and is none: their documents and their settings.
func surroundsTests(f File) bool {
	dir, name := path.Split(strings.ToLower(f.Path))
	extension := strings.TrimPrefix(path.Ext(name), ".")
	// By its name alone: in a folder of tests, everything would be one.
	if kind := classify.KindOf(name); kind == classify.Build || kind == classify.CI || kind == classify.Docs &&
		!phrase.IsOneOf(path.Base(dir), "testdata fixtures") {
		return true
	}
	return strings.HasPrefix(name, ".") || phrase.IsOneOf(extension, "ini cfg conf toml properties") ||
		strings.HasPrefix(name, "requirements") || strings.HasPrefix(name, "tsconfig") ||
		strings.HasPrefix(name, "docker-compose") ||
		strings.Contains(name, ".config.") || strings.Contains(name, ".conf.") ||
		phrase.IsOneOf(strings.TrimSuffix(name, path.Ext(name)), "config settings phpunit") &&
			phrase.IsOneOf(extension, "json yml yaml xml")
}

// onlyComments reports whether all that a commit does to code is in its comments.
func onlyComments(c classify.Commit) bool {
	found := false
	for _, change := range c.Changes {
		if classify.KindOf(change.Path) != classify.Code {
			continue
		}
		if len(change.Hunks) == 0 {
			return false
		}
		for _, h := range change.Hunks {
			if found = true; slices.ContainsFunc(h.Removed, isCode) || slices.ContainsFunc(h.Added, isCode) {
				return false
			}
		}
	}
	return found
}

// commentStart leaves out what only looks like a comment: "#include", "#[derive]", "//go:build" and "*pointer".
var commentStart = phrase.Pattern(`^\s*(?:$|(?:#+|//[/!]?|--|\*|;;+)(?:\s|$)|/\*|\*/|<!--)`)

func isCode(line string) bool { return !commentStart().MatchString(line) }

// filesOf counts a commit's lines. A file that was only moved has none.
func filesOf(c classify.Commit, generated map[string]bool) (files []File) {
	removed, added := map[string]bool{}, map[string]bool{}
	for _, change := range c.Changes {
		removed[string(change.Old)], added[string(change.New)] = true, true
	}
	for _, change := range c.Changes {
		f := File{Path: change.Path, Generated: generated[change.Path]}
		moved := change.Old == "" && removed[string(change.New)] || change.New == "" && added[string(change.Old)]
		for _, h := range change.Hunks {
			if !moved {
				f.Added, f.Deleted = f.Added+len(h.Added), f.Deleted+len(h.Removed)
			}
		}
		files = append(files, f)
	}
	return files
}
