package shape

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
)

// maxHeirs is the most files of a commit among which the text of one that it deletes is looked for.
const maxHeirs = 20

// lineage is what each commit of a straight line changes and renames. A file that one commit
// rewrites and the next renames looks like two files from the ends of the branch.
type lineage struct {
	commits []*object.Commit
	changes [][]object.Change
	// renames map old paths to new ones.
	renames []map[string]string
}

func readLineage(p *planner.Planner) (l lineage, err error) {
	l.commits, l.renames = p.Commits, make([]map[string]string, len(p.Commits))
	if l.changes, err = p.Store.Changes(p.Commits); err != nil {
		return l, err
	}
	for i, changes := range l.changes {
		if l.renames[i], err = p.Renames(changes); err != nil {
			return l, err
		}
	}
	return l, nil
}

// addRenames pairs each deleted file of the whole change with the added one that the commits renamed it to.
func (l lineage) addRenames(renames map[string]string, changes []object.Change) {
	free := map[string]bool{}
	for _, c := range changes {
		free[c.Path] = !c.Old.Exists()
	}
	for _, to := range renames {
		free[to] = false
	}
	for _, c := range changes {
		if c.New.Exists() || renames[c.Path] != "" {
			continue
		}
		to := c.Path
		for _, own := range l.renames {
			if next := own[to]; next != "" {
				to = next
			}
		}
		if free[to] && !strings.HasPrefix(to, c.Path+"/") && !strings.HasPrefix(c.Path, to+"/") {
			renames[c.Path], free[to] = to, false
		}
	}
}

// fate is the step of the whole change in which a commit's change of a file ends up.
type fate struct {
	step *step
	// mover is set if the file is gone, and that commit has worked its text into the step's.
	mover *object.Commit
}

// fates gives, for each commit, the fate of each of its paths that has one. It goes from the tip backwards.
func (c *Change) fates(l lineage) ([]map[string]fate, error) {
	now := map[string]fate{}
	for _, f := range c.files {
		if s := f.steps[0]; !s.uncommitted {
			now[s.oldPath], now[s.Path] = fate{step: s}, fate{step: s}
		}
	}
	ends, fates := maps.Clone(now), make([]map[string]fate, len(l.commits))
	for i, changes := range slices.Backward(l.changes) {
		fates[i] = map[string]fate{}
		for _, change := range changes {
			if _, lasts := ends[change.Path]; lasts || change.New.Exists() {
				continue
			}
			if to := l.renames[i][change.Path]; to != "" {
				now[change.Path] = now[to]
				continue
			}
			heir, err := c.heirOf(change, changes)
			if err != nil {
				return nil, err
			}
			now[change.Path] = fate{step: now[heir].step, mover: cmp.Or(now[heir].mover, l.commits[i])}
		}
		for _, change := range changes {
			if f := now[change.Path]; f.step != nil {
				fates[i][change.Path] = f
			}
		}
	}
	return fates, nil
}

// heirOf returns the file to which a commit adds most of the words of one that it deletes, or "".
// That is too weak a sign to show a rename by, but enough not to call somebody's work lost.
func (c *Change) heirOf(deleted object.Change, changes []object.Change) (heir string, err error) {
	if len(changes) > maxHeirs {
		return "", nil
	}
	lines, err := changedLines(c.store, deleted)
	if err != nil {
		return "", err
	}
	words := wordsOf(lines, false)
	most := len(words) / 2
	for _, other := range changes {
		if lines, err = changedLines(c.store, other); err != nil {
			return "", err
		}
		shared := wordsOf(lines, true)
		maps.DeleteFunc(shared, func(word string, _ bool) bool { return !words[word] })
		if len(shared) > most {
			heir, most = other.Path, len(shared)
		}
	}
	return heir, nil
}

func wordsOf(lines []lineChange, added bool) map[string]bool {
	words := map[string]bool{}
	for _, l := range lines {
		if l.added == added {
			for _, word := range Words(l.text) {
				words[word] = true
			}
		}
	}
	return words
}

// Words returns the runs of letters and digits in a text, in lower case.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
