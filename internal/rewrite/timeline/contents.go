package timeline

import (
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// contents gives the lines of a version, and the difference between two.
//
// Most versions that a move makes are replaced by the next move. Hashing and
// compressing each would be most of a tidy's work, so they stay here as lines,
// under a made-up id, and only those that last reach the store.
type contents struct {
	store     *odb.Store
	unsaved   map[object.ID]*unsavedText
	lines     int // in all unsaved texts
	made      int
	abandoned []object.ID                 // unsaved texts that may have lost their last user
	atHand    map[object.ID]linediff.Text // see DescribeAhead
	diffs     map[[2]object.ID]*fileDiff
}

type unsavedText struct {
	runs  linediff.Runs
	users int // the versions that have it
	saved object.ID
}

// text joins the runs when they are first read. Of a move that is taken back, few ever are.
func (u *unsavedText) text() linediff.Text {
	if len(u.runs) > 1 {
		u.runs = linediff.Runs{u.runs.Join()}
	}
	return u.runs[0]
}

// maxUnsavedLines bounds the memory of unsaved texts, at about 50 MB.
const maxUnsavedLines = 2_000_000

const unsavedPrefix = "unsaved "

func isUnsaved(id object.ID) bool { return strings.HasPrefix(string(id), unsavedPrefix) }

func (c *contents) text(entry object.Entry) (linediff.Text, bool, error) {
	if u := c.unsaved[entry.ID]; u != nil {
		return u.text(), true, nil
	}
	if text, ok := c.atHand[entry.ID]; ok {
		return text, true, nil
	}
	return c.store.Text(entry)
}

func (c *contents) runs(entry object.Entry) (linediff.Runs, bool, error) {
	if u := c.unsaved[entry.ID]; u != nil {
		return u.runs, true, nil
	}
	text, ok, err := c.text(entry)
	return linediff.Runs{text}, ok, err
}

func (c *contents) put(runs linediff.Runs) object.ID {
	if c.lines+runs.Len() > maxUnsavedLines {
		return c.store.PutText(runs.Join())
	}
	c.made, c.lines = c.made+1, c.lines+runs.Len()
	id := object.ID(unsavedPrefix + strconv.Itoa(c.made))
	c.unsaved[id], c.abandoned = &unsavedText{runs: runs}, append(c.abandoned, id)
	return id
}

// save returns the entry with the real id of its contents, which are then in the store.
func (c *contents) save(entry object.Entry) object.Entry {
	if u := c.unsaved[entry.ID]; u != nil {
		if u.saved == "" {
			u.saved = c.store.PutText(u.text())
		}
		entry.ID = u.saved
	}
	return entry
}

// use counts versions in, with 1, or out, with -1.
func (c *contents) use(versions []version, by int) {
	for _, v := range versions {
		if u := c.unsaved[v.entry.ID]; u != nil {
			u.users += by
			c.abandoned = append(c.abandoned, v.entry.ID)
		}
	}
}

// sweep forgets the unsaved texts that no version has.
func (c *contents) sweep() {
	for _, id := range c.abandoned {
		if u := c.unsaved[id]; u != nil && u.users == 0 {
			c.lines -= u.runs.Len()
			delete(c.unsaved, id)
		}
	}
	c.abandoned = nil
}

// same reports whether two entries have one mode and the same contents.
func (c *contents) same(a, b object.Entry) (bool, error) {
	if a == b || a.Mode != b.Mode || !isUnsaved(a.ID) && !isUnsaved(b.ID) {
		return a == b, nil
	}
	first, ok, err := c.runs(a)
	if !ok {
		return false, err
	}
	second, ok, err := c.runs(b)
	return ok && first.Equal(second), err
}

// fileDiff is a change to a text, with all that it takes to carry a hunk across
// it without reading the text again.
type fileDiff struct {
	ids             [2]object.ID
	hunks, reversed []linediff.Hunk
	from, to        shape
	described       []classify.Hunk // see Describe
}

type shape struct {
	lines int
	open  bool // the last line has no newline
}

func shapeOf(text linediff.Text) shape {
	return shape{len(text), len(text) > 0 && text[len(text)-1].IsOpen()}
}

// diff compares two versions by lines. It returns nil unless both are text.
func (c *contents) diff(from, to object.Entry) (*fileDiff, error) {
	if !from.IsFile() || !to.IsFile() {
		return nil, nil
	}
	key := [2]object.ID{from.ID, to.ID}
	if d := c.diffs[key]; d != nil {
		return d, nil
	}
	a, ok, err := c.text(from)
	if !ok {
		return nil, err
	}
	b, ok, err := c.text(to)
	if !ok {
		return nil, err
	}
	d := &fileDiff{ids: key, hunks: linediff.Diff(a, b), from: shapeOf(a), to: shapeOf(b)}
	for _, h := range d.hunks {
		d.reversed = append(d.reversed, h.Reverse())
	}
	c.diffs[key] = d
	return d, nil
}
