package txn

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
	"github.com/git-zerg/git-zerg/internal/text/markers"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// describeConflict names the sides of a conflict, and the commits of each that change its files.
func describeConflict(store *odb.Store, conflict *merge.Unsettled) (*report.Conflict, error) {
	ours, theirs := conflict.Between[0], conflict.Between[1]
	c := &report.Conflict{
		Branch: conflict.Branch, Paths: conflict.Paths(), OursName: ours.Name, TheirsName: theirs.Name,
	}
	var err error
	if c.Ours, err = commitsBehind(store, ours, conflict.Conflicts); err != nil {
		return nil, err
	}
	c.Theirs, err = commitsBehind(store, theirs, conflict.Conflicts)
	return c, err
}

func commitsBehind(store *odb.Store, side merge.Party, files []git.Unresolved) ([]report.Commit, error) {
	all, err := store.Commits(side.Commits)
	if err != nil {
		return nil, err
	}
	changes, err := store.Changes(all)
	if err != nil {
		return nil, err
	}
	behind := []report.Commit{}
	for i, c := range all {
		if len(all) == 1 || slices.ContainsFunc(changes[i], func(c object.Change) bool { return concerns(c, files) }) {
			behind = append(behind, report.Commit{ID: string(c.KnownAs()), Subject: c.Subject()})
		}
	}
	return behind, nil
}

// concerns reports whether a change is to one of the files that did not merge, under whatever name.
func concerns(c object.Change, files []git.Unresolved) bool {
	return slices.ContainsFunc(files, func(u git.Unresolved) bool {
		return c.Path == u.Path || c.Old.Exists() && c.Old == u.Base ||
			c.New.Exists() && (c.New == u.Ours || c.New == u.Theirs)
	})
}

// ConflictFiles describes files. It gives the commands only for a conflict in the work tree, where they work.
func ConflictFiles(files []worktree.File, paused bool) []report.ConflictFile {
	all := make([]report.ConflictFile, len(files))
	room := maxHunksText
	for i, f := range files {
		all[i] = report.ConflictFile{
			Path: f.Path, Kind: report.ConflictKind(f.Kind), Reason: f.Reason, Markers: f.Markers, Edited: f.Edited,
		}
		all[i].Hunks, room = describeHunks(f.Hunks, room)
		all[i].MoreHunks = len(f.Hunks) - len(all[i].Hunks)
		if paused {
			all[i].TakeOurs, all[i].TakeTheirs = f.Take[0].CommandLine(), f.Take[1].CommandLine()
		}
	}
	return all
}

// The bounds, in bytes, of one side of a hunk and of all hunks of a conflict. The files have the rest.
const (
	maxSideText  = 2 << 10
	maxHunksText = 16 << 10
)

// describeHunks describes hunks for as long as there is room, and returns what is left of that.
func describeHunks(hunks []markers.Hunk, room int) (described []report.ConflictHunk, _ int) {
	const keys = len(`{"line":1,"base":"","ours":"","theirs":""},`)
	for _, h := range hunks {
		if room <= 0 {
			break
		}
		d := report.ConflictHunk{Line: h.Line}
		start := func(text linediff.Text) string {
			data := text.Bytes()
			if len(data) > maxSideText {
				d.Truncated, data = true, bytes.ToValidUTF8(data[:maxSideText], nil)
			}
			return string(data)
		}
		d.Base, d.Ours, d.Theirs = start(h.Base), start(h.Ours), start(h.Theirs)
		described, room = append(described, d), room-keys-len(d.Base)-len(d.Ours)-len(d.Theirs)
	}
	return described, room
}

// explainConflict returns the message of a conflict, and the ways on that the engine knows.
func explainConflict(c *report.Conflict, cause error) (text string, hints []advice.Hint) {
	where := "a renamed folder"
	if len(c.Paths) > 0 {
		where = phrase.Some(c.Paths)
	}
	text = "conflict in " + where + ", between " + c.OursName + " and " + c.TheirsName
	for {
		explained, ok := errors.AsType[*Explained](cause)
		if !ok {
			return text, hints
		}
		text, hints, cause = cmp.Or(explained.Text, text), append(hints, explained.Hints...), explained.Err
	}
}
