package past

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

func id(n int) object.ID { return object.ID(fmt.Sprintf("%040d", n)) }

func ids(numbers ...int) (list []object.ID) {
	for _, n := range numbers {
		list = append(list, id(n))
	}
	return list
}

func add(t *testing.T, repo *git.Repo, steps ...Step) {
	t.Helper()
	for _, s := range steps {
		if err := Add(repo, "topic", s); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFormat1(t *testing.T) {
	repo := &git.Repo{CommonDir: "testdata"}
	want := Steps{
		{Operation: id(8), Kind: Undo, From: id(2), To: id(1), Undoes: ids(9)},
		{
			Operation: id(9), Kind: Sync, From: id(1), To: id(2), Replaced: map[object.ID]object.ID{id(1): id(2)},
			Dropped: ids(3), Blobs: ids(4), Kept: ids(5), TookIn: id(6), Undone: true,
		},
	}
	if got := Read(repo, "topic"); !reflect.DeepEqual(got, want) {
		t.Errorf("read %+v", got)
	}
	seen := []Sighting{{id(2), true}, {id(1), false}}
	if got := Seen(repo, "refs/remotes/origin/topic"); !reflect.DeepEqual(got, seen) {
		t.Errorf("seen %+v", got)
	}
}

func TestUndoAndRedo(t *testing.T) {
	repo := &git.Repo{CommonDir: t.TempDir()}
	drop := Step{Operation: id(91), Replaced: map[object.ID]object.ID{id(2): id(3)}, Dropped: ids(7)}
	add(t, repo, Step{Operation: id(90), Replaced: map[object.ID]object.ID{id(1): id(2)}}, drop)
	check := func(now int, dropped bool) {
		t.Helper()
		steps := Read(repo, "topic")
		if steps.Replacements()[id(1)] != id(now) || steps.Verdicts().Drops(id(7)) != dropped {
			t.Errorf("replacements %v, verdicts %v", steps.Replacements(), steps.Verdicts())
		}
	}
	check(3, true)
	add(t, repo, Step{Operation: id(92), Undoes: ids(91)})
	check(2, false)
	add(t, repo, drop) // another operation files it again
	check(2, false)
	add(t, repo, Step{Operation: id(93), Undoes: ids(92)})
	check(3, true)
}

func TestDamageCostsOnlyItsLine(t *testing.T) {
	repo := &git.Repo{CommonDir: t.TempDir()}
	add(t, repo, Step{To: id(1)}, Step{To: "--all"}, Step{To: id(2)})
	path := fileOf(repo, "refs/heads/topic")
	info, _ := os.Stat(path)
	if err := os.Truncate(path, info.Size()-5); err != nil {
		t.Fatal(err)
	}
	add(t, repo, Step{To: id(3)})
	if got := Read(repo, "topic"); !reflect.DeepEqual(got, Steps{{To: id(3)}, {To: id(1)}}) {
		t.Errorf("read %+v", got)
	}
}

func TestAFullFileKeepsTheNewestStepsAndAllVerdicts(t *testing.T) {
	repo := &git.Repo{CommonDir: t.TempDir()}
	add(t, repo, Step{Dropped: ids(1, 2), Blobs: ids(3)}, Step{Kept: ids(2)})
	long := map[object.ID]object.ID{}
	for n := range 2 * maxIDs {
		long[id(n)] = id(n + 1)
	}
	for n := range 20 {
		add(t, repo, Step{To: id(n), Replaced: long})
		if info, _ := os.Stat(fileOf(repo, "refs/heads/topic")); info.Size() > maxSize {
			t.Fatalf("%d bytes", info.Size())
		}
	}
	steps := Read(repo, "topic")
	want := Verdicts{id(1): false, id(2): true, id(3): false}
	if steps[0].To != id(19) || !maps.Equal(steps.Verdicts(), want) {
		t.Errorf("newest %s, verdicts %v", steps[0].To, steps.Verdicts())
	}
}

func TestSweepWaits(t *testing.T) {
	repo, later := &git.Repo{CommonDir: t.TempDir()}, time.Now().Add(keptFor+time.Hour)
	add(t, repo, Step{To: id(1)})
	Sweep(repo, nil, time.Now())
	Sweep(repo, git.Refs{"refs/heads/topic": {}}, later)
	if len(Read(repo, "topic")) != 1 {
		t.Fatal("removed too early")
	}
	if Sweep(repo, nil, later); len(Read(repo, "topic")) != 0 {
		t.Error("not removed")
	}
}
