package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/audit"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/rewritetest"
)

const start = "Start | a=1 2 3 4 5 6 | b=x y z"

func outline(f audit.Findings) string {
	if !f.Any() {
		return ""
	}
	return fmt.Sprintf("foreign%v lost%v back%v", f.Foreign, f.Lost, f.Back)
}

// files splits "a=1 2 | b=" as a commit's are.
func files(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, " | ")
}

func TestCheck(t *testing.T) {
	s := rewritetest.New(t)
	base := s.Chain(nil, start)[0]
	for _, c := range []struct {
		name, own string
		// parent is what the parent has changed, and result what the branch now changes in that.
		parent, result string
		resolved       bool
		want           string
	}{
		{name: "both edit a file", own: "a=one 2 3 4 5 6", parent: "a=1 2 3 4 5 six", result: "a=one 2 3 4 5 six"},
		{name: "the parent has a part", own: "a=one 2 3 4 5 six", parent: "a=1 2 3 4 5 six",
			result: "a=one 2 3 4 5 six"},
		{name: "the parent has all", own: "b=", parent: "b="},
		{name: "the parent renames", own: "a=one 2 3 4 5 6", parent: "a= | c=1 2 3 4 5 six",
			result: "c=one 2 3 4 5 six"},
		{name: "the branch renames", own: "a= | c=one 2 3 4 5 6", parent: "a=1 2 3 4 5 six",
			result: "a= | c=one 2 3 4 5 six"},
		{name: "a new file goes with its folder", own: "d/n=new", result: "e/n=new"},
		{name: "the parent removes a line that the branch moves", own: "a=2 3 4 5 6 1", parent: "a=2 3 4 5 6",
			result: "a=2 3 4 5 6 1"},
		{name: "a binary file", own: "b=\x00one", parent: "c=new", result: "b=\x00one"},
		{name: "a resolution", own: "a=one 2 3 4 5 6", parent: "a=uno 2 3 4 5 6",
			result: "a=eins 2 3 4 5 6", resolved: true},

		{name: "the parent's file is deleted", own: "n=new", parent: "c=theirs", result: "n=new | c=",
			want: "foreign[c] lost[] back[]"},
		{name: "the parent's line is reverted", own: "a=one 2 3 4 5 6", parent: "a=1 2 3 4 5 six",
			result: "a=one 2 3 4 5 6",
			want:   "foreign[a] lost[] back[]"},
		{name: "a removed line is back", own: "a=1 3 4 5 6", parent: "a=1 2 3 4 5 six",
			want: "foreign[] lost[a] back[]"},
		{name: "a new file is gone", own: "n=new | m=more", result: "m=more", want: "foreign[] lost[n] back[]"},
		{name: "a binary change is gone", own: "b=\x00one", want: "foreign[] lost[b] back[]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := audit.Move{Commits: s.Chain(base, "Own | "+c.own), Parent: s.TreeWith(base.Tree, files(c.parent)...)}
			if m.Result = s.TreeWith(m.Parent, files(c.result)...); c.resolved {
				r := audit.Resolution{Base: base.Tree, Ours: m.Commits[0].Tree, Theirs: m.Parent, Tree: m.Result}
				m.Resolutions = append(m.Resolutions, r)
			}
			got, err := audit.New(s.Repo, s.Store).Check(t.Context(), m)
			if err != nil || outline(got) != c.want {
				t.Errorf("got %q, %v; want %q", outline(got), err, c.want)
			}
		})
	}
}

func TestWhatWasDroppedStaysOut(t *testing.T) {
	s := rewritetest.New(t)
	base := s.Chain(nil, start)[0]
	taken := s.Chain(base, "Add a key | key=hunter2", "Add n | n=new")
	m := audit.Move{Before: base.Tree, Parent: base.Tree, Result: taken[1].Tree, Commits: taken}
	m.Dropped = map[object.ID]bool{taken[0].ID: true}
	got, err := audit.New(s.Repo, s.Store).Check(t.Context(), m)
	if want := "foreign[] lost[] back[key]"; err != nil || outline(got) != want {
		t.Errorf("got %q, %v; want %q", outline(got), err, want)
	}
}

func TestCheckLanding(t *testing.T) {
	s := rewritetest.New(t)
	base := s.Chain(nil, start)[0]
	for _, c := range []struct {
		name, own, before, step string
		landed                  bool
	}{
		{"a squash", "a=one 2 3 4 5 6 | n=new", "a=1 2 3 4 5 six", "a=one 2 3 4 5 six | n=new", true},
		{"the last step of a rebase", "a=one 2 3 4 5 6 | n=new", "n=new", "a=one 2 3 4 5 6", true},
		{"under a new name", "a=one 2 3 4 5 6", "a= | c=1 2 3 4 5 6", "c=one 2 3 4 5 6", true},
		{"only a part", "a=one 2 3 4 5 6 | n=new", "m=more", "n=new", false},
		{"the step before made it", "a=1 3 4 5 6", "a=1 3 4 5 6", "a=1 3 4 5 six", false},
		{"a rename is no deletion", "b=", "m=more", "b= | c=x y z", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			step := s.Chain(base, "Before | "+c.before, "Step | "+c.step)[1]
			got, err := audit.New(s.Repo, s.Store).CheckLanding(t.Context(), s.Chain(base, "Own | "+c.own), step)
			if err != nil || got.Any() == c.landed {
				t.Errorf("got %q, %v; want landed to be %t", outline(got), err, c.landed)
			}
		})
	}
}
