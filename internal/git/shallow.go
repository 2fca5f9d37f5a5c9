package git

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

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// A cut is a commit of a shallow clone whose parents the clone lacks.

const firstDeepening = 16

// FetchTip fetches a refspec or a commit. A shallow clone stays shallow, and a full one full.
func (r *Repo) FetchTip(ctx context.Context, remote, refspec string) error {
	cuts, err := r.allCuts()
	if err != nil {
		return err
	}
	if len(cuts) == 0 {
		return r.fetchOnly(ctx, remote, []string{refspec})
	}
	return r.fetchOnly(ctx, remote, []string{refspec}, "--depth=1")
}

func (r *Repo) fetchOnly(ctx context.Context, remote string, refspecs []string, flags ...string) error {
	args := append([]string{
		"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc",
	}, flags...)
	return r.Command(ctx, append(args, "--stdin", remote)...).Input(terminated(refspecs, "\n")).Run()
}

// Deepen fetches history, in doubling steps, until the clone shows the same
// range between the base's tips and HEAD as a full one would.
func (r *Repo) Deepen(ctx context.Context, remote string, baseTips []object.ID) error {
	tips := words("", baseTips)
	var before []string
	for step := firstDeepening; ; step *= 2 {
		cuts, err := r.cutsBelow(ctx, append([]string{"HEAD"}, tips...))
		if err != nil || len(cuts) == 0 {
			return err
		}
		if whole, err := r.rangeIsWhole(ctx, tips, cuts); whole || err != nil {
			return err
		}
		if slices.Equal(cuts, before) {
			return errors.New("the remote sent no older commits")
		}
		// Naming the cuts works even if HEAD has commits that the remote lacks.
		if err := r.fetchOnly(ctx, remote, cuts, fmt.Sprint("--deepen=", step)); err != nil {
			return err
		}
		before = cuts
	}
}

// cutsBelow lists the cuts that the arguments of rev-list reach.
func (r *Repo) cutsBelow(ctx context.Context, revs []string) ([]string, error) {
	cuts, err := r.allCuts()
	if len(cuts) == 0 {
		return nil, err
	}
	roots, err := r.Output(ctx, slices.Concat([]string{"rev-list", "--max-parents=0"}, revs, []string{"--"})...)
	return slices.DeleteFunc(strings.Fields(roots), func(id string) bool { return !slices.Contains(cuts, id) }), err
}

// IsShallow reports whether the clone lacks some of its history.
func (r *Repo) IsShallow() bool {
	cuts, _ := r.allCuts()
	return len(cuts) > 0
}

func (r *Repo) allCuts() ([]string, error) {
	data, err := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return strings.Fields(string(data)), err
}

// rangeIsWhole asks more than whether a merge base has come into view. Where
// the base has merges, a short side can reach an old common commit while a long
// side, still cut, hides that the base has some of the branch's commits too.
func (r *Repo) rangeIsWhole(ctx context.Context, baseTips, cuts []string) (bool, error) {
	args := slices.Concat([]string{"rev-list", "--timestamp", "--boundary", "HEAD", "--not"},
		baseTips, []string{"--"})
	out, err := r.Output(ctx, args...)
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
		recent, err := r.cutsBelow(ctx, append([]string{fmt.Sprint("--max-age=", oldest), "^" + fork}, baseTips...))
		if len(recent) > 0 || err != nil {
			return false, err
		}
	}
	return true, nil
}
