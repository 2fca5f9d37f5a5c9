package shape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// version is a file as a commit left it.
type version struct {
	commit *object.Commit
	placed
}

// blame gives each committed part its owner, from which a new commit takes its author and trailers.
func (c *Change) blame(l lineage, originals []Original) error {
	fates, err := c.fates(l)
	if err != nil {
		return err
	}
	versions, steps := map[*step][]version{}, map[string]*step{}
	var needed []object.Change
	for i, commit := range l.commits {
		for _, change := range l.changes[i] {
			s := fates[i][change.Path].step
			if s == nil || fates[i][change.Path].mover != nil {
				continue
			}
			v := version{commit, placed{change.Path, change.New}}
			if last := len(versions[s]) - 1; last < 0 || versions[s][last].commit != commit {
				versions[s] = append(versions[s], v)
			} else if change.New.Exists() { // the commit that renames it
				versions[s][last] = v
			}
			if steps[change.Path] = s; len(versions[s]) > 1 && len(s.edits) > 0 {
				needed = append(needed, change)
			}
		}
	}
	if err := c.store.Prefetch(blobsOf(needed)); err != nil {
		return err
	}
	paired, err := cancelling(c.store, l.commits)
	if err != nil {
		return err
	}
	for s, history := range versions {
		if err := c.blameFile(s, withoutReverted(placed{s.oldPath, s.Old}, history), paired); err != nil {
			return err
		}
	}
	if err := c.blameOriginals(originals, steps); err != nil {
		return err
	}
	c.noteLasting(l, fates, paired)
	return nil
}

// blameFile leaves nothing to the commits that are paired, and so cancel out, though others came between them.
func (c *Change) blameFile(s *step, history []version, paired map[*object.Commit]bool) error {
	for _, v := range history {
		if !paired[v.commit] {
			s.writers = append(s.writers, v.commit)
		}
	}
	if len(s.writers) == 0 {
		s.writers = append(s.writers, history[len(history)-1].commit)
	}
	latest := s.writers[len(s.writers)-1]
	for i := s.first; i < s.end; i++ {
		c.parts[i].owner = latest
	}
	if at := slices.IndexFunc(history, func(v version) bool { return v.path == s.Path }); s.renames() && at >= 0 {
		c.parts[s.header].owner = history[at].commit
	}
	if len(history) > 1 && len(s.edits) > 0 {
		if err := c.blameLines(s, history); err != nil {
			return err
		}
	}
	isVoid := func(commit *object.Commit) bool { return paired[commit] }
	for i := s.first; i < s.end; i++ {
		p := &c.parts[i]
		if p.trimmers = slices.DeleteFunc(slices.Clone(p.trimmers), isVoid); isVoid(p.starter) {
			p.starter = nil
		}
		if isVoid(p.owner) {
			p.owner = cmp.Or(p.starter, latest)
		}
	}
	return nil
}

// withoutReverted leaves out each run of versions after which the file is as it was before.
func withoutReverted(base placed, history []version) (kept []version) {
	for _, v := range history {
		same := slices.IndexFunc(kept, func(earlier version) bool { return earlier.placed == v.placed })
		if same >= 0 || v.placed == base {
			kept = kept[:same+1]
		} else {
			kept = append(kept, v)
		}
	}
	return kept
}

// noteLasting records which of each commit's changes the whole change still has something of.
func (c *Change) noteLasting(l lineage, fates []map[string]fate, paired map[*object.Commit]bool) {
	c.lasting, c.cancelledPaths = map[*object.Commit][]*step{}, map[*object.Commit][]string{}
	for _, p := range c.parts {
		if p.original != nil && p.owner != nil && !slices.Contains(p.hunk.step.writers, p.owner) {
			p.hunk.step.writers = append(p.hunk.step.writers, p.owner)
			c.lasting[p.owner] = append(c.lasting[p.owner], p.hunk.step)
		}
	}
	for i, commit := range l.commits {
		for _, change := range l.changes[i] {
			switch f := fates[i][change.Path]; {
			case f.step != nil && f.mover != nil && !paired[commit] && slices.Contains(f.step.writers, f.mover):
				parts := c.parts[f.step.first:f.step.end]
				at := max(slices.IndexFunc(parts, func(p part) bool { return p.owner == f.mover }), 0)
				parts[at].trimmers = append(parts[at].trimmers, commit)
				c.lasting[commit] = append(c.lasting[commit], f.step)
			case f.step != nil && slices.Contains(f.step.writers, commit):
				c.lasting[commit] = append(c.lasting[commit], f.step)
			case change.New.Exists():
				c.cancelledPaths[commit] = append(c.cancelledPaths[commit], change.Path)
			}
		}
	}
}

