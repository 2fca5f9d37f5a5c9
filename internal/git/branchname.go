package git

import (
	"strconv"
	"strings"
)

// BranchInTheWay returns a local branch that keeps one of this name from being made, or "".
// A ref is a path, so a and a/b cannot both be branches.
func (refs Refs) BranchInTheWay(name string) string {
	for _, ref := range refs.Under(BranchPrefix) {
		have := strings.TrimPrefix(ref, BranchPrefix)
		if strings.HasPrefix(have+"/", name+"/") || strings.HasPrefix(name, have+"/") {
			return have
		}
	}
	return ""
}

// FirstFreeName returns the first of name, name-2, name-3 and so on that is not taken.
func FirstFreeName(name string, isTaken func(string) bool) string {
	free := name
	for n := 2; isTaken(free); n++ {
		free = name + "-" + strconv.Itoa(n)
	}
	return free
}
