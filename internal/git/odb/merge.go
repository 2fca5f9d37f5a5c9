package odb

import (
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// MergeTrees has git merge two trees that have a third as their base. They go to
// git as a commit and its two children, which every supported git can merge.
func (s *Store) MergeTrees(base, ours, theirs object.ID) (git.Merged, error) {
	switch {
	case base == ours:
		return git.Merged{Clean: true, Tree: theirs}, nil
	case base == theirs || ours == theirs:
		return git.Merged{Clean: true, Tree: ours}, nil
	}
	root := s.Throwaway(base, "base").ID
	return s.MergeCommits(s.Throwaway(ours, "ours", root).ID, s.Throwaway(theirs, "theirs", root).ID)
}

// MergeCommits has git merge two commits, and adds nothing to the repository.
func (s *Store) MergeCommits(ours, theirs object.ID) (merged git.Merged, err error) {
	err = s.Lend([]object.ID{ours, theirs}, func(repo *git.Repo) (err error) {
		merged, err = repo.MergeTree(s.ctx, ours, theirs)
		return err
	})
	return merged, err
}
