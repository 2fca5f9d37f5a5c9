package classify

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// ledger records, for each file, which of its lines the branch wrote.
//
// Lines go by their position. Where a merge has shifted them, a removed line is
// looked up by its text instead, so that the merge's own diff need not be read.
type ledger map[string]*fileLedger

type fileLedger struct {
	maker, lastWriter int            // the commits that added and last changed the file, or None
	wrote, removed    map[string]int // the commit that last did so to a line, by its trimmed text
	// runs are the places that the branch changed, in the contents with this id.
	runs     []run
	contents object.ID
	shifted  bool // a merge or a rename has lost the runs of some lines
}

// run is lines that one commit wrote. It is empty where the commit only removed some.
type run struct{ start, end, owner int }

// work is what a commit does, set against what the branch had written before.
type work struct {
	added, removed int // lines, blank ones aside
	// places counts removed lines and insertion points, and own those that the branch wrote.
	places, own int
	// files counts the changed files, and ownFiles those that the branch had changed before.
	files, ownFiles int
	onlySpace       bool
	// apart counts the lines that it inserts as blocks of their own, such as new functions.
	apart int
	// owners weighs the claim of each earlier commit.
	owners map[int]float64
	// replaced counts the lines of each that it removes and does not put elsewhere.
	replaced map[int]int
}

// mainOwner returns the commit with the best claim, the later of two equals, or None.
func (w work) mainOwner() int {
	best := None
	for owner, claim := range w.owners {
		if owner != None && (best == None || claim > w.owners[best] || claim == w.owners[best] && owner > best) {
			best = owner
		}
	}
	return best
}

func (w *work) count(owner int) {
	if w.places++; owner != None {
		w.own++
		w.owners[owner]++
	}
}

func (l ledger) measure(edits []edit) work {
	w := work{owners: map[int]float64{}, replaced: map[int]int{}, onlySpace: true}
	for _, c := range edits {
		f := l.file(c.oldPath)
		if w.files++; f.lastWriter != None {
			const sameFile = 0.01 // counts only where no line does
			w.ownFiles++
			w.owners[f.lastWriter] += sameFile
		}
		w.onlySpace = w.onlySpace && c.oldPath == c.Path && changesOnlySpace(c.Change)
		if len(c.Hunks) == 0 || KindOf(c.Path).MadeByTool() {
			w.count(f.lastWriter)
			continue
		}
		contents := c.Old
		if c.oldPath != c.Path {
			contents = "renamed" // so its hunk has no position
		}
		kept := map[string]bool{}
		for i := 0; f.lastWriter != None && i < len(c.Hunks); i++ {
			for _, line := range trimmed(c.Hunks[i].Added) {
				kept[line] = true
			}
		}
		for _, h := range c.Hunks {
			f.measure(&w, h, contents, kept)
		}
	}
	return w
}

func (f *fileLedger) measure(w *work, h Hunk, contents object.ID, kept map[string]bool) {
	removed, added := trimmed(h.Removed), trimmed(h.Added)
	w.removed, w.added = w.removed+len(removed), w.added+len(added)
	if len(removed) == 0 {
		w.count(f.ownerOfGap(h, added, contents))
		if len(added) > 1 && (strings.TrimSpace(h.Added[0]) == "" || strings.TrimSpace(h.Added[len(h.Added)-1]) == "") {
			w.apart += len(added)
		}
	}
	for i, line := range h.Removed {
		if line = strings.TrimSpace(line); line != "" {
			owner := f.ownerOfLine(line, h.Start+i, contents)
			if w.count(owner); owner != None && !kept[line] {
				w.replaced[owner]++
			}
		}
	}
}

func (f *fileLedger) ownerOfLine(text string, at int, contents object.ID) int {
	owner, wrote := f.wrote[text]
	if !wrote {
		return f.maker
	}
	if f.shifted || contents != f.contents {
		return owner
	}
	// The branch may have written the same text elsewhere, as it does a closing brace.
	i := sort.Search(len(f.runs), func(i int) bool { return f.runs[i].end > at })
	if i < len(f.runs) && f.runs[i].start <= at {
		return f.runs[i].owner
	}
	return f.maker
}

// ownerOfGap returns the commit whose lines an insertion touches, or which had
// removed the lines that it puts back, or which made the file.
func (f *fileLedger) ownerOfGap(h Hunk, added []string, contents object.ID) int {
	i := sort.Search(len(f.runs), func(i int) bool { return f.runs[i].end >= h.Start })
	if contents == f.contents && i < len(f.runs) && f.runs[i].start <= h.Start+len(h.Removed) {
		return f.runs[i].owner
	}
	isNew := func(line string) bool {
		_, wasRemoved := f.removed[line]
		return !wasRemoved
	}
	if len(added) > 0 && !slices.ContainsFunc(added, isNew) {
		return f.removed[added[0]]
	}
	return f.maker
}

func (l ledger) file(path string) *fileLedger {
	if l[path] == nil {
		l[path] = &fileLedger{maker: None, lastWriter: None, wrote: map[string]int{}, removed: map[string]int{}}
	}
	return l[path]
}

// record enters edits as the work of a commit, or of nobody if that is None.
func (l ledger) record(edits []edit, owner int) {
	for _, c := range edits {
		f := l.file(c.oldPath)
		delete(l, c.oldPath)
		l[c.Path] = f
		if f.contents != c.Old {
			f.runs, f.shifted = nil, f.shifted || f.lastWriter != None
		}
		f.runs, f.contents = shiftRuns(f.runs, c.Hunks, owner), c.New
		if c.oldPath != c.Path {
			f.runs, f.shifted = nil, true // a rename's hunk has no position
		}
		if owner == None {
			continue
		}
		if f.lastWriter = owner; c.Old == "" {
			f.maker = owner
			continue
		}
		for _, h := range c.Hunks {
			for _, line := range trimmed(h.Removed) {
				f.removed[line] = owner
			}
			for _, line := range trimmed(h.Added) {
				f.wrote[line] = owner
			}
		}
	}
}

// shiftRuns returns the runs of a file after hunks, each of which starts a run of owner.
func shiftRuns(runs []run, hunks []Hunk, owner int) []run {
	after, shift := make([]run, 0, len(runs)+2*len(hunks)), 0
	for _, h := range hunks {
		end := h.Start + len(h.Removed)
		for len(runs) > 0 && runs[0].start <= end {
			r := runs[0]
			if r.start < h.Start {
				after = append(after, run{r.start + shift, min(r.end, h.Start) + shift, r.owner})
			}
			if r.end > end {
				runs[0].start = end
				break
			}
			runs = runs[1:]
		}
		if owner != None {
			after = append(after, run{h.Start + shift, h.Start + shift + len(h.Added), owner})
		}
		shift += len(h.Added) - len(h.Removed)
	}
	for _, r := range runs {
		after = append(after, run{r.start + shift, r.end + shift, r.owner})
	}
	return after
}

// trimmed returns the lines that are not blank, without the space around them.
func trimmed(lines []string) []string {
	kept := make([]string, 0, len(lines))
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" {
			kept = append(kept, line)
		}
	}
	return kept
}

func changesOnlySpace(c Change) bool {
	squeeze := func(lines []string) string {
		return strings.Join(strings.FieldsFunc(strings.Join(lines, ""), unicode.IsSpace), "")
	}
	return len(c.Hunks) > 0 && c.Old != "" && c.New != "" &&
		!slices.ContainsFunc(c.Hunks, func(h Hunk) bool { return squeeze(h.Removed) != squeeze(h.Added) })
}
