package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

var vetSample = flag.Int("vet", 10, "on how many of the Go trees that a tidy has made to run go vet")

// rewriter is a way to make new commits of a branch. It reports false for a branch that it does not apply to.
type rewriter func(ctx context.Context, c clone, b branch) (bool, error)

func init() {
	measurements["between-tidy"] = measureBetween("git zerg rewrite", vetSample, rewriteWith())
	measurements["between-linear"] = measureBetween("git zerg rewrite --linear", new(int), rewriteWith("--linear"))
	measurements["between-sync"] = measureBetween("git zerg sync", new(int),
		moveWith(func(ctx context.Context, c clone) error {
			return c.zerg(ctx, &history.Result{}, "sync")
		}))
	measurements["between-rebase"] = measureBetween("baseline: git rebase", new(int),
		moveWith(func(ctx context.Context, c clone) error {
			_, err := c.git(ctx, "rebase", "-q", "main")
			return err
		}))
}

func rewriteWith(flags ...string) rewriter {
	return func(ctx context.Context, c clone, _ branch) (bool, error) {
		if len(flags) > 0 {
			if merges, err := c.git(ctx, "rev-list", "-1", "--merges", "main..topic"); merges == "" {
				return false, err
			}
		}
		return true, c.zerg(ctx, &history.Result{}, append([]string{"rewrite"}, flags...)...)
	}
}

// moveWith moves a merged branch onto its base as that was just before the merge. A conflict is no result.
func moveWith(run func(context.Context, clone) error) rewriter {
	return func(ctx context.Context, c clone, b branch) (bool, error) {
		if b.Landed == "" {
			return false, nil
		}
		for _, args := range [][]string{
			{"update-ref", "refs/heads/main", b.Landed + "^"}, {"sparse-checkout", "set", "--no-cone", "/nothing"},
			{"reset", "-q", "--hard"},
		} {
			if _, err := c.git(ctx, args...); err != nil {
				return false, nil //nolint:nilerr // the clone lacks the commit that landed it
			}
		}
		return run(ctx, c) == nil, nil
	}
}

type betweenScore struct {
	branches, failed                int
	broken, judged, takeBack, inVet ratio
	processor                       time.Duration
}

// measureBetween judges each commit that a rewriter makes.
func measureBetween(name string, vetted *int, rewrite rewriter) measurement {
	return func(ctx context.Context, s *sample, table io.Writer) error {
		o, err := startOracles(ctx)
		if err != nil {
			return err
		}
		defer o.close()
		var score betweenScore
		for _, b := range s.branches {
			c, err := s.open(ctx, b)
			if err != nil {
				return err
			}
			c.spent = &score.processor
			applies, err := rewrite(ctx, c, b)
			c.spent = nil
			switch {
			case err != nil:
				if score.failed++; *verbose {
					fmt.Printf("%s: %.300v\n", b, err)
				}
			case applies:
				if err := score.add(ctx, o, c, b, *vetted); err != nil {
					return fmt.Errorf("%s: %w", b, err)
				}
			}
		}
		fmt.Fprintf(table, "%s\ton %d branches, and it failed on %d more; %.1f s of processor time\n",
			name, score.branches, score.failed, score.processor.Seconds())
		fmt.Fprintf(table, "New commits that are newly broken\t%s\n", score.broken)
		fmt.Fprintf(table, "  of those in branches with Go or Python\t%s\n", score.judged)
		fmt.Fprintf(table, "  of a sample of new trees, by go vet\t%s\n", score.inVet)
		fmt.Fprintf(table, "New commits that take back the base's lines\t%s\n", score.takeBack)
		return nil
	}
}

// rewritten is a branch before and after.
type rewritten struct {
	*odb.Store
	old, made []*object.Commit // oldest first
	// witnesses are the commits whose faults are nobody's doing: the tip, the base, the old commits,
	// and the commit that those started from.
	witnesses []*object.Commit
	base      *object.Commit
	files     []string // that the new commits change
}

func readRewritten(ctx context.Context, c clone, store *odb.Store, b branch) (*rewritten, error) {
	var lists [3][]*object.Commit
	for i, args := range [][]string{{b.Base + ".." + b.Tip}, {"topic", "^main", "^" + b.Tip}, {"--no-walk", "topic"}} {
		out, err := c.git(ctx, append([]string{"rev-list", "--reverse", "--topo-order"}, args...)...)
		if err != nil {
			return nil, err
		}
		for id := range strings.FieldsSeq(out) {
			commit, err := store.Commit(object.ID(id))
			if err != nil {
				return nil, err
			}
			lists[i] = append(lists[i], commit)
		}
	}
	base, err := c.git(ctx, "merge-base", "main", "topic")
	r := &rewritten{Store: store, old: lists[0], made: lists[1]}
	if err == nil {
		r.base, err = store.Commit(object.ID(base))
	}
	if err != nil {
		return nil, err
	}
	start, err := store.Commits(r.old[0].Parents)
	if err != nil {
		return nil, err
	}
	r.witnesses = slices.Concat(lists[2], []*object.Commit{r.base}, start, r.old)
	changes, err := store.Changes(slices.DeleteFunc(slices.Clone(r.made), (*object.Commit).IsMerge))
	r.files = slices.Compact(slices.Sorted(slices.Values(object.Paths(slices.Concat(changes...)))))
	return r, err
}

