package compose

import (
	"cmp"
	"slices"

	"github.com/git-zerg/git-zerg/internal/classify"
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
