package linear

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/draft"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// placeRest finds a commit for what the final tree has beyond the replayed
// commits, such as an edit that was made in a merge. It is placed like a
// follow-up. What has no home becomes a commit in the name of its merge.
func (m Maker) placeRest(
	ctx context.Context, line *Line, slots []slot, onto *object.Commit, final object.ID, merges []*object.Commit,
) ([]slot, error) {
	editedIn, err := m.lastMerges(merges)
	if err == nil && len(slots) > 0 {
		err = m.moveRest(ctx, line, slots, onto, final, editedIn)
	}
	if err != nil || endTree(slots, onto) == final {
		return slots, err
	}
	rest, err := m.Store.Diff(endTree(slots, onto), final)
	if err != nil {
		return nil, err
	}
	var merge *object.Commit
	if i := slices.IndexFunc(rest, func(c object.Change) bool { return editedIn[c.Path] != nil }); i >= 0 {
		merge = editedIn[rest[i].Path]
	}
	switch {
	case merge != nil && strings.HasPrefix(merge.Subject(), "Merge "):
		slots = append(slots, slot{commit: merge, text: "Keep the edits that were made in a merge\n\n" + merge.Text()})
	case merge != nil:
		slots = append(slots, slot{commit: merge})
	case len(slots) == 0:
		return nil, failure.Failed.Errorf("no commit is left to hold the changes to %s", rest[0].Path).
			Hint("resolve the conflict without them, and commit them afterwards")
	}
	last := &slots[len(slots)-1]
	last.tree = final
	for _, c := range rest {
		last.addResolved(c.Path)
	}
	line.Events = slices.DeleteFunc(line.Events, func(e Event) bool { return e.Kind == Dissolved && e.Commit == merge })
	return slots, nil
}

// lastMerges gives, for each file, the last merge that left it unlike its first parent's.
// One that left it unlike all of its parents is the better guess, and wins.
func (m Maker) lastMerges(merges []*object.Commit) (map[string]*object.Commit, error) {
	last, sure := map[string]*object.Commit{}, map[string]bool{}
	for _, merge := range merges {
		parents, err := m.Store.Commits(merge.Parents)
		if err != nil {
			return nil, err
		}
		unlike := map[string]int{}
		for _, parent := range parents {
			changes, err := m.Store.Diff(parent.Tree, merge.Tree)
			if err != nil {
				return nil, err
			}
			for _, c := range changes {
				unlike[c.Path]++
			}
		}
		for path, count := range unlike {
			if count == len(parents) || !sure[path] {
				last[path], sure[path] = merge, count == len(parents)
			}
		}
	}
	return last, nil
}

// moveRest moves each hunk that the slots lack into the one that its lines belong to.
func (m Maker) moveRest(
	ctx context.Context, line *Line, slots []slot, onto *object.Commit, final object.ID,
	editedIn map[string]*object.Commit,
) error {
	rest, err := m.Store.Diff(endTree(slots, onto), final)
	if err != nil {
		return err
	}
	p := plan.New(m.chain(slots, onto.ID))
	d, err := draft.New(draft.Source{Plan: p, Repo: m.Repo, Store: m.Store, Merger: m.Merger}, p.Stretches, rest)
	if err != nil {
		return err
	}
	if err := d.Prepare(ctx, []int{len(slots)}); err != nil {
		return err
	}
	parts, err := d.Parts(len(slots))
	if err != nil {
		return err
	}
	var moves []timeline.Move
	for _, part := range parts {
		to, err := home(d, part)
		if err != nil {
			return err
		}
		if to == timeline.None {
			continue
		}
		moves = append(moves, timeline.Move{Part: part, To: to})
		if merge := editedIn[part.Path()]; merge != nil && !slices.Contains(slots[to].resolved, part.Path()) {
			slots[to].credit(line, merge, part.Path())
		} else {
			slots[to].addResolved(part.Path())
		}
	}
	if _, err := d.Move(moves); err != nil {
		return err
	}
	tree := onto.Tree
	for i := 0; err == nil && i < len(slots); i++ {
		tree, err = m.Store.Edit(tree, d.Changes(i))
		slots[i].tree = tree
	}
	return err
}

// home returns the slot whose lines a part changes or joins, or else the last that changes its file.
func home(d *draft.Draft, part *timeline.Part) (int, error) {
	j := draft.Judge{Draft: d, Takes: func(slot int) bool { return slot < part.Slot }}
	v, err := j.ByEarlierLines(part)
	isNotEarlier := func(slot int) bool { return slot >= part.Slot }
	earlier := slices.DeleteFunc(d.Touchers(part.Path()), isNotEarlier)
	if v.To == timeline.None && len(earlier) > 0 {
		v.To = earlier[len(earlier)-1]
	}
	if err != nil || v.To == timeline.None {
		return timeline.None, err
	}
	if ok, err := d.Reaches(part, v.To); !ok {
		return timeline.None, err
	}
	return v.To, nil
}

func (s *slot) addResolved(path string) {
	if !slices.Contains(s.resolved, path) {
		s.resolved = append(s.resolved, path)
	}
}

// credit records that the slot took a merge's edit of a file, and with it the merge's author and trailers.
func (s *slot) credit(line *Line, merge *object.Commit, path string) {
	i := slices.IndexFunc(line.Events, func(e Event) bool {
		return e.Kind == Edited && e.Commit == merge && e.Into == s.commit
	})
	if i < 0 {
		i, line.Events = len(line.Events), append(line.Events, Event{Kind: Edited, Commit: merge, Into: s.commit})
		s.folds = append(s.folds, plan.Fold{Commit: merge, Keep: plan.KeepTrailers, Partial: true})
	}
	line.Events[i].Paths = slices.Compact(append(line.Events[i].Paths, path))
}
