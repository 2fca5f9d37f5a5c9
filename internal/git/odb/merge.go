package odb

import (
	"strings"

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

// Throwaway adds a commit that only holds a tree in place for git, and is no part of any branch.
func (s *Store) Throwaway(tree object.ID, subject string, parents ...object.ID) *object.Commit {
	return s.PutCommit(object.Commit{Tree: tree, Parents: parents, Author: object.Nobody, Committer: object.Nobody, Message: subject + "\n"})
}

// Find returns the file at a path in a tree, or the absent entry.
func (s *Store) Find(root object.ID, path string) (object.Entry, error) {
	entry := object.Entry{ID: root}
	for name := range strings.SplitAfterSeq(path, "/") {
		tree, err := s.Tree(entry.ID)
		if err != nil {
			return object.Entry{}, err
		}
		entry = tree.Find(name)
	}
	return entry, nil
}

// TempDir makes a private directory that goes when the operation ends.
func (s *Store) TempDir(kind string) (string, error) { return s.space.Dir(kind) }
