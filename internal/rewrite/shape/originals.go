package shape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// Original is a commit as its author wrote it, before the branch was made a straight line.
type Original struct {
	Commit *object.Commit
	// Holder is the commit of the line that has its work, or nil if none has.
	Holder *object.Commit
}

// lineChange is a line's text, and whether it comes or goes.
type lineChange struct {
	text  string
	added bool
}

// blameOriginals corrects the blame of a line whose merges were dissolved. There a commit that conflicts takes
// its lines from the final tree, and so seems to have written what later ones did.
func (c *Change) blameOriginals(originals []Original, steps map[string]*step) error {
	var commits, merges []*object.Commit
	for _, o := range originals {
		if o.Commit.IsMerge() {
			merges = append(merges, o.Commit)
		} else {
			commits = append(commits, o.Commit)
		}
	}
	originals = slices.DeleteFunc(slices.Clone(originals), func(o Original) bool { return o.Commit.IsMerge() })
	changes, err := c.store.Changes(commits)
	if err != nil {
		return err
	}
	for i := range changes {
		changes[i] = slices.DeleteFunc(slices.Clone(changes[i]), func(change object.Change) bool {
			return steps[change.Path] == nil || len(steps[change.Path].edits) == 0
		})
	}
	if err := c.store.Prefetch(blobsOf(slices.Concat(changes...))); err != nil {
		return err
	}
	makers := map[*step]map[lineChange][]Original{}
	for i, o := range originals {
		for _, change := range changes[i] {
			s := steps[change.Path]
			if makers[s] == nil {
				makers[s] = map[lineChange][]Original{}
			}
			lines, err := changedLines(c.store, change)
			if err != nil {
				return err
			}
			for _, line := range lines {
				makers[s][line] = append(makers[s][line], o)
			}
		}
	}
	for s, byLine := range makers {
		for _, e := range s.edits {
			c.blameByText(s.before.Slice(e.Old), s.removed[e.Old.Start:e.Old.End], false, byLine)
			c.blameByText(s.after.Slice(e.New), s.added[e.New.Start:e.New.End], true, byLine)
		}
	}
	return c.blameMerges(merges, steps, makers)
}

func changedLines(store *odb.Store, change object.Change) (lines []lineChange, err error) {
	before, _, beforeErr := store.Text(change.Old)
	after, _, afterErr := store.Text(change.New)
	for _, e := range linediff.Diff(before, after) {
		for _, l := range before.Slice(e.Old) {
			lines = append(lines, lineChange{strings.TrimSpace(l.Text), false})
		}
		for _, l := range after.Slice(e.New) {
			lines = append(lines, lineChange{strings.TrimSpace(l.Text), true})
		}
	}
	return lines, cmp.Or(beforeErr, afterErr)
}

// blameByText gives each line that its owner never made to the last original that did.
// A line without words, which any commit may have made, goes with the nearest above that has some.
func (c *Change) blameByText(lines linediff.Text, parts []int, added bool, makers map[lineChange][]Original) {
	first := max(slices.IndexFunc(lines, hasWords), 0)
	var maker Original
	for i, line := range lines {
		if i == 0 || i > first && hasWords(line) {
			at := max(i, first)
			found, owner := makers[lineChange{strings.TrimSpace(lines[at].Text), added}], c.parts[parts[at]].owner
			isOwner := func(o Original) bool { return owner != nil && o.Commit.ID == owner.KnownAs() }
			if maker = (Original{}); len(found) > 0 && !slices.ContainsFunc(found, isOwner) {
				maker = found[len(found)-1]
			}
		}
		if p := &c.parts[parts[i]]; maker.Commit != nil {
			p.original, p.owner, p.starter = maker.Commit, cmp.Or(maker.Holder, p.owner), nil
		}
	}
}
