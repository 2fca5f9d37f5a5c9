// Package worktree owns all that an operation does to a user's index and files:
// it takes them along when their branch moves, and puts a conflict in them.
//
// Files cannot move in the transaction that moves the refs. So an update is
// tried first, then noted in the work tree's git directory, and made after the refs
// have moved. If a crash comes between the two, the next command finds the note.
package worktree

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// The formats of the note. The later one is written only for an update that has [Update.Carried].
const (
	plainNote   = 1
	carriedNote = 2
)

// Update takes a work tree from one tree to another.
type Update struct {
	Format int `json:"format"`
	// Entry is the ref of the log entry, which exists once the refs have moved.
	Entry string `json:"entry"`
	// Records are what that operation changes in the config, which no transaction can hold either.
	Records []git.ConfigChange `json:"records,omitempty"`
	// Branch is the branch that is checked out afterwards, and Tip is its commit then.
	Branch git.Name  `json:"branch"`
	Tip    object.ID `json:"tip"`
	// Leaves is the branch that was checked out before, if that is another.
	Leaves git.Name `json:"leaves,omitempty"`
	// The files go from the tree From to Files. The index goes on to Index, which
	// differs only where a file is to stay as it is.
	From  object.ID `json:"from"`
	Files object.ID `json:"files"`
	Index object.ID `json:"index"`
	// Carried is set if uncommitted changes meet the update.
	Carried *Carried `json:"carried,omitempty"`
}

// Trees lists what the repository must have for the update to be made.
func (u Update) Trees() []object.ID {
	if c := u.Carried; c != nil {
		return []object.ID{u.Files, u.Index, c.Rest, c.Index, c.NewIndex, c.Files, c.NewFiles}
	}
	return []object.ID{u.Files, u.Index}
}

// plainEnd is the tree that git takes the files to, with no merge.
func (u Update) plainEnd() object.ID {
	if u.Carried != nil {
		return u.Carried.Rest
	}
	return u.Files
}

// Tree is one work tree.
type Tree struct {
	Repo  *git.Repo
	Store *odb.Store
}

// InTheWay is the error for uncommitted changes that an update would overwrite.
type InTheWay struct {
	Paths []string
	// Loose are those of them that git does not track.
	Loose []Loose
	// Ignored is set if they are files that git ignores, or submodules.
	Ignored bool
	// Conflicts is set if they were merged with the update, and conflict with it.
	Conflicts bool
	// OnlyIndex is set if the update leaves the files alone, so that only what is staged is in the way.
	OnlyIndex bool
	// Intents are all files from `git add -N`, in the way or not.
	Intents []string
}

// Loose is a file that git does not track. Place is the path that the update needs: its own, or that of its folder.
type Loose struct {
	Path, Place string
	IsSubmodule bool
}

func (e *InTheWay) Error() string {
	overwritten := phrase.Some(e.Paths) + " would be overwritten"
	switch {
	case e.Ignored && e.Loose[0].IsSubmodule:
		return "the files of " + overwritten
	case e.Ignored:
		return "the ignored " + overwritten
	case e.Conflicts:
		overwritten += ": they conflict with the new files"
	}
	return "uncommitted changes to " + overwritten
}

// switchTrees is the one way in which files go from one tree to another. It spares those that git overlooks.
func (t Tree) switchTrees(ctx context.Context, from, to object.ID, how git.Checkout) error {
	if from != to && (how == git.IndexAndFiles || how == git.Trial) {
		changes, err := t.Store.Diff(from, to)
		if err == nil {
			err = cmp.Or(t.refuseIgnored(ctx, changes), t.refuseDisplaced(ctx, from, changes))
		}
		if err != nil {
			return err
		}
	}
	return t.switchByGit(ctx, from, to, how)
}

