package commits

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

// Rewritten pairs a commit with one that takes its place.
type Rewritten struct{ Old, New object.ID }

// Copier carries notes over to rewritten commits, as notes.rewriteRef and
// notes.rewriteMode say.
//
// `git notes copy` would move the notes refs by itself. Here they move in the
// rewrite's own transaction, so that they too are all or nothing, and undone.
type Copier struct {
	Store     *odb.Store
	Config    git.Config
	Committer object.Ident
}

// Copy returns the updates that give new commits the notes of the old ones. It
// also returns the notes refs that have notes on old commits but are not to be copied.
func (c Copier) Copy(refs git.Refs, rewritten []Rewritten) (updates []git.RefUpdate, skipped []string, err error) {
	enabled, err := c.Config.Bool("notes.rewrite.rebase", true)
	if err != nil || !enabled {
		return nil, nil, err
	}
	for _, name := range refs.Under(git.NotesPrefix) {
		if o, err := c.Store.Get(refs[name].ID); err == nil && o.Type != plumbing.CommitObject {
			continue // git cannot add a note to it either
		}
		tip, err := c.Store.Commit(refs[name].ID)
		if err != nil {
			return nil, nil, err
		}
		changes, err := c.changes(tip.Tree, rewritten)
		if err != nil {
			return nil, nil, err
		}
		if len(changes) == 0 {
			continue
		}
		if !c.selects(name) {
			skipped = append(skipped, name)
			continue
		}
		tree, err := c.Store.Edit(tip.Tree, changes)
		if err != nil {
			return nil, nil, err
		}
		commit := c.Store.PutCommit(object.Commit{
			Tree: tree, Parents: []object.ID{tip.ID}, Author: c.Committer, Committer: c.Committer,
			Message: "Notes added by 'git zerg rewrite'\n",
		})
		updates = append(updates, git.RefUpdate{Name: name, Old: tip.ID, New: commit.ID})
	}
	return updates, skipped, nil
}

func (c Copier) selects(ref string) bool {
	patterns := c.Config.All("notes.rewriteRef")
	if value, ok := os.LookupEnv("GIT_NOTES_REWRITE_REF"); ok {
		patterns = strings.Split(value, ":")
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		// In a ref pattern, * matches slashes too.
		match, _ := path.Match(strings.ReplaceAll(pattern, "/", " "), strings.ReplaceAll(ref, "/", " "))
		return match
	})
}

func (c Copier) changes(root object.ID, rewritten []Rewritten) ([]object.Change, error) {
	var changes []object.Change
	index := map[object.ID]int{}
	for _, pair := range rewritten {
		note, err := c.find(root, pair.Old)
		if err != nil {
			return nil, err
		}
		if !note.Old.Exists() {
			continue
		}
		if _, ok := index[pair.New]; !ok {
			target, err := c.find(root, pair.New)
			if err != nil {
				return nil, err
			}
			index[pair.New], changes = len(changes), append(changes, target)
		}
		target := &changes[index[pair.New]]
		if target.New, err = c.combine(target.New, note.Old); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(changes, func(c object.Change) bool { return c.Old == c.New }), nil
}

// find returns where a commit's note is or would be, following the fan-out
// directories that the tree already has.
func (c Copier) find(tree, commit object.ID) (object.Change, error) {
	dir, name := "", string(commit)
	for {
		entries, err := c.Store.Tree(tree)
		if err != nil {
			return object.Change{}, err
		}
		note, below := entries.Find(name), entries.Find(name[:2]+"/")
		if note.Exists() || !below.Exists() || len(name) == 2 {
			return object.Change{Path: dir + name, Old: note, New: note}, nil
		}
		dir, name, tree = dir+name[:2]+"/", name[2:], below.ID
	}
}

func (c Copier) combine(present, added object.Entry) (object.Entry, error) {
	chosen := cmp.Or(os.Getenv("GIT_NOTES_REWRITE_MODE"), c.Config.Get("notes.rewriteMode"), "concatenate")
	mode := strings.ToLower(chosen)
	switch {
	case !present.Exists(), mode == "overwrite":
		return added, nil
	case present == added, mode == "ignore":
		return present, nil
	}
	var texts []string
	for _, note := range []object.Entry{present, added} {
		blob, err := c.Store.Get(note.ID)
		if err != nil {
			return present, err
		}
		if blob.Data == nil {
			return present, failure.Failed.Errorf("the note %s is too large to join with another", note.ID.Short()).
				Next("to keep the first note alone when you try again",
					advice.Git("config", "notes.rewriteMode", "ignore"))
		}
		texts = append(texts, strings.TrimSuffix(string(blob.Data), "\n"))
	}
	text := strings.Join(texts, "\n\n")
	if mode == "cat_sort_uniq" {
		lines := slices.Sorted(strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' }))
		text = strings.Join(slices.Compact(lines), "\n")
	}
	return object.Entry{Mode: filemode.Regular, ID: c.Store.PutBlob([]byte(text + "\n"))}, nil
}