func (s *betweenScore) add(ctx context.Context, o *oracles, c clone, b branch, vetted int) error {
	repo, err := git.Open(ctx, c.dir)
	if err != nil {
		return err
	}
	store, done := odb.NewForReading(ctx, repo)
	defer done()
	r, err := readRewritten(ctx, c, store, b)
	if err != nil {
		return err
	}
	s.branches++
	units := map[string]bool{}
	for _, file := range r.files {
		units[unitOf(file)] = true
	}
	delete(units, "")
	straight := !slices.ContainsFunc(r.made, (*object.Commit).IsMerge)
	hasGo, vets := slices.ContainsFunc(r.files, func(file string) bool { return filepath.Ext(file) == ".go" }), 0
	for _, commit := range r.made {
		var faults, taken []string
		isNew := !slices.ContainsFunc(r.witnesses, func(w *object.Commit) bool { return w.Tree == commit.Tree })
		for _, unit := range slices.Sorted(maps.Keys(units)) {
			if isNew && err == nil && len(faults) == 0 {
				faults, err = r.newFaults(commit, func(c *object.Commit) ([]string, error) {
					return o.faults(store, c.Tree, unit)
				})
			}
		}
		if isNew && straight && err == nil {
			taken, err = r.takenBack(commit)
		}
		if isNew && hasGo && vets == 0 && s.inVet.all < vetted && err == nil { // one of each branch
			var found []string
			found, err = s.vet(ctx, c, r, commit)
			faults, vets = append(faults, found...), vets+1
		}
		if err != nil {
			return err
		}
		if s.broken.count(len(faults) > 0); len(units) > 0 {
			s.judged.count(len(faults) > 0)
		}
		if s.takeBack.count(len(taken) > 0); *verbose && len(faults)+len(taken) > 0 {
			fmt.Printf("%s: %s: %.200q; takes back %.200q\n", b, commit.Subject(), faults[:min(len(faults), 2)],
				taken[:min(len(taken), 2)])
		}
	}
	return nil
}

func (s *betweenScore) vet(ctx context.Context, c clone, r *rewritten, commit *object.Commit) ([]string, error) {
	anyRan := false
	faults, err := r.newFaults(commit, func(commit *object.Commit) ([]string, error) {
		faults, ran, err := vet(ctx, c, commit.ID)
		anyRan = anyRan || ran
		return faults, err
	})
	if anyRan {
		s.inVet.count(len(faults) > 0)
	}
	return faults, err
}

// newFaults returns the faults of a commit that no witness has.
func (r *rewritten) newFaults(commit *object.Commit, find func(*object.Commit) ([]string, error)) ([]string, error) {
	faults, err := find(commit)
	faults = slices.Clone(faults)
	for i := 0; err == nil && len(faults) > 0 && i < len(r.witnesses); i++ {
		var known []string
		known, err = find(r.witnesses[i])
		faults = slices.DeleteFunc(faults, func(fault string) bool { return slices.Contains(known, fault) })
	}
	return faults, err
}

// takenBack returns the lines that a commit lacks, though the base has gained them since the branch
// began, the tip has them, and none of the old commits removed them.
func (r *rewritten) takenBack(commit *object.Commit) (taken []string, err error) {
	lines := func(of object.ID, file string) map[string]bool {
		set := map[string]bool{}
		c, commitErr := r.Commit(of)
		if commitErr != nil {
			err = commitErr
			return set
		}
		entry, findErr := r.Find(c.Tree, file)
		text, _, textErr := r.Text(entry)
		for _, line := range text {
			set[strings.TrimSpace(line.Text)] = true
		}
		if findErr != nil || textErr != nil {
			err = fmt.Errorf("read %s in %s", file, of)
		}
		return set
	}
	for _, file := range r.files {
		fork, tip, made := lines(r.old[0].Parents[0], file), lines(r.witnesses[0].ID, file), lines(commit.ID, file)
		for line := range lines(r.base.ID, file) {
			if len(line) > 3 && !fork[line] && tip[line] && !made[line] &&
				!slices.ContainsFunc(r.old, func(c *object.Commit) bool {
					return len(c.Parents) == 1 && lines(c.Parents[0], file)[line] && !lines(c.ID, file)[line]
				}) {
				taken = append(taken, file+": "+line)
			}
		}
	}
	return taken, err
}
