package oplog

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
)

func openStore(t *testing.T) *odb.Store {
	gittest.Isolate(t)
	repo, err := git.Open(t.Context(), gittest.New(t).Dir)
	if err != nil {
		t.Fatal(err)
	}
	store := odb.New(t.Context(), repo, scratch.New(repo))
	t.Cleanup(store.Close)
	return store
}

func sample() Entry {
	id := func(digit string) object.ID { return object.ID(strings.Repeat(digit, 40)) }
	return Entry{
		Format: 1, Time: time.Date(2026, 1, 2, 3, 4, 5, 6, time.UTC), Command: "tidy", Branch: "refs/heads/topic", Summary: "3 commits to 2",
		Refs: []git.RefUpdate{{Name: "refs/heads/topic", Old: id("1"), New: id("2")}, {Name: "refs/heads/caf\xe9", New: id("2")}},
	}
}

func TestFormat1(t *testing.T) {
	stored, err := os.ReadFile("testdata/entry-v1.commit")
	if err != nil {
		t.Fatal(err)
	}
	store, want := openStore(t), sample()
	update, err := Add(store, nil, want)
	written, _ := store.Get(update.New)
	name := "refs/zerg/ops/1767323045000000006-" + string(update.New)
	if err != nil || update.Name != name || string(written.Data) != string(stored) {
		t.Fatalf("wrote %s (%v):\n%s", update.Name, err, written.Data)
	}
	want.ID = update.New
	if got, err := Read(store, git.Refs{update.Name: {ID: update.New}}); err != nil || !reflect.DeepEqual(got, []Entry{want}) {
		t.Errorf("read %+v (%v)", got, err)
	}
}

func TestUnreadableEntries(t *testing.T) {
	for data, want := range map[string]string{`{"format":2,"refs":7}`: "newer git-zerg", `{"format":1}`: "damaged", `{`: "damaged"} {
		if _, err := parse("ref", &object.Commit{Message: "subject\n\n" + data}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", data, err)
		}
	}
}

func TestLogKeepsItsOrderAndItsBound(t *testing.T) {
	store, refs := openStore(t), git.Refs{}
	var newestFirst []string
	for i := range 300 {
		e := sample()
		e.Time, e.Summary = e.Time.Add(-time.Duration(i)*time.Hour), fmt.Sprint(i) // the clock goes back
		update, _ := Add(store, refs, e)
		for _, name := range Expired(store, refs) {
			delete(refs, name)
		}
		refs[update.Name], newestFirst = git.Ref{ID: update.New}, slices.Insert(newestFirst, 0, e.Summary)
	}
	entries, err := Read(store, refs)
	if err != nil || len(entries) < keep || len(entries) > keep+batch {
		t.Fatalf("%d entries (%v)", len(entries), err)
	}
	for i, e := range entries {
		if e.Summary != newestFirst[i] {
			t.Fatalf("entry %d is %s, want %s", i, e.Summary, newestFirst[i])
		}
	}
}

func TestEachBranchKeepsItsLastOperations(t *testing.T) {
	store, tip := openStore(t), object.ID(strings.Repeat("3", 40))
	refs := git.Refs{"refs/heads/quiet": {ID: "4"}, "refs/heads/busy": {ID: "5"}, "refs/heads/new-name": {ID: tip}}
	for _, branch := range []string{"quiet", "deleted", "renamed", "busy", "busy", "busy", "busy", "busy", "busy"} {
		for i := range 30 {
			e := sample()
			e.Branch, e.Refs = branch, e.Refs[:1]
			e.Refs[0].Name = git.BranchPrefix + branch
			if branch == "renamed" && i == 29 {
				e.Refs[0].New = tip
			}
			update, _ := Add(store, refs, e)
			for _, name := range Expired(store, refs) {
				delete(refs, name)
			}
			refs[update.Name] = git.Ref{ID: update.New}
		}
	}
	entries, err := Read(store, refs)
	left := map[string]int{}
	for _, e := range entries {
		left[e.Branch]++
	}
	if err != nil || left["quiet"] != keepPerBranch || left["renamed"] != keepPerBranch || left["deleted"] != 0 || left["busy"] > keep+2*batch {
		t.Errorf("left %v (%v)", left, err)
	}
}

func TestRecordsKeepNamesThatAreNotUTF8(t *testing.T) {
	store, e := openStore(t), sample()
	e.Config = []git.ConfigChange{{Key: "branch.caf\xe9.zerg-parent", Old: `"quoted"`, New: "th\xe9"}}
	update, _ := Add(store, nil, e)
	if got, err := Read(store, git.Refs{update.Name: {ID: update.New}}); err != nil || !slices.Equal(got[0].Config, e.Config) {
		t.Errorf("read %+v (%v)", got, err)
	}
}
