package stress

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/replay"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
)

// The runners are called directly, because the command would refuse the many
// random scripts that end on another tree.
func TestMemoryRunnerAgreesWithGitRebase(t *testing.T) {
	gittest.Isolate(t)
	wanted := []string{"conflict", "clean", "clean, contents merged by us", "clean, merged by git"}
	forSeeds(t, 32, wanted, func(t *testing.T, r *rand.Rand, seen *tally) {
		b := newBranch(r)
		b.linesOnly = r.IntN(2) == 0
		for range 4 + r.IntN(5) {
			b.realCommit()
		}
		repo := b.create(t)
		configure(r, repo)
		commits := strings.Fields(repo.Git("rev-list", "--reverse", "topic"))
		for range 2 {
			todo := randomScript(r, commits[1:])
			ours := runScript(t, repo, commits[0], todo, memoryRunner)
			theirs := runScript(t, repo, commits[0], todo, gitRunner)
			same(t, todo.Todo()+"gives in memory", ours.String(), theirs.String())
			seen.add(ours.kind())
		}
		fsck(t, repo)
	})
}

// configure gives half of the repositories settings that bear on merging.
func configure(r *rand.Rand, repo *gittest.Repo) {
	if r.IntN(2) == 0 {
		return
	}
	key, value, _ := strings.Cut(oneOf(r, "merge.renames=false", "merge.directoryRenames=true", "merge.directoryRenames=false",
		"merge.conflictStyle=zdiff3", "merge.renormalize=true", "diff.algorithm=myers", "core.autocrlf=true", "core.fileMode=false"), "=")
	repo.Git("config", key, value)
	repo.Write(".git/info/attributes", oneOf(r, "", "* text=auto\n", "* merge=union\n", "*.txt binary\n"))
}

func randomScript(r *rand.Rand, commits []string) (todo script.Script) {
	commits = slices.Clone(commits)
	for range 1 + r.IntN(2) {
		i, j := r.IntN(len(commits)), r.IntN(len(commits))
		commits[i], commits[j] = commits[j], commits[i]
	}
	verb := script.Pick
	for _, commit := range commits {
		todo.Lines = append(todo.Lines, script.Line{Verb: verb, Commit: commit})
		verb = oneOf(r, script.Pick, script.Pick, script.Pick, script.Pick, script.Fixup, script.Fixup, script.Amend, script.Drop)
	}
	return todo
}

type newRunner func(*git.Repo, *odb.Store, *scratch.Space) replay.Runner

func memoryRunner(repo *git.Repo, store *odb.Store, _ *scratch.Space) replay.Runner {
	return replay.Memory{Store: store, Merger: merge.New(repo, store), Progress: func(int, int) {}}
}

func gitRunner(repo *git.Repo, store *odb.Store, space *scratch.Space) replay.Runner {
	return &replay.Git{Repo: repo, Store: store, Space: space, Output: io.Discard}
}

// replayed is what came of a script, and how.
type replayed struct {
	trees    []object.ID
	conflict *merge.Conflict
	askedGit atomic.Bool
	newBlobs bool
}

func (r *replayed) String() string {
	if r.conflict != nil {
		return "a conflict at " + r.conflict.Commit.Label()
	}
	return fmt.Sprint(r.trees)
}

func (r *replayed) kind() string {
	switch {
	case r.conflict != nil:
		return "conflict"
	case r.askedGit.Load():
		return "clean, merged by git"
	case r.newBlobs:
		return "clean, contents merged by us"
	}
	return "clean"
}

func runScript(t *testing.T, in *gittest.Repo, onto string, todo script.Script, newRunner newRunner) *replayed {
	t.Helper()
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatalf("%v\n%s", err, todo.Todo())
		}
	}
	result := &replayed{}
	ctx := git.WithTrace(context.Background(), func(line string) {
		result.askedGit.CompareAndSwap(false, strings.Contains(line, " merge-tree "))
	})
	repo, err := git.Open(ctx, in.Dir)
	check(err)
	space := scratch.New(repo)
	defer space.Close()
	store := odb.New(ctx, repo, space)
	defer store.Close()
	base, err := store.Commit(object.ID(onto))
	check(err)
	f, err := space.File("rebase")
	check(err)
	file, err := script.Write(f, todo)
	check(err)

	result.trees, err = newRunner(repo, store, space).Run(ctx, file, base)
	if errors.As(err, &result.conflict) {
		return result
	}
	check(err)
	fresh, err := store.Fresh(result.trees)
	check(err)
	result.newBlobs = slices.ContainsFunc(fresh, func(id object.ID) bool {
		o, _ := store.Get(id)
		return o.Type.String() == "blob"
	})
	// A ref makes fsck follow the trees to their ends.
	tip := base
	for _, tree := range result.trees {
		tip = store.PutCommit(object.Commit{Tree: tree, Parents: []object.ID{tip.ID}, Author: object.Nobody, Committer: object.Nobody})
	}
	check(store.Write([]object.ID{tip.ID}))
	in.Git("tag", "-f", "at-"+tip.ID.Short(), string(tip.ID))
	return result
}
