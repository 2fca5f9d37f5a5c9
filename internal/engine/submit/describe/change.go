package describe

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
	authors []string // but for the user, each once
	paths   []string // of the files, with both names of a renamed one
}

func readChange(ctx context.Context, repo *git.Repo, rng *git.Range) (change, error) {
	awaitEach := git.Go(func() (map[object.ID][]classify.Change, error) { return repo.CommitChanges(ctx, rng.IDs) })
	commits, err := repo.RangeCommits(ctx, rng)
	var whole []git.FileStat
	var c change
	var generated map[string]bool
	if err == nil {
		whole, err = wholeNumstat(ctx, repo, rng, slices.ContainsFunc(commits, (*object.Commit).IsMerge))
	}
	if err == nil {
		c.paths = PathsOf(whole)
		generated, err = repo.Generated(ctx, c.paths)
	}
	each, eachErr := awaitEach()
	if err := cmp.Or(err, eachErr); err != nil {
		return c, err
	}
	c.files = filesOf(whole, generated)
	for _, commit := range commits {
		author := commit.Author.Person()
		if !commit.IsMerge() && !repo.Config.IsUser(commit.Author.Email()) && !slices.Contains(c.authors, author) {
			c.authors = append(c.authors, author)
		}
		c.commits = append(c.commits, classify.Commit{
			ID: commit.ID, Message: commit.Text(), Committer: commit.Committer.Person(),
			Merge: commit.IsMerge(), Changes: each[commit.ID],
		})
	}
	return c, nil
}

// wholeNumstat counts what the server will show: the change since the merge
// base, which moves up when a branch merges its base in.
func wholeNumstat(ctx context.Context, repo *git.Repo, rng *git.Range, hasMerges bool) ([]git.FileStat, error) {
	from := rng.Fork
	if hasMerges {
		var err error
		if from, err = repo.MergeBase(ctx, rng.Tip, rng.Base.Tips); err != nil {
			return nil, err
		}
	}
	return repo.Numstat(ctx, from, rng.Tip)
}

// PathsOf lists the files, with both names of a renamed one.
func PathsOf(stats []git.FileStat) (paths []string) {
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
