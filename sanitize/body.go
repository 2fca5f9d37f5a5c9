package sanitize

import (
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// MaxText is the most text, in bytes, that is escaped as Markdown.
const MaxText = 1 << 20

// Body is an escaped pull request body. The zero value is the empty body.
type Body struct{ text string }

// NewBody escapes Markdown that the user wrote or approved.
func NewBody(markdown string) (Body, error) {
	if len(markdown) > MaxText {
		return Body{}, failure.Usage.Errorf("the text is %d bytes; the limit is %d", len(markdown), MaxText)
	}
	return Body{strings.ReplaceAll(visible(markdown), "<", "&lt;")}, nil
}

// String returns the escaped Markdown.
func (b Body) String() string { return b.text }
