package linediff

import (
	"math/bits"
	"slices"
	"sort"
)

// Hunk is a span of the old text and the span of the new text that replaces it.
type Hunk struct{ Old, New Span }

// Reverse returns the hunk that undoes h.
func (h Hunk) Reverse() Hunk { return Hunk{h.New, h.Old} }

// maxEdits bounds one search for a shortest diff, which is quadratic in edits.
const maxEdits = 256

// Diff returns the hunks that turn a into b, in order, with at least one
// unchanged line between any two.
func Diff(a, b Text) []Hunk {
	d := differ{a: a, b: b}
	d.compare(Hunk{Span{0, len(a)}, Span{0, len(b)}}, 3)
	return d.hunks
}

type differ struct {
	a, b  Text
	hunks []Hunk
}

// compare diffs one region. Where that takes too many edits, it cuts the region
// at lines that are unique in it, up to depth times over.
func (d *differ) compare(r Hunk, depth int) {
	for r.Old.Len() > 0 && r.New.Len() > 0 && d.a[r.Old.Start].key == d.b[r.New.Start].key {
		r.Old.Start++
		r.New.Start++
	}
	for r.Old.Len() > 0 && r.New.Len() > 0 && d.a[r.Old.End-1].key == d.b[r.New.End-1].key {
		r.Old.End--
		r.New.End--
	}
	if r.Old.Len() == 0 || r.New.Len() == 0 {
		d.add(r)
		return
	}
	if d.shortest(r) {
		return
	}
	anchors := d.anchors(r)
	if depth == 0 || len(anchors) == 0 {
		d.add(r)
		return
	}
	for _, at := range anchors {
		d.compare(Hunk{Span{r.Old.Start, at.a}, Span{r.New.Start, at.b}}, depth-1)
		r.Old.Start, r.New.Start = at.a+1, at.b+1
	}
	d.compare(r, depth-1)
}

func (d *differ) add(h Hunk) {
	n := len(d.hunks)
	switch {
	case h.Old.Len() == 0 && h.New.Len() == 0:
	case n > 0 && d.hunks[n-1].Old.End == h.Old.Start:
		d.hunks[n-1].Old.End, d.hunks[n-1].New.End = h.Old.End, h.New.End
	default:
		d.hunks = append(d.hunks, h)
	}
}

// shortest is Myers's algorithm. reach[n][i] is how far into the old text n
// edits can get, if i of them are deletions.
func (d *differ) shortest(r Hunk) bool {
	a, b := d.a.Slice(r.Old), d.b.Slice(r.New)
	if max(len(a)-len(b), len(b)-len(a)) > maxEdits {
		return false
	}
	reach := [][]int{{0}} // the region starts with a difference
	for n := 1; n <= maxEdits; n++ {
		if n == maxEdits/8 && missing(a, b)+missing(b, a) > maxEdits {
			return false // which spares the costly end of a search that cannot succeed
		}
		row := make([]int, n+1)
		for i := range row {
			x, _ := step(reach[n-1], i)
			y := x - (2*i - n)
			for x < len(a) && y < len(b) && a[x].key == b[y].key {
				x, y = x+1, y+1
			}
			if row[i] = x; x == len(a) && y == len(b) {
				d.retrace(r, reach, i)
				return true
			}
		}
		reach = append(reach, row)
	}
	return false
}

// missing counts lines of a that b lacks. It may count too few, but never too many.
func missing(a, b Text) (n int) {
	mask := uint64(1)<<bits.Len(uint(8*len(b))) - 1
	has := make([]bool, mask+1)
	for _, line := range b {
		has[line.key&mask] = true
	}
	for _, line := range a {
		if !has[line.key&mask] {
			n++
		}
	}
	return n
}

// step returns where the better of a deletion and an insertion leads.
func step(previous []int, i int) (x int, deletion bool) {
	if i == len(previous) || i > 0 && previous[i-1] >= previous[i] {
		return previous[i-1] + 1, true
	}
	return previous[i], false
}

func (d *differ) retrace(r Hunk, reach [][]int, i int) {
	edits := make([]Hunk, len(reach))
	for n := len(reach); n > 0; n-- {
		x, deletion := step(reach[n-1], i)
		y := x - (2*i - n)
		edit := Hunk{Span{x, x}.Shift(r.Old.Start), Span{y, y}.Shift(r.New.Start)}
		if deletion {
			edit.Old.Start--
			i--
		} else {
			edit.New.Start--
		}
		edits[n-1] = edit
	}
	for _, edit := range edits {
		d.add(edit)
	}
}

type match struct{ a, b int }

// anchors returns the longest ordered run of lines that occur once on each side.
func (d *differ) anchors(r Hunk) []match {
	lines := make(census, 1<<bits.Len(uint(r.Old.Len()*3/2)))
	for _, line := range d.a.Slice(r.Old) {
		o := lines.find(line.key)
		o.key, o.inA = line.key, min(o.inA+1, many)
	}
	for j := r.New.Start; j < r.New.End; j++ {
		if o := lines.find(d.b[j].key); o.inA > 0 {
			o.inB, o.lastB = min(o.inB+1, many), int32(j)
		}
	}
	type link struct {
		match
		previous *link
	}
	var ends []*link // ends[n] closes the best run of length n+1
	for i := r.Old.Start; i < r.Old.End; i++ {
		o := lines.find(d.a[i].key)
		if o.inA != 1 || o.inB != 1 {
			continue
		}
		n, j := len(ends), int(o.lastB)
		if n == 0 || ends[n-1].b < j { // as for all lines but those that have moved
			ends = append(ends, nil)
		} else {
			n = sort.Search(n, func(n int) bool { return ends[n].b > j })
		}
		ends[n] = &link{match: match{i, j}}
		if n > 0 {
			ends[n].previous = ends[n-1]
		}
	}
	if len(ends) == 0 {
		return nil
	}
	run := make([]match, 0, len(ends))
	for l := ends[len(ends)-1]; l != nil; l = l.previous {
		run = append(run, l.match)
	}
	slices.Reverse(run)
	return run
}

// census counts lines by their keys. Those are hashes already, so this is twice as fast as a map.
// Its length is a power of two, and more than the number of lines.
type census []occurrences

type occurrences struct {
	key      uint64
	lastB    int32
	inA, inB uint8 // up to many
}

const many = 2

// find returns the place of a line, which is free if its inA is 0.
func (c census) find(key uint64) *occurrences {
	for at := key; ; at++ {
		if o := &c[at&uint64(len(c)-1)]; o.inA == 0 || o.key == key {
			return o
		}
	}
}
