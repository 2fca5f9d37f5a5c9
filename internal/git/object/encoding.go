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
	if text != c.Text() {
		c.Message = c.encode(text, "")
	}
}

// SetCommitter is SetText for the committer line.
func (c *Commit) SetCommitter(who Ident) {
	c.Committer = Ident(c.encode(string(who), c.Message))
}

// encode returns text as the commit is to store it, and converts the commit if it
// must. staying is what the commit will hold besides text and its author.
func (c *Commit) encode(text, staying string) string {
	if c.declaresUTF8() || !utf8.ValidString(text) {
		return text
	}
	switch charset := c.charset(); {
	case charset != nil:
		if encoded, err := charset.NewEncoder().String(text); err == nil {
			return encoded
		}
		c.Author, c.Committer = Ident(c.decode(string(c.Author))), Ident(c.decode(string(c.Committer)))
		c.Message = c.Text()
	case utf8.RuneCountInString(text) == len(text) || !utf8.ValidString(string(c.Author)+staying):
		return text // the header does the text no harm, or the rest needs it
	}
	c.Extra = slices.DeleteFunc(slices.Clone(c.Extra), func(h Header) bool { return h.Key == encodingHeader })
	return text
}

// decode leaves text alone that is not in the declared encoding, or that is UTF-8
// in a commit whose header says otherwise.
func (c *Commit) decode(s string) string {
	if text, ok := decodeFrom(c.declared(), s); ok && (c.charset() != nil || !utf8.ValidString(s)) {
		return text
	}
	return s
}

func decodeFrom(charset encoding.Encoding, s string) (string, bool) {
	if charset == nil {
		return "", false
	}
	// A decoder puts U+FFFD for what it cannot read, and reports no error.
	text, err := charset.NewDecoder().String(s)
	return text, err == nil && !strings.ContainsRune(text, utf8.RuneError)
}

// charset returns nil for UTF-8, for an encoding that we do not know, and for one
// that the commit's bytes are not all in.
func (c *Commit) charset() encoding.Encoding {
	charset := c.declared()
	if _, ok := decodeFrom(charset, string(c.Author)+"\n"+c.Message); !ok {
		return nil
	}
	return charset
}

func (c *Commit) declaresUTF8() bool {
	names := c.Headers(encodingHeader)
	return len(names) == 0 || strings.EqualFold(names[0], "utf-8") || strings.EqualFold(names[0], "utf8")
}

func (c *Commit) declared() encoding.Encoding {
	if c.declaresUTF8() {
		return nil
	}
	name := strings.ToLower(c.Headers(encodingHeader)[0])
	switch name {
	case "latin-1": // git's own alias
		name = "latin1"
	case "cp932": // iconv's name
		name = "windows-31j"
	}
	if charset, err := ianaindex.IANA.Encoding(name); err == nil && charset != nil {
		return charset
	}
	charset, _ := htmlindex.Get(name) // knows iconv's looser spellings, such as cp1251
	return charset
}
