package timeline

import (
	"slices"
	"sort"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// Direction is which way a part is followed.
type Direction int

// The directions.
const (
	Back  Direction = iota // towards the base
	Ahead                  // towards the tip
)

// Trace is what a part meets on its way through the other slots.
type Trace struct {
	// Limit is the slot that the part cannot pass, though it can move into it, or None.
	Limit int
	// Owner is the limit, if that slot works on the part's own lines or file.
	Owner int
	// Neighbours are the slots, nearest first, that work on the lines around an
	// insertion or, ahead, around any hunk.
	Neighbours []Neighbour

	stays []stay
}

// Neighbour is a slot that changes lines which touch a part.
type Neighbour struct {
	Slot int
	// Near are its lines beside the part, and Far the lines on its other side:
	// looking back, those that it wrote and those that it replaced.
	Near, Far linediff.Text
	// Above is how many of Near lie above the part.
	Above int
}

// stay is where a hunk lies in one version of a file, which holds for some slots.
type stay struct {
	file        string
	from, until int
	at          linediff.Span
}

// Reaches reports whether the part can move to a slot.
func (t *Timeline) Reaches(p *Part, slot int) (bool, error) {
	trace, err := t.Trace(p, p.towards(slot))
	if err != nil || slot == p.Slot {
		return false, err
	}
	return trace.Limit == None || min(p.Slot, trace.Limit) <= slot && slot <= max(p.Slot, trace.Limit), nil
}

func (p *Part) towards(slot int) Direction {
	if slot < p.Slot {
		return Back
	}
	return Ahead
}

// Trace follows a part in one direction.
func (t *Timeline) Trace(p *Part, dir Direction) (*Trace, error) {
	if p.traces[dir] != nil {
		return p.traces[dir], nil
	}
	trace := &Trace{Limit: None, Owner: None}
	switch {
	case slices.ContainsFunc(p.Changes, func(c object.Change) bool { return t.pinned[c.Path] }):
		trace.Limit = p.Slot
	case p.hunk == nil:
		t.traceFile(trace, p, dir)
	default:
		if err := t.traceHunk(trace, p, dir); err != nil {
			return nil, err
		}
	}
	p.traces[dir] = trace
	return trace, nil
}

// traceFile stops at the nearest slot that has the file. That slot owns the part
// if one of the two makes the file and the other goes on with it.
func (t *Timeline) traceFile(trace *Trace, p *Part, dir Direction) {
	for _, c := range p.Changes {
		versions, i := t.files[c.Path], t.index(c.Path, p.Slot)
		if dir == Back && versions[i-1].slot > trace.Limit {
			trace.Limit, trace.Owner = versions[i-1].slot, None
			if !versions[i-2].entry.Exists() || !c.Old.Exists() {
				trace.Owner = trace.Limit
			}
		}
		if dir == Ahead && i+1 < len(versions) && (trace.Limit == None || versions[i+1].slot < trace.Limit) {
			trace.Limit, trace.Owner = versions[i+1].slot, None
			if !c.Old.Exists() || !c.New.Exists() {
				trace.Owner = trace.Limit
			}
		}
	}
}

// cursor is a hunk's place as it is carried from version to version.
type cursor struct {
	stay
	index int // of the version
	// lines are what a move would put at the place.
	lines linediff.Text
	// above and below are set while the lines that first touched the hunk are still there.
	above, below bool
}

func (t *Timeline) traceHunk(trace *Trace, p *Part, dir Direction) error {
	c := cursor{stay: stay{file: p.Path(), at: p.hunk.New}, index: t.index(p.Path(), p.Slot), lines: p.Removed}
	if dir == Back {
		c.at, c.index, c.lines = p.hunk.Old, c.index-1, p.Added
	}
	text, _, err := t.store.Text(t.files[c.file][c.index].entry)
	c.above, c.below = c.at.Start > 0 || len(text) == 0, c.at.End < len(text)
	for err == nil && trace.Limit == None {
		versions := t.files[c.file]
		c.from, c.until = versions[c.index].slot, len(t.paths)
		if c.index+1 < len(versions) {
			c.until = versions[c.index+1].slot
		}
		trace.stays = append(trace.stays, c.stay)
		if dir == Back && c.from == None || dir == Ahead && c.until == len(t.paths) {
			break
		}
		err = t.cross(trace, &c, dir)
	}
	return err
}

// cross carries the cursor over one slot, or makes that slot the limit.
func (t *Timeline) cross(trace *Trace, c *cursor, dir Direction) error {
	here, slot := t.files[c.file][c.index].entry, c.until
	if dir == Ahead {
		c.index++
	} else {
		slot = c.from
		c.index--
		source, err := t.renamedFrom(c.file, slot)
		if err != nil {
			return err
		}
		if source != "" && !t.pinned[source] {
			c.file, c.index = source, t.index(source, slot-1)
		}
	}
	there := t.files[c.file][c.index].entry
	near, _, err := t.store.Text(here)
	if err != nil {
		return err
	}
	hunks, ok, err := t.diffTowards(here, there, dir)
	if !ok { // the slot makes or ends the file, as far as it is text
		c.pass(trace, slot, []linediff.Hunk{{Old: linediff.Span{End: len(near)}}}, near, nil, dir)
		trace.Limit = slot
		return err
	}
	far, _, err := t.store.Text(there)
	if err != nil {
		return err
	}
	if !c.pass(trace, slot, hunks, near, far, dir) || !c.fits(far) {
		trace.Limit = slot
	}
	return nil
}

// diffTowards returns a slot's own diff, with Old on the side of here.
func (t *Timeline) diffTowards(here, there object.Entry, dir Direction) ([]linediff.Hunk, bool, error) {
	if dir == Ahead {
		return t.diff(here, there)
	}
	hunks, ok, err := t.diff(there, here)
	reversed := make([]linediff.Hunk, len(hunks))
	for i, h := range hunks {
		reversed[i] = h.Reverse()
	}
	return reversed, ok, err
}

// pass moves the cursor from the near text to the far one, and reports whether
// the hunk still has a certain place there.
func (c *cursor) pass(trace *Trace, slot int, hunks []linediff.Hunk, near, far linediff.Text, dir Direction) bool {
	i := sort.Search(len(hunks), func(i int) bool { return hunks[i].Old.End >= c.at.Start })
	shift, insertion := 0, c.at.Len() == 0
	if i > 0 {
		shift = hunks[i-1].New.End - hunks[i-1].Old.End
	}
	for ; i < len(hunks) && hunks[i].Old.Start <= c.at.End; i++ {
		h := hunks[i]
		overlaps := h.Old.Start < c.at.End && c.at.Start < h.Old.End
		if insertion || !overlaps && dir == Ahead {
			above := min(max(c.at.Start-h.Old.Start, 0), h.Old.Len())
			trace.Neighbours = append(trace.Neighbours, Neighbour{slot, near.Slice(h.Old), far.Slice(h.New), above})
		}
		switch {
		case overlaps:
			if !insertion {
				trace.Owner = slot
			}
			return false
		case insertion && h.Old.Len() == 0:
			return false // lines come in at the very gap, before or after ours
		case h.Old.End == c.at.Start:
			shift, c.above = h.New.End-h.Old.End, false
		default:
			c.below = false
		}
	}
	c.at = c.at.Shift(shift)
	return !insertion || c.above || c.below
}

// fits reports whether the hunk leaves only the last line without a newline.
func (c *cursor) fits(text linediff.Text) bool {
	if len(c.lines) == 0 {
		return true
	}
	openBefore := c.at.Start > 0 && text[c.at.Start-1].IsOpen()
	return !openBefore && (!c.lines[len(c.lines)-1].IsOpen() || c.at.End == len(text))
}
