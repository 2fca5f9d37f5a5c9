package plan

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// graph makes commits from words such as "m:ab", a commit m with parents a and b.
func graph(words string) (commits []*object.Commit) {
	for word := range strings.FieldsSeq(words) {
		c := &object.Commit{ID: object.ID(word[:1])}
		for _, parent := range word[2:] {
			c.Parents = append(c.Parents, object.ID(parent))
		}
		commits = append(commits, c)
	}
	return commits
}

func TestStretches(t *testing.T) {
	// A stretch is in brackets if it is fixed, and in parentheses if it was merged in.
	for commits, want := range map[string]string{
		"a:0 b:a c:b":               "abc",
		"a:0 b:a m:b1 c:m d:c":      "ab [m] cd",
		"a:0 s:a t:s b:a m:bt":      "a (st) b [m]",
		"a:0 r: s:r m:as n:m1 c:n":  "a ([r]) (s) [m] [n] c",
		"s:0 t:1 m:0st a:m b:a c:b": "(s) (t) [m] abc",
	} {
		var got []string
		for _, s := range New(graph(commits)).Stretches {
			text := ""
			for _, c := range s.Commits {
				text += string(c.ID)
			}
			if s.Fixed {
				text = "[" + text + "]"
			}
			if !s.Own {
				text = "(" + text + ")"
			}
			got = append(got, text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", commits, got, want)
		}
	}
}

func TestMovedAndReplaced(t *testing.T) {
	for _, c := range []struct{ order, moved, replaced string }{
		{"abcd", "", ""},
		{"adbc", "d", "bcdm"},
		{"bcda", "a", "abcdm"},
		{"abc", "", "dm"},
	} {
		p := New(graph("a:0 b:a c:b d:c s:0 m:ds"))
		s := p.Stretches[0]
		s.Groups = nil
		for _, id := range c.order {
			s.Groups = append(s.Groups, &Group{Lead: p.Commit(object.ID(id))})
		}
		var moved, replaced object.ID
		for g := range p.Moved(s) {
			moved += g.Lead.ID
		}
		for _, id := range slices.Sorted(maps.Keys(p.Replaced())) {
			replaced += id
		}
		if string(moved) != c.moved || string(replaced) != c.replaced {
			t.Errorf("%s: moved %q and replaced %q", c.order, moved, replaced)
		}
	}
}

func TestCompose(t *testing.T) {
	const ann, bo = "Ann <ann@x> 1 +0000", "Bo <bo@x> 1 +0000"
	lead := &object.Commit{Author: ann, Message: "lead\n\n\n# why \n\nRefs: #1"}
	for _, c := range []struct {
		author     object.Ident
		keep       Keep
		text, want string
	}{
		{ann, KeepTrailers, "s\n\nbody\n\nRefs: #1\n", lead.Message},
		{"Annie <ANN@x> 2 +0000", KeepBody, "wip\n", lead.Message},
		{ann, KeepTrailers, "s\n\nbody\n\nRefs: #2\n", "lead\n\n# why\n\nRefs: #1\nRefs: #2\n"},
		{ann, KeepBody, "s\n\nbody\n", "lead\n\n# why\n\nbody\n\nRefs: #1\n"},
		{ann, KeepAll, "s\n\nbody\n", "lead\n\n# why\n\ns\n\nbody\n\nRefs: #1\n"},
		{ann, Replace, "amend! lead\n\nnew\n\nbody\n", "new\n\nbody\n\nRefs: #1\n"},
		{ann, Replace, "amend! lead\n", lead.Message},
		{bo, KeepBody, "wip\n", "lead\n\n# why\n\nRefs: #1\nCo-authored-by: Bo <bo@x>\n"},
	} {
		g := Group{Lead: lead, Folds: []Fold{{Commit: &object.Commit{Author: c.author, Message: c.text}, Keep: c.keep}}}
		if got := g.Text(); got != c.want {
			t.Errorf("folding %q gave %q, want %q", c.text, got, c.want)
		}
	}
}
