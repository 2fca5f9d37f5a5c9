package timeline

import (
	"slices"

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
	// Fenced is set if a fence brought the limit closer than the lines would.
	Fenced bool
	// Owner is the slot that stops the part by working on its own lines or file, or None.
	Owner int
	// Neighbours are the slots, nearest first, that work on the lines around an
	// insertion or, ahead, around any hunk.
	Neighbours []Neighbour

	files []string // the names that a hunk's file has on the way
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

// place is where a hunk lies in one version of a file, which holds for some slots.
type place struct {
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
		if err := t.traceHunk(trace, p, dir, trace.noteFile); err != nil {
			return nil, err
		}
	}
	t.fenceIn(trace, p, dir)
	p.traces[dir] = trace
	return trace, nil
}

func (trace *Trace) noteFile(at place) bool {
	if n := len(trace.files); n == 0 || trace.files[n-1] != at.file {
		trace.files = append(trace.files, at.file)
	}
	return true
}

// traceFile stops at the nearest slot that has the file. That slot owns the part
// if one of the two makes the file and the other goes on with it, or if the file
// is kept whole.
func (t *Timeline) traceFile(trace *Trace, p *Part, dir Direction) {
	for _, c := range p.Changes {
		versions, i := t.files[c.Path], t.index(c.Path, p.Slot)
		if dir == Back && versions[i-1].slot > trace.Limit {
			trace.Limit, trace.Owner = versions[i-1].slot, None
			if !versions[i-2].entry.Exists() || !c.Old.Exists() || p.KeptWhole {
				trace.Owner = trace.Limit
			}
		}
		if dir == Ahead && i+1 < len(versions) && (trace.Limit == None || versions[i+1].slot < trace.Limit) {
			trace.Limit, trace.Owner = versions[i+1].slot, None
			if !c.Old.Exists() || !c.New.Exists() || p.KeptWhole {
				trace.Owner = trace.Limit
			}
		}
	}
}
