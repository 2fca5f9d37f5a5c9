package object

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
)

const encodingHeader = "encoding"

// Text returns the message in UTF-8. Bytes that no header explains stay as they are.
func (c *Commit) Text() string { return c.decode(c.Message) }

// AuthorText returns the author's "Name <email>" in UTF-8.
func (c *Commit) AuthorText() string { return c.decode(c.Author.Person()) }

// SetText replaces the message with UTF-8 text. The commit keeps its encoding
// if that can hold the text, and otherwise becomes UTF-8, author included.
func (c *Commit) SetText(text string) {
	if text == c.Text() {
		return
	}
	c.Message = text
	charset := c.charset()
	if charset == nil {
		return
	}
	if encoded, err := charset.NewEncoder().String(text); err == nil {
		c.Message = encoded
		return
	}
	c.Author, c.Committer = Ident(c.decode(string(c.Author))), Ident(c.decode(string(c.Committer)))
	c.Extra = slices.DeleteFunc(slices.Clone(c.Extra), func(h Header) bool { return h.Key == encodingHeader })
}

// SetCommitter stores a UTF-8 committer line in the commit's encoding.
func (c *Commit) SetCommitter(who Ident) {
	c.Committer = who
	if charset := c.charset(); charset != nil && utf8.ValidString(string(who)) {
		if encoded, err := charset.NewEncoder().String(string(who)); err == nil {
			c.Committer = Ident(encoded)
		}
	}
}

func (c *Commit) decode(s string) string {
	if charset := c.charset(); charset != nil {
		if text, err := charset.NewDecoder().String(s); err == nil {
			return text
		}
	}
	return s
}

// charset returns nil for UTF-8 and for an encoding that we do not know.
func (c *Commit) charset() encoding.Encoding {
	names := c.Headers(encodingHeader)
	if len(names) == 0 {
		return nil
	}
	name := strings.ToLower(names[0])
	switch name {
	case "utf-8", "utf8":
		return nil
	case "latin-1": // git's own alias
		name = "latin1"
	}
	if charset, err := ianaindex.IANA.Encoding(name); err == nil && charset != nil {
		return charset
	}
	charset, _ := htmlindex.Get(name) // knows iconv's looser spellings, such as cp1251
	return charset
}
