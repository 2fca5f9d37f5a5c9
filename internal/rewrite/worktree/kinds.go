package worktree

import (
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Kind is the way in which a file conflicts.
type Kind string

// The kinds.
const (
	Content Kind = "content"
	Binary  Kind = "binary"
	Added   Kind = "added"
	Deleted Kind = "deleted"
	Renamed Kind = "renamed"
	Type    Kind = "type"
)

// File is a path that did not merge, explained.
type File struct {
	Path   string
	Kind   Kind
	Reason string
	// Markers is set if the file shows its conflict. If not, staging it takes a side that nobody chose.
	Markers bool
	// Take holds the commands that settle it for our side and for theirs.
	Take [2]string
}

// displaced matches the name that git gives a file whose own is taken by another type of thing.
var displaced = phrase.Pattern(`(?s)^(.+)~[0-9a-f]{40,64}(?:_\d+)?$`)

// Explain says how each file of a merge conflicts. marked is the merge with its markers, and names are those of the sides.
func (t Tree) Explain(sides merge.Sides, marked object.ID, names [2]string, conflicts []git.Unresolved) ([]File, error) {
	files := make([]File, len(conflicts))
	for i, u := range conflicts {
		markers, err := t.countMarkers(u.Path, marked, sides.Ours, sides.Theirs)
		if err != nil {
			return nil, err
		}
		f := File{Path: u.Path, Markers: markers[0] > markers[1]+markers[2], Take: t.takeCommands(sides, u)}
		if f.Kind, f.Reason, err = t.kindOf(sides, u, f.Markers, names); err != nil {
			return nil, err
		}
		if f.Kind == Deleted || f.Kind == Renamed { // markers in it would not settle whether it is to exist
			f.Markers = false
		}
		files[i] = f
	}
	return files, nil
}

func (t Tree) kindOf(sides merge.Sides, u git.Unresolved, markers bool, names [2]string) (Kind, string, error) {
	if u.Ours.Exists() && u.Theirs.Exists() {
		return t.kindOfBoth(u, markers)
	}
	if !u.Ours.Exists() && !u.Theirs.Exists() {
		return Renamed, "its old name: each side gave it another", nil
	}
	has, lacks := names[0], names[1]
	if u.Theirs.Exists() {
		has, lacks = lacks, has
	}
	if own := displaced().FindStringSubmatch(u.Path); own != nil {
		return Type, own[1] + " of " + has + ", set aside for a folder, link or other type of file on " + lacks, nil
	}
	var found [3]object.Entry
	for i, root := range []object.ID{sides.Base, sides.Ours, sides.Theirs} {
		var err error
		if found[i], err = t.Store.Find(root, u.Path); err != nil {
			return "", "", err
		}
	}
	switch base, ours, theirs := found[0].Exists(), found[1].Exists(), found[2].Exists(); {
	case ours && theirs:
		return Type, "another type of file on each side; this is that of " + has, nil
	case base:
		return Deleted, "deleted on " + lacks + ", changed on " + has, nil
	case u.Base.Exists():
		return Deleted, "deleted on " + lacks + ", renamed to this on " + has, nil
	case !ours && !theirs:
		return Renamed, "put by " + has + " in a folder that " + lacks + " renamed", nil
	}
	return Renamed, "renamed to this on " + has + ", and to another name on " + lacks, nil
}

// kindOfBoth is kindOf for a file that both sides have.
func (t Tree) kindOfBoth(u git.Unresolved, markers bool) (Kind, string, error) {
	kind, reason := Content, "changed on both sides"
	if !u.Base.Exists() {
		kind, reason = Added, "added on both sides"
	}
	switch {
	case markers:
		return kind, reason, nil
	case !u.Ours.IsFile() || !u.Theirs.IsFile():
		return Type, "a link or a submodule, " + reason, nil
	case u.Ours.ID == u.Theirs.ID && u.Ours.Mode != u.Theirs.Mode:
		return Type, "executable on one side only", nil
	}
	_, isText, err := t.Store.Texts(u.Ours, u.Theirs)
	if !isText {
		return Binary, "binary, " + reason, err
	}
	return kind, reason + ", and git left no markers", err
}

// takeCommands returns the commands that settle a file for each side.
func (t Tree) takeCommands(sides merge.Sides, u git.Unresolved) (commands [2]string) {
	trees, flags := [2]object.ID{sides.Ours, sides.Theirs}, [2]string{"--ours", "--theirs"}
	own, remove := displaced().FindStringSubmatch(u.Path), t.stagingCommand("git rm -q", u.Path)
	for i, entry := range []object.Entry{u.Ours, u.Theirs} {
		switch {
		case !entry.Exists():
			commands[i] = remove
		case own != nil:
			commands[i] = remove + " && git checkout -q " + trees[i].Short() + t.pathspecs(own[1])
		case entry.Mode == filemode.Submodule: // `git add` would take whatever commit it has checked out
			commands[i] = "git reset -q " + trees[i].Short() + t.pathspecs(u.Path)
		default:
			commands[i] = "git checkout -q " + flags[i] + t.pathspecs(u.Path) + " && " + t.stagingCommand("git add", u.Path)
		}
	}
	return commands
}

// countMarkers counts the lines that look like conflict markers in a file, in each of some trees.
func (t Tree) countMarkers(path string, trees ...object.ID) ([]int, error) {
	counts := make([]int, len(trees))
	for i, root := range trees {
		entry, err := t.Store.Find(root, path)
		if err != nil {
			return nil, err
		}
		text, _, err := t.Store.Text(entry)
		if err != nil {
			return nil, err
		}
		for _, line := range text {
			if line.IsConflictMarker() {
				counts[i]++
			}
		}
	}
	return counts, nil
}
