// Package rewritetest makes commits in memory, for table tests of the packages that plan a rewrite.
package rewritetest

import (
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

// Store holds commits over an empty repository, where git does the merges that need it.
type Store struct {
	*odb.Store
	Repo *git.Repo
	t    *testing.T
}

// New returns a store that ends with the test.
func New(t *testing.T) Store {
	t.Helper()
	gittest.Isolate(t)
	repo, err := git.Open(t.Context(), gittest.New(t).Dir)
	if err != nil {
		t.Fatal(err)
	}
	store, done := odb.NewForReading(t.Context(), repo)
	t.Cleanup(done)
	return Store{store, repo, t}
}

// Chain makes a line of commits on parent, which may be nil. Each is written as its message
// and the files that it sets, with a line for each word: "Add a | a=one two | gone=".
func (s Store) Chain(parent *object.Commit, commits ...string) (chain []*object.Commit) {
	s.t.Helper()
	for _, spec := range commits {
		fields := strings.Split(spec, " | ")
		c := object.Commit{Author: object.Nobody, Committer: object.Nobody, Message: fields[0] + "\n"}
		if parent != nil {
			c.Tree, c.Parents = parent.Tree, []object.ID{parent.ID}
		}
		c.Tree = s.TreeWith(c.Tree, fields[1:]...)
		parent = s.PutCommit(c)
		chain = append(chain, parent)
	}
	return chain
}

// TreeWith returns a tree with files set as in [Store.Chain]. A file with no words is deleted.
func (s Store) TreeWith(tree object.ID, files ...string) object.ID {
	s.t.Helper()
	var changes []object.Change
	for _, file := range files {
		path, words, _ := strings.Cut(file, "=")
		change := object.Change{Path: path}
		if words != "" {
			change.New = object.Entry{Mode: filemode.Regular, ID: s.PutBlob([]byte(Lines(words)))}
		}
		changes = append(changes, change)
	}
	tree, err := s.Edit(tree, changes)
	if err != nil {
		s.t.Fatal(err)
	}
	return tree
}

// Spell writes what changes leave, as [Store.Chain] reads it.
func (s Store) Spell(changes []object.Change) string {
	s.t.Helper()
	var files []string
	for _, c := range changes {
		text, _, err := s.Text(c.New)
		if err != nil {
			s.t.Fatal(err)
		}
		files = append(files, c.Path+"="+strings.Join(strings.Fields(string(text.Bytes())), " "))
	}
	return strings.Join(files, " | ")
}

// Lines puts each word on a line.
func Lines(words string) string { return strings.Join(append(strings.Fields(words), ""), "\n") }
