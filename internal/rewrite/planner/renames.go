package planner

import (
	"cmp"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

const (
	// maxHolders is the most deleted files that may share a line, if that is still to point at one of them.
	maxHolders = 50
	// maxSources is the most deleted files that an added one is compared with.
	maxSources = 5
)

// resemblance is an added file that has lines of a deleted one.
type resemblance struct {
	from, to object.Change
	// share is the part of their distinct lines that both have.
	share float64
}

// editedRenames finds, among the changes that are not taken, the files that have both a new name and new
// contents. It maps the old path to the new. The closest pairs go first, and a file is in one pair at most.
func (p *Planner) editedRenames(changes []object.Change, taken map[string]bool) (ties, error) {
	var deleted, added []object.Change
	var blobs []object.ID
	for _, c := range changes {
		switch {
		case taken[c.Path]:
		case c.Old.IsFile() && !c.New.Exists():
			deleted, blobs = append(deleted, c), append(blobs, c.Old.ID)
		case c.New.IsFile() && !c.Old.Exists():
			added, blobs = append(added, c), append(blobs, c.New.ID)
		}
	}
	if len(deleted) == 0 || len(added) == 0 {
		return nil, nil
	}
	if err := p.Store.Prefetch(blobs); err != nil {
		return nil, err
	}
	candidates, err := p.resemblances(deleted, added)
	if err != nil {
		return nil, err
	}
	renames, isTarget := ties{}, map[string]bool{}
	for _, r := range candidates {
		if renames[r.from.Path] != "" || isTarget[r.to.Path] {
			continue
		}
		alike, err := p.alike(r.from.Old, r.to.New)
		if err != nil {
			return nil, err
		}
		if alike {
			renames[r.from.Path], isTarget[r.to.Path] = r.to.Path, true
		}
	}
	return renames, nil
}

// resemblances lists the likely pairs, closest first. An index of lines spares it comparing each file with each.
func (p *Planner) resemblances(deleted, added []object.Change) (all []resemblance, err error) {
	holders, sizes := map[string][]int{}, make([]int, len(deleted))
	for i, c := range deleted {
		lines, err := p.distinctLines(c.Old)
		if err != nil {
			return nil, err
		}
		sizes[i] = len(lines)
		for line := range lines {
			holders[line] = append(holders[line], i)
		}
	}
	for _, c := range added {
		lines, err := p.distinctLines(c.New)
		if err != nil {
			return nil, err
		}
		shared := map[int]int{}
		for line := range lines {
			if len(holders[line]) <= maxHolders {
				for _, i := range holders[line] {
					shared[i]++
				}
			}
		}
		var own []resemblance
		for i, count := range shared {
			own = append(own, resemblance{deleted[i], c, float64(2*count) / float64(sizes[i]+len(lines))})
		}
		slices.SortFunc(own, closestFirst)
		all = append(all, own[:min(len(own), maxSources)]...)
	}
	slices.SortFunc(all, closestFirst)
	return all, nil
}

func closestFirst(a, b resemblance) int {
	return cmp.Or(
		cmp.Compare(b.share, a.share),
		cmp.Compare(a.from.Path, b.from.Path),
		cmp.Compare(a.to.Path, b.to.Path),
	)
}

// distinctLines returns none for a binary file.
func (p *Planner) distinctLines(entry object.Entry) (map[string]bool, error) {
	text, _, err := p.Store.Text(entry)
	lines := make(map[string]bool, len(text))
	for _, line := range text {
		lines[line.Text] = true
	}
	return lines, err
}
