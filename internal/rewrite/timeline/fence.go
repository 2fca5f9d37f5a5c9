package timeline

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Fence keeps parts from passing between one slot and the next.
type Fence struct {
	After int
	// Files are the files that it holds back, or nil for all.
	Files map[string]bool
}

// fenceIn brings a trace's limit in to the nearest fence that holds its part back.
func (t *Timeline) fenceIn(trace *Trace, p *Part, dir Direction) {
	for _, f := range t.Fences {
		holds := f.Files == nil ||
			slices.ContainsFunc(p.Changes, func(c object.Change) bool { return f.Files[c.Path] }) ||
			slices.ContainsFunc(trace.files, func(file string) bool { return f.Files[file] })
		switch {
		case !holds:
		case dir == Back && f.After < p.Slot && f.After >= trace.Limit:
			trace.Limit, trace.Fenced = f.After+1, true
		case dir == Ahead && f.After >= p.Slot && (trace.Limit == None || f.After < trace.Limit):
			trace.Limit, trace.Fenced = f.After, true
		}
	}
}
