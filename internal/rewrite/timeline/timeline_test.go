package timeline_test

import (
	"slices"
	"testing"

	"github.com/git-zerg/git-zerg/internal/rewrite/rewritetest"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

const none = timeline.None

// newTimeline has a slot for each set of files, on a base whose f holds the lines 1 to 7.
func newTimeline(t *testing.T, s rewritetest.Store, slots ...string) *timeline.Timeline {
	t.Helper()
	specs := []string{"base | f=1 2 3 4 5 6 7"}
	for _, files := range slots {
		specs = append(specs, "slot | "+files)
	}
	changes, err := s.Changes(s.Chain(nil, specs...)[1:])
	if err != nil {
		t.Fatal(err)
	}
	return timeline.New(s.Store, changes)
}

func partsOf(t *testing.T, line *timeline.Timeline, slot int) []*timeline.Part {
	t.Helper()
	parts, err := line.Parts(slot)
	if err != nil {
		t.Fatal(err)
	}
	return parts
}

func TestWhoOwnsEachPartOfTheLastSlot(t *testing.T) {
	s := rewritetest.New(t)
	for name, c := range map[string]struct {
		slots  []string
		owners []int
	}{
		"lines of the base":     {[]string{"f=a 2 3 4 5 6 7", "f=a 2 3 4 5 6 z"}, []int{none}},
		"the last to write it":  {[]string{"f=a 2 3 4 5 6 7", "f=b 2 3 4 5 6 7", "f=c 2 3 4 5 6 7"}, []int{1}},
		"a line that shifted":   {[]string{"f=1 2 3 4 5 6 z", "f=0 1 2 3 4 5 6 z", "f=0 1 2 3 4 5 6 y"}, []int{0}},
		"through a rename":      {[]string{"f=a 2 3 4 5 6 7", "f= | g=a 2 3 4 5 6 7", "g=b 2 3 4 5 6 7"}, []int{0}},
		"a new file, deleted":   {[]string{"g=1", "h=2", "g="}, []int{0}},
		"one hunk of two":       {[]string{"f=a 2 3 4 5 6 7", "f=a b 3 4 5 6 7", "f=A B 3 4 5 6 7"}, []int{0, 1}},
		"a lock file is single": {[]string{"go.sum=1 2 3 4 5", "go.sum=a 2 3 4 z"}, []int{0}},
	} {
		line := newTimeline(t, s, c.slots...)
		var owners []int
		for _, part := range partsOf(t, line, len(c.slots)-1) {
			trace, err := line.Trace(part, timeline.Back)
			if err != nil {
				t.Fatal(err)
			}
			owners = append(owners, trace.Owner)
		}
		if !slices.Equal(owners, c.owners) {
			t.Errorf("%s: the owners are %v, want %v", name, owners, c.owners)
		}
	}
}

func TestWhatKeepsAPartFromTheFirstSlot(t *testing.T) {
	s := rewritetest.New(t)
	free := []string{"g=1", "h=1", "f=a 2 3 4 5 6 7"}
	for name, c := range map[string]struct {
		slots   []string
		fences  []timeline.Fence
		reaches bool
	}{
		"nothing":                    {free, nil, true},
		"a fence":                    {free, []timeline.Fence{{After: 0}}, false},
		"a fence for another file":   {free, []timeline.Fence{{After: 0, Files: map[string]bool{"g": true}}}, true},
		"a change to its line":       {[]string{"g=1", "f=b 2 3 4 5 6 7", "f=a 2 3 4 5 6 7"}, nil, false},
		"lines that came in its gap": {[]string{"g=1", "f=1 2 3 4 5 6 7 x", "f=1 2 3 4 5 6 7 x y"}, nil, false},
	} {
		line := newTimeline(t, s, c.slots...)
		line.Fences = c.fences
		if reaches, err := line.Reaches(partsOf(t, line, 2)[0], 0); err != nil || reaches != c.reaches {
			t.Errorf("%s: reaches is %v, %v", name, reaches, err)
		}
	}
}

func TestAMoveEditsTheVersionsBetweenAndCanBeTakenBack(t *testing.T) {
	s := rewritetest.New(t)
	for name, c := range map[string]struct {
		from, to    int
		slots, want []string
	}{
		"back": {2, 0,
			[]string{"f=aa 2 3 4 5 6 7", "f=aa 2 3 4 5 6 z", "f=a 2 3 4 5 6 z"},
			[]string{"f=a 2 3 4 5 6 7", "f=a 2 3 4 5 6 z", ""}},
		"ahead": {0, 2,
			[]string{"f=a 2 3 4 5 6 7", "f=a 2 3 4 5 6 z", "g=1"},
			[]string{"", "f=1 2 3 4 5 6 z", "f=a 2 3 4 5 6 z | g=1"}},
		"onto its inverse": {2, 0,
			[]string{"g=1", "h=2", "g="},
			[]string{"", "h=2", ""}},
	} {
		line := newTimeline(t, s, c.slots...)
		check := func(when string, want []string) {
			for slot := range want {
				if got := s.Spell(line.Changes(slot)); got != want[slot] {
					t.Errorf("%s, %s: slot %d does %q, want %q", name, when, slot, got, want[slot])
				}
			}
		}
		undo, err := line.Move([]timeline.Move{{Part: partsOf(t, line, c.from)[0], To: c.to}})
		if err != nil {
			t.Fatal(err)
		}
		check("moved", c.want)
		undo()
		check("taken back", c.slots)
	}
}
