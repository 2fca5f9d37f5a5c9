package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
)

// lab is a temporary clone that borrows the measured repository's objects.
type lab struct {
	dir, binary string
	env         []string
	repo        *git.Repo
	store       *odb.Store
}

func openLab(ctx context.Context, path, binary string) (l *lab, err error) {
	l = &lab{}
	if l.binary, err = filepath.Abs(binary); err != nil {
		return nil, err
	}
	if l.dir, err = os.MkdirTemp("", "zerg-accuracy"); err != nil {
		return nil, err
	}
	if l.env, err = gittest.Env(l.dir); err != nil {
		return nil, err
	}
	clone := filepath.Join(l.dir, "clone")
	cloning := exec.Command("git", "clone", "-q", "--shared", "--no-checkout", "--no-tags", "--single-branch",
		"--", path, clone)
	if out, err := cloning.CombinedOutput(); err != nil {
		os.RemoveAll(l.dir)
		return nil, fmt.Errorf("%w: %s", err, out)
	}
	if l.repo, err = git.Open(ctx, clone); err != nil {
		return nil, err
	}
	l.store = odb.New(ctx, l.repo, scratch.New(l.repo))
	return l, nil
}

func (l *lab) close() {
	l.store.Close()
	os.RemoveAll(l.dir)
}

// window is a base commit and the six commits that follow it.
type window []*object.Commit

// windows lists every run of six well-described commits, none a merge, among the latest 5,000.
func (l *lab) windows(ctx context.Context) ([]window, error) {
	out, err := l.repo.Output(ctx, "rev-list", "--max-count=5000", "HEAD")
	if err != nil {
		return nil, err
	}
	var windows []window
	for id := range strings.FieldsSeq(out) {
		var w window
		for c, err := l.store.Commit(object.ID(id)); err == nil; c, err = l.store.Commit(c.Parents[0]) {
			if w = slices.Insert(w, 0, c); len(w) == 7 {
				windows = append(windows, w)
				break
			}
			if len(c.Parents) != 1 || !wellDescribed(c.Subject()) {
				break
			}
		}
	}
	_, err = l.repo.Output(ctx, "symbolic-ref", "HEAD", "refs/heads/zerg-accuracy")
	return windows, err
}

var sloppy = regexp.MustCompile(`(?i)^(fixup!|squash!|amend!|revert)|\b(wip|typos?|oops|lint\w*|review)\b`)

// wellDescribed is on purpose not the product's own idea of noise.
func wellDescribed(subject string) bool {
	words := strings.Fields(strings.ToLower(subject))
	return len(words) >= 4 && !sloppy.MatchString(subject)
}

// try builds the spoiled branch, tidies it as a user would, and judges the trees.
func (l *lab) try(ctx context.Context, w window, k kind, flaws []flaw) (outcome, string, error) {
	if err := cmp.Or(l.clear(ctx), l.build(ctx, w, k, flaws)); err != nil {
		return wrong, "", err
	}
	tidyArgs := append([]string{"rewrite", "--base", string(w[0].ID)}, strings.Fields(*tidyFlags)...)
	tidy := exec.Command(l.binary, tidyArgs...)
	tidy.Dir, tidy.Env = l.repo.WorkTree, l.env
	report, err := tidy.CombinedOutput()
	if err != nil {
		return wrong, string(report), nil //nolint:nilerr // a failed tidy is a result
	}
	out, err := l.repo.Output(ctx, "rev-list", "--reverse", "--no-commit-header", "--format=%T",
		"HEAD", "^"+string(w[0].ID))
	if err != nil {
		return wrong, "", err
	}
	// Each subset of the flaws may remain, with the repair after it.
	for subset := range 1 << len(flaws) {
		var remaining []flaw
		for i, f := range flaws {
			if subset>>i&1 == 1 {
				remaining = append(remaining, f)
			}
		}
		want, err := l.spoil(w, remaining)
		if err != nil {
			return wrong, "", err
		}
		if subset > 0 {
			want = append(want, w[len(w)-1].Tree)
		}
		if slices.EqualFunc(strings.Fields(out), want, func(a string, b object.ID) bool { return a == string(b) }) {
			return min(outcome(subset), left), string(report), nil
		}
	}
	return wrong, string(report), nil
}

// clear forgets the last case, so that packs and log entries do not pile up.
func (l *lab) clear(ctx context.Context) (err error) {
	l.store.Close()
	for _, dir := range []string{"objects/pack", "refs/zerg", "refs/heads", "logs"} {
		err = cmp.Or(err, os.RemoveAll(filepath.Join(l.repo.GitDir, dir)))
	}
	l.store = odb.New(ctx, l.repo, scratch.New(l.repo))
	return err
}

func (l *lab) build(ctx context.Context, w window, k kind, flaws []flaw) error {
	trees, err := l.spoil(w, flaws)
	if err != nil {
		return err
	}
	tip := w[0]
	for i, tree := range trees {
		c := *w[i+1]
		c.Tree, c.Parents = tree, []object.ID{tip.ID}
		tip = l.store.PutCommit(c)
	}
	if len(flaws) > 0 {
		tip = l.store.PutCommit(object.Commit{
			Tree: w[len(w)-1].Tree, Parents: []object.ID{tip.ID}, Author: tip.Author, Committer: tip.Committer,
			Message: k.subject + "\n",
		})
	}
	if err := l.store.Write([]object.ID{tip.ID}); err != nil {
		return err
	}
	_, err = l.repo.Output(ctx, "update-ref", "HEAD", string(tip.ID))
	return err
}
