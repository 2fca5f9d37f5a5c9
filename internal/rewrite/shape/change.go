package shape

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// Trees are the states of a branch:
//
//	Base ── committed ──▶ Tip ── uncommitted ──▶ Work
//
// The two steps are cut into hunks apart. Taken as one, a committed line that has been edited
// since would be in no hunk, and a plan that left the edit uncommitted would lose the line.
type Trees struct{ Base, Tip, Work object.ID }

// Change is a branch's whole change, cut into hunks. The same trees give the same ids.
type Change struct {
	Hunks []*Hunk

	store *odb.Store
	trees Trees
	files []*file
	// parts are the smallest things that a plan can name: a changed line, or a hunk that has none.
	parts []part
	// lasting are the steps that have something of each commit, and cancelledPaths its files that are in none.
	lasting        map[*object.Commit][]*step
	cancelledPaths map[*object.Commit][]string
}

type part struct {
	hunk *Hunk
	// owner is the commit that made it, or nil if it is uncommitted.
	owner *object.Commit
	// starter, if set, wrote the line that its owner then moved or reworked.
	starter *object.Commit
	// original, if set, wrote it before the merges were dissolved, which gave it to its owner.
	original *object.Commit
	// merge, if set, made it as an edit of its own.
	merge *object.Commit
	// trimmers are the commits that deleted lines of the branch beside it, or wrote a file that was worked
	// into it. They go where it goes, since no part is left of what they did.
	trimmers []*object.Commit
}

// noPart stands for the part of a line that does not change.
const noPart = -1

// maxGap is the most unchanged lines between two edits of one hunk. Edits so close are mostly one change.
const maxGap = 2

// Hunk is a run of changed lines, or what happens to a file as a whole.
type Hunk struct {
	ID string

	file *file
	step *step
	// edits are empty if the hunk has no lines.
	edits []linediff.Hunk
	// Its parts go from first up to end. Line n of the hunk is part first+n-1.
	first, end int
}

// file is one file, under whatever names, with one step or two.
type file struct{ steps []*step }

// step is what the commits do to a file, or what is done to it and not committed.
type step struct {
	object.Change
	oldPath     string
	uncommitted bool
	// whole is set if the contents do not change by lines.
	whole         bool
	before, after linediff.Text
	edits         []linediff.Hunk
	// header is the part for all but the lines. removed and added give the part of each line.
	header         int
	removed, added []int
	first, end     int
	// writers are the commits that change the file, and are not cancelled out.
	writers []*object.Commit
}

// Cut reads the change of a straight line of commits. originals are nil unless merges were dissolved to make that.
func Cut(p *planner.Planner, trees Trees, originals []Original) (*Change, error) {
	c := &Change{store: p.Store, trees: trees}
	history, err := readLineage(p)
	if err != nil {
		return nil, err
	}
	byPath, lineages := map[string]*file{}, []lineage{history, {}}
	for i, ends := range [][2]object.ID{{trees.Base, trees.Tip}, {trees.Tip, trees.Work}} {
		steps, err := stepsBetween(p, ends[0], ends[1], lineages[i])
		if err != nil {
			return nil, err
		}
		for _, s := range steps {
			s.uncommitted = i > 0
			f := byPath[s.oldPath]
			if f == nil {
				f = &file{}
				c.files = append(c.files, f)
			}
			if !s.uncommitted {
				byPath[s.Path] = f
			}
			if err := c.add(f, s); err != nil {
				return nil, err
			}
		}
	}
	return c, c.blame(history, originals)
}

// stepsBetween lists the changed files by path. A rename is one step.
func stepsBetween(p *planner.Planner, from, to object.ID, history lineage) (steps []*step, err error) {
	changes, err := p.Store.Diff(from, to)
	if err != nil {
		return nil, err
	}
	if err := p.Store.Prefetch(blobsOf(changes)); err != nil {
		return nil, err
	}
	renames, err := p.Renames(changes)
	if err != nil {
		return nil, err
	}
	history.addRenames(renames, changes)
	sources := map[string]object.Change{}
	for _, c := range changes {
		if to := renames[c.Path]; to != "" {
			sources[to] = c
		}
	}
	for _, c := range changes {
		if renames[c.Path] != "" {
			continue
		}
		s := &step{Change: c, oldPath: c.Path}
		if source, renamed := sources[c.Path]; renamed {
			s.oldPath, s.Old = source.Path, source.Old
		}
		steps = append(steps, s)
	}
	return steps, nil
}

func blobsOf(changes []object.Change) (ids []object.ID) {
	for _, c := range changes {
		for _, entry := range []object.Entry{c.Old, c.New} {
			if entry.IsFile() {
				ids = append(ids, entry.ID)
			}
		}
	}
	return ids
}

// add cuts a step into hunks.
func (c *Change) add(f *file, s *step) error {
	before, wasText, beforeErr := c.store.Text(s.Old)
	after, isText, afterErr := c.store.Text(s.New)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return err
	}
	s.whole = !isText || s.Old.Exists() && !wasText || len(f.steps) > 0 && f.steps[0].whole
	if !s.whole {
		s.before, s.after, s.edits = before, after, linediff.Diff(before, after)
		s.removed, s.added = slices.Repeat([]int{noPart}, len(before)), slices.Repeat([]int{noPart}, len(after))
	}
	f.steps, s.header, s.first = append(f.steps, s), noPart, len(c.parts)
	if len(s.edits) == 0 || s.renames() || s.changesMode() {
		s.header = c.addPart(c.addHunk(f, s))
	}
	var h *Hunk
	for i, e := range s.edits {
		if i == 0 || e.Old.Start-s.edits[i-1].Old.End > maxGap {
			h = c.addHunk(f, s)
		}
		h.edits = append(h.edits, e)
		for line := e.Old.Start; line < e.Old.End; line++ {
			s.removed[line] = c.addPart(h)
		}
		for line := e.New.Start; line < e.New.End; line++ {
			s.added[line] = c.addPart(h)
		}
	}
	s.end = len(c.parts)
	return nil
}

func hasWords(l linediff.Line) bool {
	return strings.ContainsFunc(l.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func (c *Change) addHunk(f *file, s *step) *Hunk {
	h := &Hunk{ID: "h" + strconv.Itoa(len(c.Hunks)+1), file: f, step: s, first: len(c.parts)}
	c.Hunks = append(c.Hunks, h)
	return h
}

func (c *Change) addPart(h *Hunk) int {
	c.parts = append(c.parts, part{hunk: h})
	h.end = len(c.parts)
	return h.end - 1
}

func (s *step) renames() bool { return s.oldPath != s.Path }

func (s *step) changesMode() bool {
	return s.Old.Exists() && s.New.Exists() && s.Old.Mode != s.New.Mode
}

// Path is where the hunk's file is afterwards or, if it is deleted, where it was.
func (h *Hunk) Path() string { return h.step.Path }

// Uncommitted reports whether the hunk is in the index or the work tree only.
func (h *Hunk) Uncommitted() bool { return h.step.uncommitted }
