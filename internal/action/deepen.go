package action

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
)

const firstDeepening = 16

// deepen fetches history, in doubling steps, until the clone shows the same
// range between base and HEAD as a full one would.
func deepen(ctx context.Context, repo *git.Repo, base git.Base) error {
	var tips, before []string
	for _, id := range base.Tips {
		tips = append(tips, string(id))
	}
	for step := firstDeepening; ; step *= 2 {
		cuts, err := cutsBelow(ctx, repo, append([]string{"HEAD"}, tips...))
		if err != nil || len(cuts) == 0 {
			return err
		}
		if whole, err := rangeIsWhole(ctx, repo, tips, cuts); whole || err != nil {
			return err
		}
		if slices.Equal(cuts, before) {
			return fetchError("the rest of the branch", errors.New("the remote sent no older commits"))
		}
		// Naming the cuts works even if the workflow has made commits of its own.
		if err := fetch(ctx, repo, "the rest of the branch", []string{fmt.Sprint("--deepen=", step)}, cuts...); err != nil {
			return err
		}
		before = cuts
	}
}

// cutsBelow lists the commits, reachable from tips, whose parents the clone lacks.
func cutsBelow(ctx context.Context, repo *git.Repo, tips []string) ([]string, error) {
	shallow, err := shallowCommits(repo)
	if len(shallow) == 0 {
		return nil, err
	}
	roots, err := repo.Output(ctx, slices.Concat([]string{"rev-list", "--max-parents=0"}, tips, []string{"--"})...)
	return slices.DeleteFunc(strings.Fields(roots), func(id string) bool { return !slices.Contains(shallow, id) }), err
}

func shallowCommits(repo *git.Repo) ([]string, error) {
	data, err := os.ReadFile(filepath.Join(repo.CommonDir, "shallow"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return strings.Fields(string(data)), err
}

// rangeIsWhole asks more than whether a merge base has come into view. Where
// the base has merges, a short side can reach an old common commit while a long
// side, still cut, hides that the base has some of the branch's commits too.
func rangeIsWhole(ctx context.Context, repo *git.Repo, baseTips, cuts []string) (bool, error) {
	out, err := repo.Output(ctx, slices.Concat([]string{"rev-list", "--timestamp", "--boundary", "HEAD", "--not"}, baseTips, []string{"--"})...)
	if err != nil {
		return false, err
	}
	var forks []string
	oldest := int64(math.MaxInt64)
	for line := range strings.Lines(out) {
		stamp, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		if fork, ok := strings.CutPrefix(id, "-"); ok {
			forks = append(forks, fork)
		} else if slices.Contains(cuts, id) {
			return false, nil
		} else if seconds, err := strconv.ParseInt(stamp, 10, 64); err == nil {
			oldest = min(oldest, seconds)
		}
	}
	if out != "" && len(forks) == 0 {
		return false, nil // the branch goes back to its root, which the base may yet have
	}
	// A cut hides no commit of the range if it lies below every fork, or is
	// older than all of them. Git's own walks trust dates as far.
	for _, fork := range forks {
		recent, err := cutsBelow(ctx, repo, append([]string{fmt.Sprint("--max-age=", oldest), "^" + fork}, baseTips...))
		if len(recent) > 0 || err != nil {
			return false, err
		}
	}
	return true, nil
}