func (t Tree) switchByGit(ctx context.Context, from, to object.ID, how git.Checkout) error {
	if from == to || t.Repo.SwitchTrees(ctx, from, to, how) == nil {
		return nil
	}
	// To git, a file that was only touched counts as changed until it has looked.
	blocking, err := t.inTheWay(ctx, from, to)
	if err == nil {
		err = t.Repo.SwitchTrees(ctx, from, to, how)
	}
	if err != nil && len(blocking) > 0 {
		blocked := t.blockedAt(ctx, object.Paths(blocking))
		blocked.OnlyIndex = how == git.IndexOnly || how == git.IndexTrial
		return blocked
	}
	if err == nil {
		return nil
	}
	changes, _ := t.Store.Diff(from, to) // it only serves to explain
	if err := t.refuseUnwatched(ctx, from, object.Paths(changes)); err != nil {
		return err
	}
	return failure.Failed.Errorf("cannot update the files in %s: %w", t.Repo.WorkTree, err).
		Hint("check the free space, and remove a .lock file that git names if no other git is running; " +
			"then run the command again")
}

// inTheWay lists the changes between two trees that meet an uncommitted one.
func (t Tree) inTheWay(ctx context.Context, from, to object.ID) ([]object.Change, error) {
	dirty, err := t.uncommitted(ctx, from)
	if err != nil {
		return nil, err
	}
	changes, err := t.Store.Diff(from, to)
	return slices.DeleteFunc(changes, func(c object.Change) bool {
		return !overlapsAny(dirty, c.Path)
	}), err
}

// blockedAt returns the error for the uncommitted changes at, above or below some paths.
func (t Tree) blockedAt(ctx context.Context, places []string) *InTheWay {
	untracked, _ := t.Repo.Untracked(ctx) // these only serve to explain
	intents, _ := t.Repo.Intents(ctx)
	blocked := &InTheWay{Loose: looseAt(places, untracked), Intents: intents}
	for _, place := range places {
		if !overlapsAny(untracked, place) {
			blocked.Paths = append(blocked.Paths, place)
		}
	}
	for _, f := range blocked.Loose {
		blocked.Paths = append(blocked.Paths, f.Path)
	}
	return blocked
}

// Unstage is the command that takes staged changes out of this work tree's index.
func (t Tree) Unstage(paths []string) advice.Command {
	return t.onPaths(advice.Git("restore", "--staged"), paths...).In(t.Repo.WorkTree)
}

// Stash returns the commands that put the changes to tracked files aside. `git stash`
// refuses a file from `git add -N`, so those are added first.
func (t Tree) Stash(blocked *InTheWay) (commands []advice.Command) {
	if len(blocked.Intents) > 0 {
		commands = append(commands, t.add(blocked.Intents...))
	}
	return append(commands, advice.Git("stash"))
}

// looseAt returns those of some files that are at, above or below one of the places.
func looseAt(places, files []string) (loose []Loose) {
	for _, path := range files {
		path = strings.TrimSuffix(path, "/") // which git adds to another repository
		i := slices.IndexFunc(places, func(place string) bool { return overlap(place, path) })
		if i >= 0 {
			loose = append(loose, Loose{Path: path, Place: min(places[i], path)}) // the shorter of the two
		}
	}
	return loose
}

// overlap reports whether two paths are the same, or one lies below the other.
func overlap(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return strings.HasPrefix(b, a) && (len(a) == len(b) || b[len(a)] == '/')
}

func overlapsAny(paths []string, path string) bool {
	return slices.ContainsFunc(paths, func(other string) bool { return overlap(other, path) })
}

// uncommitted lists the files that are staged, changed or untracked, against a tree.
func (t Tree) uncommitted(ctx context.Context, tree object.ID) ([]string, error) {
	unstaged, err := t.Repo.Unstaged(ctx)
	if err != nil {
		return nil, err
	}
	paths, err := t.Repo.Untracked(ctx)
	if err != nil {
		return nil, err
	}
	staged, err := t.Repo.Staged(ctx, tree)
	return slices.Concat(paths, object.Paths(staged), unstaged), err
}

