package report

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
)

// In Go a path has the bytes that git has. In JSON, one that is not UTF-8 is quoted: see [git.QuotePath].

// MarshalJSON implements [json.Marshaler].
func (s Step) MarshalJSON() ([]byte, error) {
	type plain Step
	s.Paths = QuotePaths(s.Paths)
	return marshal(plain(s))
}

// MarshalJSON implements [json.Marshaler].
func (l Left) MarshalJSON() ([]byte, error) {
	type plain Left
	l.Paths = QuotePaths(l.Paths)
	return marshal(plain(l))
}

// MarshalJSON implements [json.Marshaler].
func (c Conflict) MarshalJSON() ([]byte, error) {
	type plain Conflict
	c.Paths = QuotePaths(c.Paths)
	return marshal(plain(c))
}

// UnmarshalJSON reads back the conflict of a stored operation.
func (c *Conflict) UnmarshalJSON(data []byte) error {
	type plain Conflict
	err := json.Unmarshal(data, (*plain)(c))
	for i, path := range c.Paths {
		c.Paths[i] = git.UnquotePath(path)
	}
	for i, f := range c.Files {
		c.Files[i].Path = git.UnquotePath(f.Path)
	}
	return err
}

// MarshalJSON implements [json.Marshaler].
func (f ConflictFile) MarshalJSON() ([]byte, error) {
	type plain ConflictFile
	f.Path = git.QuotePath(f.Path)
	return marshal(plain(f))
}

// MarshalJSON implements [json.Marshaler].
func (c ChangeCommit) MarshalJSON() ([]byte, error) {
	type plain ChangeCommit
	c.Paths, c.CancelledPaths = QuotePaths(c.Paths), QuotePaths(c.CancelledPaths)
	return marshal(plain(c))
}

// MarshalJSON implements [json.Marshaler].
func (h Hunk) MarshalJSON() ([]byte, error) {
	type plain Hunk
	h.Path = git.QuotePath(h.Path)
	return marshal(plain(h))
}

// QuotePaths is [git.QuotePath] for each path.
func QuotePaths(paths []string) []string {
	quoted := slices.Clone(paths)
	for i, path := range paths {
		quoted[i] = git.QuotePath(path)
	}
	return quoted
}

// marshal leaves it to the caller's encoder whether to escape HTML.
func marshal(value any) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return b.Bytes(), err
}
