// Package linediff compares and merges text by lines. It is pure.
package linediff

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
	"unsafe"
)

// Line is one line, with its newline if it has one.
type Line struct {
	Text string
	// key stands for Text in comparisons. It has 64 bits and a seed of this
	// process, so no input can be made to collide.
	key uint64
}

// IsBlank reports whether the line holds only white space.
func (l Line) IsBlank() bool { return strings.TrimSpace(l.Text) == "" }

// IsOpen reports whether the line lacks its newline, as only a last line may.
func (l Line) IsOpen() bool { return !strings.HasSuffix(l.Text, "\n") }

// Text is the lines of a file.
type Text []Line

var seed = maphash.MakeSeed()

// Split cuts data into lines, which share its bytes: it must not change afterwards.
// It reports false for what git calls binary.
func Split(data []byte) (Text, bool) {
	if bytes.IndexByte(data[:min(len(data), 8000)], 0) >= 0 {
		return nil, false
	}
	text := make(Text, 0, bytes.Count(data, []byte{'\n'})+1)
	for line := range strings.Lines(unsafe.String(unsafe.SliceData(data), len(data))) {
		text = append(text, Line{line, maphash.String(seed, line)})
	}
	return text, true
}

// Bytes joins the lines.
func (t Text) Bytes() []byte {
	size := 0
	for _, line := range t {
		size += len(line.Text)
	}
	data := make([]byte, 0, size)
	for _, line := range t {
		data = append(data, line.Text...)
	}
	return data
}

// Equal reports whether two texts have the same lines.
func (t Text) Equal(other Text) bool {
	return slices.EqualFunc(t, other, func(a, b Line) bool { return a.key == b.key })
}

// Digest stands for a text within this process, as a line's key does for the line.
type Digest uint64

// Digest is the same for texts that are equal. It reads none of their bytes, and so costs little.
func (t Text) Digest() Digest {
	sum := uint64(len(t))
	for _, line := range t {
		high, low := bits.Mul64(sum^line.key, 0x9e3779b97f4a7c15)
		sum = high ^ low
	}
	return Digest(sum)
}

// Span is the lines from Start up to End, counted from 0. An empty Span is the
// gap before line Start.
type Span struct{ Start, End int }

// Len returns the number of lines.
func (s Span) Len() int { return s.End - s.Start }

// Shift moves the span down by n lines.
func (s Span) Shift(n int) Span { return Span{s.Start + n, s.End + n} }

// Slice returns the lines of a span.
func (t Text) Slice(s Span) Text { return t[s.Start:s.End] }

// Edit replaces a span with other lines.
type Edit struct {
	At    Span
	Lines Text
}

// Apply returns the text after edits, which are in order and do not overlap.
func (t Text) Apply(edits []Edit) Text { return t.Edited(edits).Join() }

// IsConflictMarker reports whether the line is one that git puts around a conflict.
func (l Line) IsConflictMarker() bool {
	return strings.HasPrefix(l.Text, "<<<<<<<") || strings.HasPrefix(l.Text, ">>>>>>>") ||
		strings.HasPrefix(l.Text, "||||||| ") || strings.TrimRight(l.Text, "\r\n") == "======="
}

// Missing returns the lines of a that b has nowhere.
func Missing(a, b Text) (missing Text) {
	has := make(map[uint64]bool, len(b))
	for _, line := range b {
		has[line.key] = true
	}
	for _, line := range a {
		if !has[line.key] {
			missing = append(missing, line)
		}
	}
	return missing
}
