package offer

import (
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// A scene is the stack main ← a ← b ← c, all of it pushed, with the user on c.
type scene struct {
	Facts
	a, b, c *stack.Branch
}

func newScene() *scene {
	s := &scene{Facts: Facts{Usual: "main", View: connection.View{
		Repo: &git.Repo{}, Refs: git.Refs{}, Snapshot: &stack.Snapshot{}, Pulls: map[string]Pulls{},
		Route: &route.Route{BaseRemote: "origin", Dialect: forge.Dialect{Noun: "pull request", PullMark: "#"}},
	}}}
	s.Snapshot.Trunk = stack.Trunk{Name: "main"}
	add := func(name string, parent *stack.Branch) *stack.Branch {
		tip := object.ID(strings.Repeat(name, 40))
		b := &stack.Branch{Name: name, Tip: tip, Parent: parent, Trunk: s.Snapshot.Trunk, Owner: stack.OwnerYou}
		b.Commits, b.Remote.Name, b.Remote.Tip = []object.ID{tip}, name, tip
		if parent != nil {
			b.Fork, parent.Children = parent.Tip, []*stack.Branch{b}
		}
		s.Snapshot.Branches, s.Refs[git.RemotePrefix+"origin/"+name] = append(s.Snapshot.Branches, b), git.Ref{ID: tip}
		return b
	}
	s.a = add("a", nil)
	s.b = add("b", s.a)
	s.c = add("c", s.b)
	s.Snapshot.Subject = s.c
	return s
}

func (s *scene) unpush(b *stack.Branch) {
	b.Remote.Tip = ""
	delete(s.Refs, git.RemotePrefix+"origin/"+b.Name)
}

func (s *scene) close(b *stack.Branch, tip object.ID) {
	s.Pulls[b.Name] = Pulls{Head: b.Name, Closed: &forge.Pull{Number: 2, Base: b.Parent.Name, Tip: string(tip)}}
}

func (s *scene) merge(b *stack.Branch) {
	s.Pulls[b.Name] = Pulls{Head: b.Name, Merged: &forge.Pull{Number: 1, Base: "main"}}
	b.Pulls.Merged, b.MergedThrough = &stack.Pull{Number: 1, Base: "main", Head: b.Tip}, b.Tip
}

func TestBase(t *testing.T) {
	for name, c := range map[string]struct {
		change      func(*scene)
		into, start string
	}{
		"its parent":                  {func(*scene) {}, "b", "c"},
		"past a local parent":         {func(s *scene) { s.unpush(s.b) }, "a", "b"},
		"past two":                    {func(s *scene) { s.unpush(s.a); s.unpush(s.b) }, "main", "a"},
		"a local parent, in a stack":  {func(s *scene) { s.unpush(s.b); s.Commands.Stack = true }, "b", "c"},
		"past a closed one":           {func(s *scene) { s.close(s.b, s.b.Tip) }, "a", "b"},
		"past a merged one":           {func(s *scene) { s.merge(s.b) }, "a", "c"},
		"past one that has landed":    {func(s *scene) { s.b.Landed.Whole = true }, "a", "c"},
		"the one that the user names": {func(s *scene) { s.Base = "a" }, "a", "b"},
		"the one that it has": {func(s *scene) {
			s.Pulls["c"] = Pulls{Head: "c", Open: &forge.Pull{Number: 3, Base: "a"}}
		}, "a", "c"},
	} {
		s := newScene()
		c.change(s)
		if got := spanOf(s.Facts, s.c); got.into != c.into || got.start.Name != c.start {
			t.Errorf("%s: into %s from %s, want into %s from %s", name, got.into, got.start.Name, c.into, c.start)
		}
	}
}

func TestWhyTheMiddleOfAStackIsSkipped(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*scene)
		want   string // how the reason starts
	}{
		"as a rule":           {func(*scene) {}, ""},
		"the run ends below":  {func(s *scene) { s.Commands.Upto = "a" }, "the run ends at a"},
		"the run ends there":  {func(s *scene) { s.Commands.Upto = "b" }, ""},
		"the run ends above":  {func(s *scene) { s.Commands.Upto = "c" }, ""},
		"merged":              {func(s *scene) { s.merge(s.b) }, "#1 was merged"},
		"empty":               {func(s *scene) { s.b.Commits = nil }, "it has no commits"},
		"shared":              {func(s *scene) { s.b.Owner = stack.OwnerShared }, "it is shared"},
		"closed":              {func(s *scene) { s.close(s.b, s.b.Tip) }, "#2 was closed"},
		"closed, and on it":   {func(s *scene) { s.close(s.b, s.b.Tip); s.Snapshot.Subject = s.b }, ""},
		"closed for its base": {func(s *scene) { s.close(s.b, s.b.Tip); s.merge(s.a) }, ""},
		"a namesake's":        {func(s *scene) { s.close(s.b, object.ID(strings.Repeat("f", 40))) }, ""},
		"in a fork":           {func(s *scene) { s.FromFork = true; s.unpush(s.a) }, "it waits until a is merged"},
	} {
		s := newScene()
		s.Commands.Stack = true
		c.change(s)
		got, _ := whySkipped(s.Facts, s.b, spanOf(s.Facts, s.b))
		if !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}
