package prengine

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
)

// change is what a range does.
type change struct {
	commits []classify.Commit
	files   []compose.File
	paths   []string // of the files, with both names of a renamed one
}

func (s *session) readChange(ctx context.Context, rng *git.Range) (change, error) {
	awaitEach := git.Go(func() (map[object.ID][]classify.Change, error) { return s.repo.CommitChanges(ctx, rng.IDs) })
	commits, err := s.repo.RangeCommits(ctx, rng)
	var whole []git.FileStat
	var c change
	var generated map[string]bool
	if err == nil {
		whole, err = s.wholeNumstat(ctx, rng, slices.ContainsFunc(commits, (*object.Commit).IsMerge))
	}
	if err == nil {
		c.paths = pathsOf(whole)
		generated, err = s.repo.Generated(ctx, c.paths)
	}
	each, eachErr := awaitEach()
	if err := cmp.Or(err, eachErr); err != nil {
		return c, err
	}
	c.files = filesOf(whole, generated)
	for _, commit := range commits {
		c.commits = append(c.commits, classify.Commit{
			ID: commit.ID, Message: commit.Text(), Committer: commit.Committer.Person(),
			Merge: commit.IsMerge(), Changes: each[commit.ID],
		})
	}
	return c, nil
}

// wholeNumstat counts what the server will show: the change since the merge
// base, which moves up when a branch merges its base in.
func (s *session) wholeNumstat(ctx context.Context, rng *git.Range, hasMerges bool) (stats []git.FileStat, err error) {
	from := rng.Fork
	if hasMerges {
		if from, err = s.repo.MergeBase(ctx, rng.Tip, rng.Base.Tips); err != nil {
			return nil, err
		}
	}
	return s.repo.Numstat(ctx, from, rng.Tip)
}

func pathsOf(stats []git.FileStat) (paths []string) {
	for _, s := range stats {
		paths = append(paths, s.Path)
		if s.OldPath != "" {
			paths = append(paths, s.OldPath)
		}
	}
	return paths
}

func filesOf(stats []git.FileStat, generated map[string]bool) []compose.File {
	files := make([]compose.File, len(stats))
	for i, s := range stats {
		files[i] = compose.File{Path: s.Path, Added: s.Added, Deleted: s.Deleted, Generated: generated[s.Path]}
	}
	return files
}
