package stress

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

func TestMain(m *testing.M) { os.Exit(gittest.MainWithBinary(m)) }

// tally counts what the seeds of a test came upon.
type tally struct {
	sync.Mutex
	counts map[string]int
}

func (t *tally) add(what string) {
	t.Lock()
	defer t.Unlock()
	t.counts[what]++
}

// forSeeds runs a property on each seed. So that the property cannot hold for
// want of cases, each of wanted must be counted for one seed in twenty.
func forSeeds(t *testing.T, seeds int, wanted []string, property func(*testing.T, *rand.Rand, *tally)) {
	seen := &tally{counts: map[string]int{}}
	seeds = gittest.Scale(seeds)
	for seed := range seeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			seen.add("seeds")
			property(t, rand.New(rand.NewPCG(uint64(seed), 0)), seen)
		})
	}
	t.Cleanup(func() {
		t.Log(seen.counts)
		for _, what := range wanted {
			if seen.counts["seeds"] == seeds && seen.counts[what]*20 < seeds {
				t.Errorf("only %d cases of %q in %d seeds", seen.counts[what], what, seeds)
			}
		}
	})
}

// rewrite runs `git zerg rewrite`, which must succeed.
func rewrite(t *testing.T, repo *gittest.Repo, args ...string) (result history.Result) {
	t.Helper()
	out, err := repo.Command("git-zerg", append([]string{"rewrite", "--json"}, args...)...).Output()
	if err == nil {
		err = json.Unmarshal(out, &result)
	}
	if err != nil {
		t.Fatalf("rewrite %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return result
}

func fsck(t *testing.T, repo *gittest.Repo) {
	t.Helper()
	if out, err := repo.Command("git", "fsck", "--strict", "--no-dangling").CombinedOutput(); err != nil || len(out) > 0 {
		t.Fatalf("git fsck is not clean: %v\n%s", err, out)
	}
}

func same(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n%s\nwant:\n%s", what, got, want)
	}
}

// zerg runs git zerg, which must exit with this status.
func zerg(t *testing.T, repo *gittest.Repo, status int, args ...string) string {
	t.Helper()
	cmd := repo.Command("git-zerg", args...)
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("git zerg %s: exit status %d, want %d:\n%s", strings.Join(args, " "), cmd.ProcessState.ExitCode(), status, out)
	}
	return string(out)
}

// workState is HEAD, the index and how the files differ from it.
func workState(repo *gittest.Repo) string {
	return repo.Git("status", "--porcelain", "--branch", "-uall") + "\n" + repo.Git("ls-files", "--stage")
}
