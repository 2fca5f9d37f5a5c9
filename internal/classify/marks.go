package classify

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
)

// Marks is the part of [Branch] that needs no changes: it finds the merges, the
// marked commits and their targets, and calls all other commits real.
//
// It finds a target as `git rebase --autosquash` does: the oldest earlier commit
// with that very subject, or else with that id, or else whose subject starts so.
// Of two commits with one subject and a merge between them, it takes the later.
func Marks(commits []Commit) []Verdict {
	verdicts, subjects := make([]Verdict, len(commits)), make([]string, len(commits))
	bySubject, lastMerge := map[string]int{}, None
	for i, c := range commits {
		v := Verdict{Target: None}
		subjects[i] = message.Oneline(c.Message)
		if marker, name := message.CutMarker(subjects[i]); c.Merge {
			v.Role, lastMerge = Merge, i
		} else if marker != "" {
			target, exact := bySubject[name]
			if !exact {
				target = findLoosely(name, commits[:i], subjects[:i])
			}
			if target != None && verdicts[target].Target != None {
				target = verdicts[target].Target
			}
			v = Verdict{Role: Marked, Marker: marker, Target: target}
		}
		if first, seen := bySubject[subjects[i]]; v.Target == None && (!seen || first < lastMerge) {
			bySubject[subjects[i]] = i
		}
		verdicts[i] = v
	}
	return verdicts
}

func findLoosely(name string, commits []Commit, subjects []string) int {
	const shortestID = 4
	if id := strings.ToLower(name); len(id) >= shortestID && strings.Trim(id, "0123456789abcdef") == "" {
		if i := slices.IndexFunc(commits, func(c Commit) bool { return strings.HasPrefix(string(c.ID), id) }); i >= 0 {
			return i
		}
	}
	merge := None
	for i, subject := range subjects {
		switch {
		case !strings.HasPrefix(subject, name):
		case !commits[i].Merge:
			return i
		default:
			merge = i
		}
	}
	return merge
}
