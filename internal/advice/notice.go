package advice

import (
	"fmt"
	"slices"
	"strings"
)

// Code names a kind of notice, in camelCase. Programs branch on it, so it outlives the
// wording. Each package declares the codes that it alone knows, as constants.
type Code string

// Notice is something that the user should know, and that does not stop the work.
type Notice struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Hints   []Hint `json:"-"`
}

// Noticef returns a notice with this code.
func (c Code) Noticef(format string, args ...any) Notice {
	return Notice{Code: c, Message: fmt.Sprintf(format, args...)}
}

// Next returns the notice with one more thing to run: see [Next].
func (n Notice) Next(why string, run ...Command) Notice { return n.With(Next(why, run...)) }

// With returns the notice with more hints.
func (n Notice) With(hints ...Hint) Notice {
	n.Hints = slices.Concat(n.Hints, hints)
	return n
}

// String is the notice and its hints as one line.
func (n Notice) String() string {
	parts := []string{n.Message}
	for _, h := range n.Hints {
		parts = append(parts, h.String())
	}
	return strings.Join(parts, "; ")
}

// HintsOf lists the hints of some notices, in order.
func HintsOf(notices []Notice) (hints []Hint) {
	for _, n := range notices {
		hints = append(hints, n.Hints...)
	}
	return hints
}

// DistinctNotices leaves out those with the code and the message of an earlier one. The list is never nil.
func DistinctNotices(notices []Notice) []Notice {
	distinct, seen := []Notice{}, map[[2]string]bool{}
	for _, n := range notices {
		if key := [2]string{string(n.Code), n.Message}; !seen[key] {
			seen[key], distinct = true, append(distinct, n)
		}
	}
	return distinct
}
