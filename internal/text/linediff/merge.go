package linediff

// Merge combines two sets of edits to base if they are so clearly apart that
// git would give the same text. Otherwise it reports false, which need not mean
// a conflict.
//
// Git may diff either side in another way than we do, so a gap between our
// hunks proves little. A gap is trusted if it holds a line that occurs once in
// all three texts, inside an unchanged run longer than any rival match: git's
// histogram diff then keeps that line in place, and it separates the two sides.
func Merge(base, ours, theirs Text) (Text, bool) {
	sides := [2]*side{newSide(base, ours), newSide(base, theirs)}
	var edits []Edit
	var last *side
	for {
		s := sides[0]
		if s.next == len(s.hunks) || sides[1].upcoming() < s.upcoming() {
			s = sides[1]
		}
		if s.next == len(s.hunks) {
			return base.Apply(edits), true
		}
		h := s.hunks[s.next]
		if last != nil && last != s && !separates(Span{edits[len(edits)-1].At.End, h.Old.Start}, base, sides) {
			return nil, false
		}
		edits = append(edits, Edit{h.Old, s.text.Slice(h.New)})
		s.next++
		last = s
	}
}

// side is one edited copy of the base, and a position in its hunks.
type side struct {
	base, text Text
	hunks      []Hunk
	next       int
	added      map[uint64][]int // where in text each added line stands
	rival      int              // the longest run in which an added line matches the base
}

// maxComparisons bounds the search for rivals in very repetitive text.
const maxComparisons = 1 << 20

func newSide(base, text Text) *side {
	s := &side{base: base, text: text, hunks: Diff(base, text), added: map[uint64][]int{}}
	for _, h := range s.hunks {
		for j := h.New.Start; j < h.New.End; j++ {
			s.added[text[j].key] = append(s.added[text[j].key], j)
		}
	}
	work := 0
	for i, line := range base {
		for _, j := range s.added[line.key] {
			n := runThrough(base, text, i, j)
			s.rival = max(s.rival, n)
			if work += n; work > maxComparisons {
				s.rival = len(base)
				return s
			}
		}
	}
	return s
}

// runThrough returns the length of the common run that pairs a[i] with b[j].
func runThrough(a, b Text, i, j int) int {
	for i > 0 && j > 0 && a[i-1].key == b[j-1].key {
		i, j = i-1, j-1
	}
	n := 0
	for i+n < len(a) && j+n < len(b) && a[i+n].key == b[j+n].key {
		n++
	}
	return n
}

// upcoming returns the base line at which the next hunk starts.
func (s *side) upcoming() int {
	if s.next == len(s.hunks) {
		return len(s.base)
	}
	return s.hunks[s.next].Old.Start
}

// unchanged returns the length of the run before the next hunk.
func (s *side) unchanged() int {
	if s.next == 0 {
		return s.upcoming()
	}
	return s.upcoming() - s.hunks[s.next-1].Old.End
}

// maxCandidates bounds the lines of one gap that are tried, each by a scan of the base.
const maxCandidates = 256

// separates reports whether a gap between the two sides' hunks can be trusted; see [Merge].
func separates(gap Span, base Text, sides [2]*side) bool {
	if gap.Len() <= 0 || sides[0].unchanged() <= sides[0].rival || sides[1].unchanged() <= sides[1].rival {
		return false
	}
	for i := gap.Start; i < gap.End; i += gap.Len()/maxCandidates + 1 {
		key := base[i].key
		if sides[0].added[key] == nil && sides[1].added[key] == nil && !base[:i].has(key) && !base[i+1:].has(key) {
			return true
		}
	}
	return false
}

func (t Text) has(key uint64) bool {
	for i := range t {
		if t[i].key == key {
			return true
		}
	}
	return false
}
