package classify

import "slices"

// maxRenameCandidates is the most deleted files that an added one is compared with by lines.
const maxRenameCandidates = 20

// edit is a change, or a deletion and an addition that together are a rename.
type edit struct {
	Change
	oldPath string
}

// pairRenames makes one edit of each renamed file, so that it does not count as
// the work of whoever moved it. Its hunk has the lines that came and went.
func pairRenames(changes []Change) []edit {
	var deleted []Change
	for _, c := range changes {
		if c.New == "" {
			deleted = append(deleted, c)
		}
	}
	edits, moved := make([]edit, 0, len(changes)), map[string]bool{}
	for _, c := range changes {
		e := edit{c, c.Path}
		if c.Old == "" {
			if i, hunks := findSource(c, deleted); i != None {
				e.oldPath, e.Old, e.Hunks = deleted[i].Path, deleted[i].Old, hunks
				moved[e.oldPath], deleted = true, slices.Delete(deleted, i, i+1)
			}
		}
		edits = append(edits, e)
	}
	return slices.DeleteFunc(edits, func(e edit) bool { return moved[e.Path] })
}

// findSource returns the deleted file that an added one has most of its lines from, or None.
func findSource(added Change, deleted []Change) (int, []Hunk) {
	if i := slices.IndexFunc(deleted, func(c Change) bool { return c.Old == added.New }); i >= 0 {
		return i, nil
	}
	for i, c := range deleted[:min(len(deleted), maxRenameCandidates)] {
		if len(c.Hunks) == 0 || len(added.Hunks) == 0 {
			continue
		}
		before, after := trimmed(c.Hunks[0].Removed), trimmed(added.Hunks[0].Added)
		if h := (Hunk{Removed: without(before, after), Added: without(after, before)}); 2*len(h.Added) < len(after) {
			return i, []Hunk{h}
		}
	}
	return None, nil
}

func without(lines, others []string) []string {
	unwanted := make(map[string]bool, len(others))
	for _, line := range others {
		unwanted[line] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return unwanted[line] })
}
