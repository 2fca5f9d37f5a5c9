package stress

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// moveMainOn gives main more commits, which topic lacks.
func (b *branch) moveMainOn() {
	ours := b.tree
	b.tree = maps.Clone(b.trees[0])
	for range 1 + b.IntN(3) {
		b.change()
		b.write("main", "later work", "", b.tree)
	}
	b.tree = ours
}

func wantStraight(t *testing.T, repo *gittest.Repo, tree string) {
	t.Helper()
	same(t, "the final tree", repo.Git("rev-parse", "topic^{tree}"), tree)
	same(t, "the merges", repo.Git("rev-list", "--merges", "main..topic"), "")
	same(t, "the commits with conflict markers", repo.Git("log", "--format=%s", "-G^(<{7}|>{7})", "main..topic"), "")
	fsck(t, repo)
}

func TestSyncEndsOnTheTreeOfGitMerge(t *testing.T) {
	t.Parallel()
	forSeeds(t, 24, []string{"clean", "conflict"}, func(t *testing.T, r *rand.Rand, seen *tally) {
		b := newBranch(r)
		for range 1 + r.IntN(6) {
			b.realCommit()
		}
		b.moveMainOn()
		repo := b.create(t)
		repo.Git("reset", "-q", "--hard")
		before := workState(repo) + repo.Git("rev-parse", "topic")
		merged, conflict := repo.Command("git", "merge-tree", "--write-tree", "topic", "main").Output()
		cmd := repo.Command("git-zerg", "sync", "--resolve", "--json")
		out, _ := cmd.CombinedOutput()
		switch status := cmd.ProcessState.ExitCode(); {
		case strings.Contains(string(out), "landed in"):
			seen.add("landed") // main made the same change by chance
		case conflict != nil && status == 3:
			seen.add("conflict")
			if r.IntN(2) == 0 {
				zerg(t, repo, 0, "abort")
				break
			}
			// Our side wins, wholly.
			ours := repo.Git("rev-parse", "topic^{tree}")
			repo.Git("add", "-A")
			repo.Git("restore", "--staged", "--worktree", "--source", ours, ":/")
			zerg(t, repo, 0, "continue")
			wantStraight(t, repo, ours)
			zerg(t, repo, 0, "undo")
		case conflict == nil && status == 0:
			seen.add("clean")
			if !strings.Contains(string(out), `"state":"landed"`) {
				wantStraight(t, repo, strings.TrimSpace(string(merged)))
				same(t, "what topic lacks", repo.Git("rev-list", "topic..main"), "")
				same(t, "the changes", repo.Git("status", "--porcelain"), "")
			}
			zerg(t, repo, 0, "undo")
		default:
			t.Fatalf("git merge: %v, but the exit status is %d:\n%s", conflict, status, out)
		}
		if !strings.Contains(string(out), "landed in") {
			same(t, "after taking it back", workState(repo)+repo.Git("rev-parse", "topic"), before)
		}
	})
}

func TestLinearOnRandomMerges(t *testing.T) {
	t.Parallel()
	forSeeds(t, 16, []string{"resolve", "drop"}, func(t *testing.T, r *rand.Rand, seen *tally) {
		b := newBranch(r)
		for range 1 + r.IntN(3) {
			b.realCommit()
			b.realCommit()
			b.mergeChanges()
		}
		repo := b.create(t)
		tree := repo.Git("rev-parse", "topic^{tree}")
		// An import leaves no reflog to say that side is not topic's parent.
		countSteps(seen, rewrite(t, repo, "--linear", "--base", "main"))
		wantStraight(t, repo, tree)
	})
}

// Sixteen work trees, each on a branch of one of four stacks that share their bottom branch.
func TestManyWorkTreesOnOverlappingStacks(t *testing.T) {
	t.Parallel()
	const count = 16
	repo, root := gittest.New(t), t.TempDir()
	repo.Commit("start", "README", "1\n")
	repo.Git("config", "zerg.workTrees", "true")
	repo.Git("switch", "-qc", "bottom")
	repo.Commit("add the bottom", "bottom", "1\n")
	repo.Git("switch", "-q", "main")
	trees := make([]*gittest.Repo, count)
	for i := range trees {
		name, parent := fmt.Sprint("b", i), "bottom"
		if i%4 > 0 {
			parent = fmt.Sprint("b", i-1)
		}
		repo.Git("worktree", "add", "-q", "-b", name, filepath.Join(root, name), parent)
		trees[i] = gittest.At(t, filepath.Join(root, name))
		trees[i].Commit("add "+name, name, "1\n")
		if trees[i].Commit("fixup! add "+name, name, "2\n"); i%3 == 0 {
			trees[i].Write(name, "uncommitted\n")
		}
	}
	repo.Commit("move on", "later", "1\n")
	dirtyBelow := regexp.MustCompile(`error: b(0|3|6|9|12) would have to move, .* has uncommitted changes`)
	var workers sync.WaitGroup
	for i, tree := range trees {
		workers.Go(func() {
			commands := []string{"sync", "rewrite --update-refs", "pr --stack --dry-run"}
			for n := range gittest.Scale(2) {
				args := append(strings.Fields(commands[(i+n)%len(commands)]), "--wait", "10m")
				cmd := tree.Command("git-zerg", args...)
				out, _ := cmd.CombinedOutput()
				status := cmd.ProcessState.ExitCode()
				if status == 1 && args[0] == "rewrite" && dirtyBelow.Match(out) {
					continue // it cannot do without that branch, which is right to stay
				}
				if status == 5 && args[0] == "rewrite" && strings.Contains(string(out), " is locked by ") {
					continue // it gives way where waiting could deadlock, and unlike a sync does not plan again
				}
				if status != 0 {
					t.Errorf("b%d: %v: exit status %d:\n%s", i, args, status, out)
				}
			}
		})
	}
	workers.Wait()
	for i, tree := range trees {
		name, want := fmt.Sprint("b", i), ""
		if i%3 == 0 {
			text, _ := os.ReadFile(filepath.Join(tree.Dir, name))
			same(t, "the uncommitted change", string(text), "uncommitted\n")
			want = "M " + name
		}
		same(t, "the changes in "+name, tree.Git("status", "--porcelain"), want)
		tree.Git("checkout", "-q", ".")
	}
	zerg(t, repo, 0, "sync", "--all", "--tidy")
	for i := range trees {
		want := "add the bottom"
		for below := i - i%4; below <= i; below++ {
			want += fmt.Sprint("\nadd b", below)
		}
		same(t, "the commits", repo.Git("log", "--reverse", "--format=%s", fmt.Sprint("main..b", i), "--"), want)
		same(t, "the work", repo.Git("show", fmt.Sprintf("b%d:b%[1]d", i)), "2")
	}
	fsck(t, repo)
}
