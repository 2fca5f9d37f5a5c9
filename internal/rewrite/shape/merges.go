package shape

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// mergedFile is a file that a merge has left unlike that of each of its parents.
type mergedFile struct {
	merge *object.Commit
	step  *step
	// changes has one for each parent.
	changes []object.Change
}

// blameMerges notes the parts that were made in a merge. That only tells the user: the credit goes with the owners.
// It goes by the text of a line, so it leaves out those that a plain commit has made too.
func (c *Change) blameMerges(
	merges []*object.Commit, steps map[string]*step, plain map[*step]map[lineChange][]Original,
) error {
	files, err := c.mergedFiles(merges, steps)
	if err != nil {
		return err
	}
	for _, f := range files {
		s := f.step
		if s.whole && f.changes[0].New == s.New {
			c.parts[s.header].merge = f.merge
		}
		if len(s.edits) == 0 {
			continue
		}
		own, err := c.ownLines(f)
		if err != nil {
			return err
		}
		note := func(lines linediff.Text, parts []int, added bool) {
			for i, part := range parts {
				line := lineChange{strings.TrimSpace(lines[i].Text), added}
				if part != noPart && own[line] && hasWords(lines[i]) && len(plain[s][line]) == 0 {
					c.parts[part].merge = f.merge
				}
			}
		}
		note(s.before, s.removed, false)
		note(s.after, s.added, true)
	}
	return nil
}

func (c *Change) mergedFiles(merges []*object.Commit, steps map[string]*step) (files []mergedFile, err error) {
	var needed []object.Change
	for _, merge := range merges {
		parents, err := c.store.Commits(merge.Parents)
		if err != nil {
			return nil, err
		}
		byPath := map[string][]object.Change{}
		for _, parent := range parents {
			changes, err := c.store.Diff(parent.Tree, merge.Tree)
			if err != nil {
				return nil, err
			}
			for _, change := range changes {
				byPath[change.Path] = append(byPath[change.Path], change)
			}
		}
		for _, path := range slices.Sorted(maps.Keys(byPath)) {
			if s, changes := steps[path], byPath[path]; s != nil && len(changes) == len(parents) {
				if files = append(files, mergedFile{merge, s, changes}); len(s.edits) > 0 {
					needed = append(needed, changes...)
				}
			}
		}
	}
	return files, c.store.Prefetch(blobsOf(needed))
}

// ownLines returns what a merge adds to each of its parents, or removes from each.
func (c *Change) ownLines(f mergedFile) (own map[lineChange]bool, err error) {
	for i, change := range f.changes {
		lines, err := changedLines(c.store, change)
		if err != nil {
			return nil, err
		}
		shared := map[lineChange]bool{}
		for _, line := range lines {
			shared[line] = i == 0 || own[line]
		}
		own = shared
	}
	return own, nil
}