// Note records an update that is to follow the refs.
func (t Tree) Note(u Update) error {
	if u.Format = plainNote; u.Carried != nil {
		u.Format = carriedNote
	}
	f, err := os.Create(notePath(t.Repo))
	if err == nil {
		git.Share(f)
		err = cmp.Or(json.NewEncoder(f).Encode(u), f.Close())
	}
	if err != nil {
		return failure.Failed.Errorf("cannot write to the git directory: %w", err).
			Hint("check its permissions and free space")
	}
	return nil
}

// Forget removes the note.
func (t Tree) Forget() { _ = os.Remove(notePath(t.Repo)) } // one that stays is found to be done

// Apply makes a noted update. The refs have moved by now, so it cannot refuse: a
// file that was changed in the meantime stays as it is, and is returned. The note stays until [Tree.Forget].
func (t Tree) Apply(ctx context.Context, u Update) (kept []string, err error) {
	if u.Carried != nil && !t.hasAll(u.Trees()) { // `git gc` has run since a crash
		u.Carried = nil
	}
	err = t.switchTrees(ctx, u.From, u.plainEnd(), git.IndexAndFiles)
	if _, blocked := errors.AsType[*InTheWay](err); blocked {
		kept, err = t.switchAround(ctx, u.From, u.plainEnd())
	}
	if err == nil && u.Carried != nil {
		var edited []string
		edited, err = t.carry(ctx, *u.Carried)
		kept = append(kept, edited...)
	}
	if err == nil {
		err = t.switchTrees(ctx, u.Files, u.Index, git.IndexOnly)
	}
	if err == nil && u.Leaves != "" {
		err = t.Repo.AttachHead(ctx, string(u.Branch),
			"checkout: moving from "+string(u.Leaves)+" to "+string(u.Branch))
	}
	return kept, err
}

// switchAround updates all but the files that are in the way.
// Those that a killed git had already written are then clean.
func (t Tree) switchAround(ctx context.Context, from, to object.ID) (kept []string, err error) {
	blocking, err := t.inTheWay(ctx, from, to)
	if err != nil {
		return nil, err
	}
	// Git removes a file before it writes the new one, so one that is missing is not in the way.
	blocking = slices.DeleteFunc(blocking, func(c object.Change) bool {
		_, err := os.Lstat(filepath.Join(t.Repo.WorkTree, c.Path))
		return errors.Is(err, fs.ErrNotExist)
	})
	changes, err := t.Store.Diff(from, to)
	if err != nil {
		return nil, err
	}
	ignored, err := t.ignoredInTheWay(ctx, changes)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		if slices.ContainsFunc(ignored, func(f Loose) bool { return overlap(f.Place, c.Path) }) {
			blocking = append(blocking, c)
		}
	}
	if err := t.Repo.SetEntries(ctx, blocking); err != nil {
		return nil, err
	}
	if err := t.switchByGit(ctx, from, to, git.IndexAndFiles); err != nil {
		return nil, err
	}
	unstaged, err := t.Repo.Unstaged(ctx)
	return slices.DeleteFunc(unstaged, func(path string) bool {
		return !slices.ContainsFunc(blocking, func(c object.Change) bool { return c.Path == path })
	}), err
}

// Noted returns the update that a work tree still has to make, or nil.
func Noted(repo *git.Repo) (*Update, error) {
	text, err := textfile.Read(notePath(repo), textfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var u Update
	if err == nil && json.Unmarshal([]byte(text), &u) == nil && u.Format > carriedNote {
		return nil, failure.Failed.Errorf("a newer git-zerg was interrupted in this work tree").
			Hint("run any command of that version, or upgrade this one")
	}
	return &u, err // a note that is cut short was written before any ref moved, and matches no branch
}

func notePath(repo *git.Repo) string { return filepath.Join(repo.GitDir, "zerg-files.json") }
