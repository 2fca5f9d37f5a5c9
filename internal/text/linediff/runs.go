package linediff

// Runs is a text as slices of other texts, one after the other. It costs little until it is joined.
type Runs []Text

// Edited is [Text.Apply] without copying the lines.
func (t Text) Edited(edits []Edit) Runs {
	runs, next := make(Runs, 0, 2*len(edits)+1), 0
	for _, e := range edits {
		runs, next = append(runs, t[next:e.At.Start], e.Lines), e.At.End
	}
	return append(runs, t[next:])
}

// Len returns the number of lines.
func (r Runs) Len() (n int) {
	for _, run := range r {
		n += len(run)
	}
	return n
}

// Join copies the lines into one text.
func (r Runs) Join() Text {
	text := make(Text, 0, r.Len())
	for _, run := range r {
		text = append(text, run...)
	}
	return text
}

// Equal reports whether two texts have the same lines, wherever they are cut.
func (r Runs) Equal(other Runs) bool {
	if r.Len() != other.Len() {
		return false
	}
	var b Text
	for _, a := range r {
		for len(a) > 0 {
			if len(b) == 0 {
				b, other = other[0], other[1:]
			}
			n := min(len(a), len(b))
			if !a[:n].Equal(b[:n]) {
				return false
			}
			a, b = a[n:], b[n:]
		}
	}
	return true
}
