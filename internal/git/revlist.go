package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// MaxRange is the most commits that a range may hold.
const MaxRange = 10_000

// Range is the commits that a branch has and its base lacks.
type Range struct {
	Branch string
	Base   Base
	Tip    object.ID
	// IDs lists the commits, parents before children.
	IDs []object.ID
	// Fork is the commit of the base on which the branch's own line starts.
	Fork object.ID
	// Objects holds those of the commits, and of their parents, that came whole with the list.
	Objects map[object.ID]object.Raw
}

// ReadRange lists the commits of the current branch. It refuses the base branch
// itself, unless the base was named as its remote-tracking branch.
func (r *Repo) ReadRange(ctx context.Context, refs Refs, base Base) (*Range, error) {
	tip, err := refs.Tip(r.Branch)
	if err != nil {
		return nil, err
	}
	return r.RangeOf(ctx, r.Branch, tip, base)
}

// RangeOf is ReadRange for any branch, at the given tip.
func (r *Repo) RangeOf(ctx context.Context, branch string, tip object.ID, base Base) (*Range, error) {
	lister, err := r.StartLister(ctx)
	if err != nil {
		return nil, err
	}
	defer lister.Close()
	return lister.Range(ctx, branch, tip, base)
}

// Lister is a `git rev-list` that waits to be told one range, so that it can
// start while the refs are still being read.
type Lister struct {
	repo    *Repo
	cmd     *Cmd
	in      io.WriteCloser
	listing headerListing
}

// StartLister starts a lister, which the caller closes.
func (r *Repo) StartLister(ctx context.Context) (l *Lister, err error) {
	l = &Lister{repo: r, cmd: r.Command(ctx, "rev-list", "--topo-order", "--reverse",
		"--parents", "--header", "--boundary", "--encoding=none", "--color=never",
		fmt.Sprint("--max-count=", MaxRange+1), "--stdin", "--")}
	l.cmd.Stdout = &l.listing
	if l.in, err = l.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	return l, l.cmd.Start()
}

// Close ends git, if Range has not.
func (l *Lister) Close() {
	_ = l.in.Close()
	_ = l.cmd.Wait()
}

// Range lists the commits that a branch has at tip and its base lacks. It can be called once.
func (l *Lister) Range(ctx context.Context, branch string, tip object.ID, base Base) (*Range, error) {
	if base.Branch == branch && base.Remote == "" {
		return nil, failure.Failed.Errorf("you are on the base branch, %s; %w", branch, failure.ErrUnchanged).
			Hint("switch to your feature branch, or name another base with --base REF, such as @{upstream}").
			With(l.repo.wayOffBase(ctx, branch, tip))
	}
	_, err := io.WriteString(l.in, revisions([]object.ID{tip}, base.Tips))
	_ = l.in.Close()
	if err := cmp.Or(l.cmd.Wait(), err); err != nil {
		return nil, err
	}
	rng := &Range{Branch: branch, Base: base, Tip: tip, Fork: tip, Objects: map[object.ID]object.Raw{}}
	firstParent := map[object.ID]object.ID{}
	for _, record := range l.listing.records {
		line, rest, _ := bytes.Cut(record, []byte("\n"))
		names, boundary := strings.CutPrefix(string(line), "-")
		first, parents, _ := strings.Cut(names, " ")
		parent, _, _ := strings.Cut(parents, " ")
		id := object.ID(first)
		if commit, ok := recoverCommit(l.repo.Format, id, rest); ok {
			rng.Objects[id] = commit
		}
		if !boundary {
			rng.IDs, firstParent[id] = append(rng.IDs, id), object.ID(parent)
		}
	}
	if len(rng.IDs) > MaxRange {
		return nil, RangeTooLong(branch, base.Name)
	}
	for parent, ok := firstParent[tip]; ok; parent, ok = firstParent[parent] {
		rng.Fork = parent
	}
	if rng.Fork == "" {
		return nil, NoCommonHistory(branch, base.Name)
	}
	return rng, nil
}

// RangeCommits returns the commits of a range, which it reads only if they did not all come with it.
func (r *Repo) RangeCommits(ctx context.Context, rng *Range) (commits []*object.Commit, err error) {
	commits = make([]*object.Commit, len(rng.IDs))
	for i := 0; err == nil && i < len(commits); i++ {
		known, ok := rng.Objects[rng.IDs[i]]
		if !ok {
			return r.Commits(ctx, rng.IDs)
		}
		commits[i], err = object.ParseCommit(rng.IDs[i], known.Data)
	}
	return commits, err
}

// NoCommonHistory is the error for a range that does not reach its base.
func NoCommonHistory(branch, base string) error {
	return failure.Failed.Errorf("%s has no history in common with %s here; %w", branch, base, failure.ErrUnchanged).
		Next("in a shallow clone, fetch more with", advice.Git("fetch", "--deepen=100")).
		Hint("otherwise name the right base with --base REF, such as @{upstream}")
}

// RangeTooLong is the error for a range of more than [MaxRange] commits.
func RangeTooLong(branch, base string) error {
	return failure.Usage.Errorf("%s has more than %d commits that %s lacks, which is the limit",
		branch, MaxRange, base).
		Hint("name a nearer base with --base REF, such as @{upstream}")
}
