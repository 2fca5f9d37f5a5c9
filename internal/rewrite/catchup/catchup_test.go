package catchup_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

func TestMove(t *testing.T) {
	for _, test := range []struct {
		name string
		// Each commit is the files that it sets, such as "a=1 b=2", which is also its subject.
		topic, main []string
		want        string
	}{
		{"other work on main", []string{"a=1", "b=1"}, []string{"c=1"}, "keep a=1; keep b=1"},
		{"a start that was squashed", []string{"a=1", "a=2", "b=1"}, []string{"a=2"}, "landed a=1; landed a=2; keep b=1"},
		{"landed, and changed since", []string{"a=1", "b=1"}, []string{"a=1", "a=9"}, "landed a=1; keep b=1"},
		{"one commit picked", []string{"a=1", "b=1"}, []string{"b=1"}, "landed b=1; keep a=1"},
		{"all squashed", []string{"a=1", "b=1"}, []string{"a=1 b=1"}, "landed a=1; landed b=1"},
		{"landed, and reverted", []string{"f=1"}, []string{"f=1", "f=0"}, "keep f=1"},
		{"the same lines", []string{"f=1"}, []string{"f=2"}, "conflict in f"},
	} {
		t.Run(test.name, func(t *testing.T) {
			gittest.Isolate(t)
			r := gittest.New(t)
			commit := func(specs ...string) {
				for _, spec := range specs {
					r.Commit(spec, strings.FieldsFunc(spec, func(c rune) bool { return c == ' ' || c == '=' })...)
				}
			}
			commit("f=0")
			r.Git("branch", "topic")
			commit("unrelated=1")
			commit(test.main...)
			r.Git("switch", "-q", "topic")
			commit(test.topic...)
			if got := outline(moveTopic(t, r.Dir)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func moveTopic(t *testing.T, dir string) (*catchup.Move, error) {
	t.Helper()
	ctx := t.Context()
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	refs, err := repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	snapshot, err := stack.Read(ctx, repo, refs, stack.Query{Branch: "topic"})
	if err != nil {
		return nil, err
	}
	store, done := odb.NewForReading(ctx, repo)
	t.Cleanup(done)
	if err := snapshot.Compare(ctx, store, snapshot.Branches); err != nil {
		return nil, err
	}
	p := catchup.Planner{Maker: linear.Maker{Repo: repo, Store: store, Merger: merge.New(repo, store)}, Snapshot: snapshot}
	tip := snapshot.Trunk.Tip
	return p.Move(ctx, snapshot.Subject, catchup.Place{Tip: tip, Name: "main", NearestStored: tip})
}

func outline(m *catchup.Move, err error) string {
	if conflict, ok := errors.AsType[*merge.Unsettled](err); ok {
		return "conflict in " + strings.Join(conflict.Paths(), ", ")
	} else if err != nil {
		return err.Error()
	}
	var parts []string
	for _, l := range m.Landed {
		parts = append(parts, "landed "+l.Commit.Subject())
	}
	if m.Line != nil {
		for _, c := range m.Line.Commits {
			parts = append(parts, "keep "+c.Subject())
		}
	}
	return strings.Join(parts, "; ")
}
