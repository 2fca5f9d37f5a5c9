package git_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

func TestRangeGivesExactCommits(t *testing.T) {
	gittest.Isolate(t)
	r := gittest.New(t)
	fork := r.Commit("start")
	r.Git("switch", "-qc", "topic")
	long := strings.Repeat("a long line of a long message\n", 30_000)
	messages := []string{"plain\n\n  indented\n\n\n# hash", "trailing space \n\n", "\nblank first", "crlf\r\n\r\nbody\r", "tab\tbed"}
	for range 6 { // together, more than one listing keeps
		messages = append(messages, long)
	}
	var ids []object.ID
	for _, message := range append(messages, "last") {
		ids = append(ids, object.ID(r.Commit(message)))
	}

	repo, err := git.Open(t.Context(), r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	rng, err := repo.RangeOf(t.Context(), "topic", ids[len(ids)-1], git.Base{Tips: []object.ID{object.ID(fork)}})
	if err != nil || !slices.Equal(rng.IDs, ids) || rng.Fork != object.ID(fork) {
		t.Fatalf("got %v on %v, %v; want %v on %v", rng.IDs, rng.Fork, err, ids, fork)
	}
	if _, ok := rng.Objects[ids[0]]; !ok {
		t.Error("an ordinary commit did not come with the list")
	}
	if _, ok := rng.Objects[ids[len(ids)-1]]; ok {
		t.Error("the list kept commits past its bound")
	}
	for id, o := range rng.Objects {
		if repo.Format.Hash(o) != id {
			t.Errorf("%s came with other bytes than it has", id)
		}
	}
	commits, err := repo.RangeCommits(t.Context(), rng)
	if err != nil {
		t.Fatal(err)
	}
	for i, message := range messages {
		if commits[i].Message != message+"\n" {
			t.Errorf("message %d is %.40q, want %.40q", i, commits[i].Message, message+"\n")
		}
	}
}

func TestEachCommitOfALongBranchHasItsChanges(t *testing.T) {
	gittest.Isolate(t)
	r := gittest.New(t)
	var stream strings.Builder
	for i := range 21 {
		fmt.Fprintf(&stream, "commit refs/heads/long\ncommitter A <a@example.com> 1 +0000\ndata 0\nM 644 inline %d\ndata 0\n", i)
	}
	repo, err := git.Open(t.Context(), r.Dir)
	if err == nil {
		err = repo.Command(t.Context(), "fast-import", "--quiet").Input(stream.String()).Run()
	}
	if err != nil {
		t.Fatal(err)
	}
	var ids []object.ID
	for id := range strings.FieldsSeq(r.Git("rev-list", "--reverse", "long")) {
		ids = append(ids, object.ID(id))
	}
	changes, err := repo.CommitChanges(t.Context(), ids)
	if err != nil || len(changes) != 21 {
		t.Fatalf("got the changes of %d commits, %v", len(changes), err)
	}
	for i, id := range ids {
		if len(changes[id]) != 1 || changes[id][0].Path != fmt.Sprint(i) {
			t.Errorf("commit %d changes %+v", i, changes[id])
		}
	}
}