// origin is where a line comes from.
type origin struct {
	// commit wrote it, or is nil for a line of the base.
	commit *object.Commit
	// starter first wrote it, or the line of the branch that it has taken the place of.
	starter *object.Commit
	// line is the line of the base that it is, or that it has taken the place of. A new one has noLine.
	line int
	// trimmers have deleted lines of the branch beside it.
	trimmers []*object.Commit
}

const noLine = -1

// blameLines follows the lines of a file through its versions.
func (c *Change) blameLines(s *step, history []version) error {
	text, origins := s.before, make([]origin, len(s.before))
	for line := range origins {
		origins[line].line = line
	}
	for _, v := range history {
		next, _, err := c.store.Text(v.entry)
		if err != nil {
			return err
		}
		kept, at := make([]origin, 0, len(next)), 0
		edits := linediff.Diff(text, next)
		moved := startersByText(text, origins, edits)
		for _, e := range edits {
			gone := origins[e.Old.Start:e.Old.End]
			kept, at = append(kept, origins[at:e.Old.Start]...), e.Old.End
			owns := c.blameRemoved(s, gone, text.Slice(e.Old), v.commit, e.New.Len() == 0)
			if e.New.Len() > 0 {
				kept = append(kept, replacements(gone, next.Slice(e.New), v.commit, moved)...)
			} else if beside := branchLineBeside(kept, origins[at:]); beside != nil && !owns {
				beside.trimmers = slices.Concat(beside.trimmers, trimmersOf(gone), []*object.Commit{v.commit})
			}
		}
		text, origins = next, append(kept, origins[at:]...)
	}
	for line, from := range origins[:min(len(origins), len(s.added))] {
		if from.commit != nil && s.added[line] != noPart {
			p := &c.parts[s.added[line]]
			p.owner, p.starter, p.trimmers = from.commit, from.starter, from.trimmers
		}
	}
	return nil
}

// blameRemoved gives a commit the lines of the base that it removes, and reports whether there are any.
// To delete the line that took the place of one, or to replace one that was put back, is to remove it too.
func (c *Change) blameRemoved(s *step, gone []origin, text linediff.Text, by *object.Commit, deletes bool) (owns bool) {
	for i, o := range gone {
		if o.line != noLine && s.removed[o.line] != noPart && (deletes || text[i].Text == s.before[o.line].Text) {
			c.parts[s.removed[o.line]].owner, owns = by, true
		}
	}
	return owns
}

// startersByText says who started the lines that some edits remove, since they may come back elsewhere.
func startersByText(text linediff.Text, origins []origin, edits []linediff.Hunk) map[string]*object.Commit {
	starters := map[string]*object.Commit{}
	for _, e := range edits {
		for line := e.Old.Start; line < e.Old.End; line++ {
			if hasWords(text[line]) {
				starters[strings.TrimSpace(text[line].Text)] = origins[line].starter
			}
		}
	}
	return starters
}

// replacements returns the origins of the lines that a commit writes in place of some, which they replace in order.
func replacements(gone []origin, lines linediff.Text, commit *object.Commit, moved map[string]*object.Commit) []origin {
	written := make([]origin, len(lines))
	for i, l := range lines {
		replaced := origin{line: noLine}
		if i < len(gone) {
			replaced = gone[i]
		}
		starter := cmp.Or(moved[strings.TrimSpace(l.Text)], replaced.starter, commit)
		written[i] = origin{commit: commit, starter: starter, line: replaced.line}
	}
	written[0].trimmers = trimmersOf(gone)
	return written
}

func trimmersOf(lines []origin) (commits []*object.Commit) {
	for _, o := range lines {
		commits = append(commits, o.trimmers...)
	}
	return commits
}

// branchLineBeside returns the line just above a gap, or else just below, that the branch wrote. It may return nil.
func branchLineBeside(above, below []origin) *origin {
	switch {
	case len(above) > 0 && above[len(above)-1].commit != nil:
		return &above[len(above)-1]
	case len(below) > 0 && below[0].commit != nil:
		return &below[0]
	}
	return nil
}

// Makers returns the commits that made a hunk, by the ids that the user knows.
func (c *Change) Makers(h *Hunk) map[object.ID]bool {
	var commits []*object.Commit
	if s := h.step; len(h.edits) == 0 && (len(s.edits) == 0 || s.changesMode()) {
		commits = slices.Clone(h.step.writers)
	}
	for _, p := range c.parts[h.first:h.end] {
		commits = append(append(commits, cmp.Or(p.original, p.owner), p.starter, p.merge), p.trimmers...)
	}
	makers := map[object.ID]bool{}
	for _, commit := range commits {
		if commit != nil {
			makers[commit.KnownAs()] = true
		}
	}
	return makers
}
