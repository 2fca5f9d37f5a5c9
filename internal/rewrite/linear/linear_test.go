package linear_test

import (
	"slices"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/rewritetest"
)

func newMaker(s rewritetest.Store) linear.Maker {
	return linear.Maker{Repo: s.Repo, Store: s.Store, Merger: merge.New(s.Repo, s.Store)}
}

// checkLine compares a line's commits, written as the store's Chain reads them, and the kinds of its events.
func checkLine(t *testing.T, s rewritetest.Store, line *linear.Line, commits []string, events []linear.Kind) {
	t.Helper()
	changes, err := s.Changes(line.Commits)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for i, c := range line.Commits {
		got = append(got, c.Subject()+" | "+s.Spell(changes[i]))
	}
	var kinds []linear.Kind
	for _, e := range line.Events {
		kinds = append(kinds, e.Kind)
	}
	if !slices.Equal(got, commits) || !slices.Equal(kinds, events) {
		t.Errorf("got %q with the events %v, want %q with %v", got, kinds, commits, events)
	}
}

func TestStraighten(t *testing.T) {
	s := rewritetest.New(t)
	fork := s.Chain(nil, "Start | f=1 2 3 4 5")[0]
	for name, c := range map[string]struct {
		base    string
		commits []string
		final   []string
		want    []string
		events  []linear.Kind
	}{
		"a clean replay": {
			base: "Theirs | f=1 2 3 4 z", commits: []string{"Ours | f=a 2 3 4 5"}, final: []string{"f=a 2 3 4 z"},
			want: []string{"Ours | f=a 2 3 4 z"},
		},
		"a conflict takes its lines from the final tree, and no later ones": {
			base:    "Theirs | f=t 2 3 4 5",
			commits: []string{"Top | f=a 2 3 4 5", "End | f=a 2 3 4 z"}, final: []string{"f=both 2 3 4 z"},
			want: []string{"Top | f=both 2 3 4 5", "End | f=both 2 3 4 z"}, events: []linear.Kind{linear.Resolved},
		},
		"what the base has already goes": {
			base: "Theirs | g=1", commits: []string{"Same | g=1", "More | h=2"}, final: []string{"h=2"},
			want: []string{"More | h=2"}, events: []linear.Kind{linear.Emptied},
		},
		"a commit that was always empty stays": {
			base: "Theirs | g=1", commits: []string{"Release"}, want: []string{"Release | "},
		},
	} {
		t.Run(name, func(t *testing.T) {
			onto, commits := s.Chain(fork, c.base)[0], s.Chain(fork, c.commits...)
			line, err := newMaker(s).Straighten(t.Context(), commits, onto, s.TreeWith(onto.Tree, c.final...))
			if err != nil {
				t.Fatal(err)
			}
			checkLine(t, s, line, c.want, c.events)
			if line.Commits[0].Parents[0] != onto.ID || line.Places[commits[len(commits)-1].ID] != line.Tip {
				t.Errorf("the line does not go from the new base to the place of the old tip: %+v", line)
			}
		})
	}
}

func TestRetreeKeepsWhatDoesNotChangeAndDropsWhatIsEmptied(t *testing.T) {
	s := rewritetest.New(t)
	commits := s.Chain(nil, "Start | f=1", "Before | a=1", "Both | b=1 | secret=1", "Only | secret=2", "After | c=1")[1:]
	line, err := newMaker(s).Retree(commits, nil, func(c *object.Commit) (object.ID, error) {
		return s.TreeWith(c.Tree, "secret="), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"Before | a=1", "Both | b=1", "After | c=1"}
	checkLine(t, s, line, want, []linear.Kind{linear.Changed, linear.Emptied})
	if line.Commits[0].ID != commits[0].ID || line.Places[commits[2].ID] != line.Commits[1].ID {
		t.Errorf("the places are %v", line.Places)
	}
}
