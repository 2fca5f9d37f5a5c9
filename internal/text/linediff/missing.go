package linediff

import "strings"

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

// IsConflictMarker reports whether the line is one that git puts around a conflict.
func (l Line) IsConflictMarker() bool {
	return strings.HasPrefix(l.Text, "<<<<<<<") || strings.HasPrefix(l.Text, ">>>>>>>") || strings.HasPrefix(l.Text, "||||||| ") ||
		strings.TrimRight(l.Text, "\r\n") == "======="
}
