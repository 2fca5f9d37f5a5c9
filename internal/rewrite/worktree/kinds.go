package worktree

import (
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
	"github.com/git-zerg/git-zerg/internal/text/markers"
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
	// Hunks are the places that the markers enclose.
	Hunks []markers.Hunk
	// Edited is set if it was given markers, and the user has removed them all.
	Edited bool
	// Take holds the commands that settle it for our side and for theirs.
	Take [2]advice.Hint
}

// displaced matches the name that git gives a file whose own is taken by another type of thing.
var displaced = phrase.Pattern(`(?s)^(.+)~[0-9a-f]{40,64}(?:_\d+)?$`)

// Explain says how each file of a merge conflicts.
// marked is the merge with its markers, and names are those of the sides.
func (t Tree) Explain(
	sides merge.Sides, marked object.ID, names [2]string, conflicts []git.Unresolved,
) ([]File, error) {
	files := make([]File, len(conflicts))
	for i, u := range conflicts {
		text, err := t.textIn(marked, u.Path)
		if err != nil {
			return nil, err
		}
		f := File{Path: u.Path, Take: t.takeCommands(sides, u)}
		if f.Markers, err = t.addsMarkers(sides, u.Path, text); err != nil {
			return nil, err
		}
		if f.Kind, f.Reason, err = t.kindOf(sides, u, f.Markers, names); err != nil {
			return nil, err
		}
		if f.Kind == Deleted || f.Kind == Renamed { // markers in it would not settle whether it is to exist
			f.Markers = false
		}
		if f.Markers {
			base, _, err := t.Store.Text(u.Base)
			if err != nil {
				return nil, err
			}
			f.Hunks = markers.Hunks(text, base)
		}
		files[i] = f
	}
	return files, nil
}

func (t Tree) kindOf(sides merge.Sides, u git.Unresolved, marked bool, names [2]string) (Kind, string, error) {
	if u.Ours.Exists() && u.Theirs.Exists() {
		return t.kindOfBoth(u, marked)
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
func (t Tree) kindOfBoth(u git.Unresolved, marked bool) (Kind, string, error) {
	kind, reason := Content, "changed on both sides"
	if !u.Base.Exists() {
		kind, reason = Added, "added on both sides"
	}
	switch {
	case marked:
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
func (t Tree) takeCommands(sides merge.Sides, u git.Unresolved) (hints [2]advice.Hint) {
	trees, flags := [2]object.ID{sides.Ours, sides.Theirs}, [2]string{"--ours", "--theirs"}
	own, remove := displaced().FindStringSubmatch(u.Path), t.staging(advice.Git("rm", "-q"), u.Path)
	for i, entry := range []object.Entry{u.Ours, u.Theirs} {
		var run []advice.Command
		switch {
		case !entry.Exists():
			run = append(run, remove)
		case own != nil:
			run = append(run, remove, t.onPaths(advice.Git("checkout", "-q", trees[i].Short()), own[1]))
		case entry.Mode == filemode.Submodule: // `git add` would take whatever commit it has checked out
			run = append(run, t.onPaths(advice.Git("reset", "-q", trees[i].Short()), u.Path))
		default:
			run = append(run, t.onPaths(advice.Git("checkout", "-q", flags[i]), u.Path), t.add(u.Path))
		}
		hints[i] = advice.Next("to take "+flags[i][2:]+" for "+u.Path, run...)
	}
	return hints
}

// addsMarkers reports whether a version of a file has more conflict markers than the sides have as text of their own.
func (t Tree) addsMarkers(sides merge.Sides, path string, text linediff.Text) (bool, error) {
	added := markers.Count(text)
	for _, side := range []object.ID{sides.Ours, sides.Theirs} {
		own, err := t.textIn(side, path)
		if err != nil {
			return false, err
		}
		added -= markers.Count(own)
	}
	return added > 0, nil
}

// textIn returns the lines of a file in a tree, or none if it is no text.
func (t Tree) textIn(root object.ID, path string) (linediff.Text, error) {
	entry, err := t.Store.Find(root, path)
	if err != nil {
		return nil, err
	}
	text, _, err := t.Store.Text(entry)
	return text, err
}
