package compose

import (
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// A stacked pull request's stamp names the last commit of its parent that it has.
// Another clone, such as a workflow's, has no other way to tell the branch's own
// commits once the parent has been rewritten or squashed.
const forkLength = 12

// WithFork returns the text with that commit in its stamp, or with none if fork is
// empty. It comes before [Text.WithStack].
func (t Text) WithFork(fork object.ID) Text {
	t.page.stamp.fork = string(fork[:min(len(fork), forkLength)])
	t.Body, _ = t.page.body(t.dialect, 0)
	return t
}

// ForkAmong returns the one of the commits that a body's stamp names, or "".
func ForkAmong(body forge.Body, commits []object.ID) object.ID {
	b, _ := findBlock(body.String())
	for _, id := range commits {
		if len(b.stamp.fork) == forkLength && strings.HasPrefix(string(id), b.stamp.fork) {
			return id
		}
	}
	return ""
}
