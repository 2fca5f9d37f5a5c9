package timeline

import (
	"cmp"
	"sort"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// cursor is a hunk's place as it is carried from version to version.
type cursor struct {
	place
	versions []version // of the file
	index    int
	// lines are what a move would put at the place.
	lines linediff.Text
	// above and below are set while the lines that first touched the hunk are still there.
	above, below bool
}

// traceHunk follows a hunk from version to version, for as long as visit says so.
func (t *Timeline) traceHunk(trace *Trace, p *Part, dir Direction, visit func(place) bool) error {
	c := cursor{
		place:    place{file: p.Path(), at: p.hunk.New},
		versions: t.files[p.Path()],
		index:    t.index(p.Path(), p.Slot),
		lines:    p.Removed,
	}
	if dir == Back {
		c.at, c.index, c.lines = p.hunk.Old, c.index-1, p.Added
	}
	text, _, err := t.text(c.versions[c.index].entry)
	c.above, c.below = c.at.Start > 0 || len(text) == 0, c.at.End < len(text)
	for err == nil && trace.Limit == None {
		versions := c.versions
		c.from, c.until = versions[c.index].slot, len(t.paths)
		if c.index+1 < len(versions) {
			c.until = versions[c.index+1].slot
		}
		if !visit(c.place) || dir == Back && c.from == None || dir == Ahead && c.until == len(t.paths) {
			break
		}
		err = t.cross(trace, &c, dir)
	}
	return err
}

// cross carries the cursor over one slot, or makes that slot the limit.
func (t *Timeline) cross(trace *Trace, c *cursor, dir Direction) error {
	here, later := c.versions[c.index].entry, &c.versions[c.index]
	if dir == Ahead {
		c.index++
		later = &c.versions[c.index]
	} else if err := t.stepBack(c); err != nil {
		return err
	}
	slot, there := later.slot, c.versions[c.index].entry
	hunks, farShape, ok, err := t.diffTowards(here, there, later, dir)
	if err != nil {
		return err
	}
	if !ok { // the slot makes or ends the file, as far as it is text
		near, _, err := t.text(here)
		if err != nil {
			return err
		}
		hunks, there = []linediff.Hunk{{Old: linediff.Span{End: len(near)}}}, object.Entry{}
	}
	at := c.at
	touching, passed := c.pass(trace, slot, hunks, dir)
	if !ok || !passed || !c.fits(farShape) {
		trace.Limit = slot
	}
	if len(touching) == 0 {
		return nil
	}
	near, _, nearErr := t.text(here)
	far, _, err := t.text(there)
	if err := cmp.Or(nearErr, err); err != nil {
		return err
	}
	for _, h := range touching {
		above := min(max(at.Start-h.Old.Start, 0), h.Old.Len())
		trace.Neighbours = append(trace.Neighbours, Neighbour{slot, near.Slice(h.Old), far.Slice(h.New), above})
	}
	return nil
}

// stepBack takes the cursor to the version before, which a rename has under another name.
func (t *Timeline) stepBack(c *cursor) error {
	if c.index--; c.versions[c.index].entry.Exists() {
		return nil
	}
	source, err := t.renamedFrom(c.file, c.from)
	if source != "" && !t.pinned[source] {
		c.file, c.versions, c.index = source, t.files[source], t.index(source, c.from-1)
	}
	return err
}

// diffTowards returns the diff that makes the later of two versions, with Old on
// the side of here, and the shape of there. It reports false unless both are text.
func (t *Timeline) diffTowards(
	here, there object.Entry, later *version, dir Direction,
) (_ []linediff.Hunk, _ shape, ok bool, err error) {
	if dir == Back {
		here, there = there, here
	}
	d := later.change
	if d == nil || d.ids != [2]object.ID{here.ID, there.ID} {
		d, err = t.diff(here, there)
		later.change = d
	}
	switch {
	case d == nil:
		return nil, shape{}, false, err
	case dir == Back:
		return d.reversed, d.from, true, nil
	}
	return d.hunks, d.to, true, nil
}

// pass moves the cursor over a slot's hunks. It returns those that are its
// neighbours, and whether it still has a certain place on the other side.
func (c *cursor) pass(
	trace *Trace, slot int, hunks []linediff.Hunk, dir Direction,
) (touching []linediff.Hunk, passed bool) {
	i := sort.Search(len(hunks), func(i int) bool { return hunks[i].Old.End >= c.at.Start })
	shift, insertion := 0, c.at.Len() == 0
	if i > 0 {
		shift = hunks[i-1].New.End - hunks[i-1].Old.End
	}
	for ; i < len(hunks) && hunks[i].Old.Start <= c.at.End; i++ {
		h := hunks[i]
		overlaps := h.Old.Start < c.at.End && c.at.Start < h.Old.End
		if insertion || !overlaps && dir == Ahead {
			touching = append(touching, h)
		}
		switch {
		case overlaps:
			if !insertion {
				trace.Owner = slot
			}
			return touching, false
		case insertion && h.Old.Len() == 0:
			return touching, false // lines come in at the very gap, before or after ours
		case h.Old.End == c.at.Start:
			shift, c.above = h.New.End-h.Old.End, false
		default:
			c.below = false
		}
	}
	c.at = c.at.Shift(shift)
	return touching, !insertion || c.above || c.below
}

// fits reports whether the hunk leaves only the last line without a newline.
func (c *cursor) fits(text shape) bool {
	if len(c.lines) == 0 {
		return true
	}
	openBefore := text.open && c.at.Start == text.lines
	return !openBefore && (!c.lines[len(c.lines)-1].IsOpen() || c.at.End == text.lines)
}
