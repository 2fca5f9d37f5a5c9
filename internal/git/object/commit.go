package object

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Commit is a commit object. Its strings hold the stored bytes, in the
// commit's own encoding; see [Commit.Text] for UTF-8.
type Commit struct {
	ID        ID
	Tree      ID
	Parents   []ID
	Author    Ident
	Committer Ident
	// Extra holds every other header in order, except signatures, which no
	// changed commit may keep.
	Extra   []Header
	Signed  bool
	Message string
	// Restates is set on a commit that exists only in memory, and holds the change
	// of this one on another parent. It is no part of the object.
	Restates ID
}

// Header is a commit header. The lines of its value are joined by "\n".
type Header struct{ Key, Value string }

// ParseCommit decodes the commit with the given id.
func ParseCommit(id ID, data []byte) (*Commit, error) {
	head, text, _ := strings.Cut(string(data), "\n\n")
	c := &Commit{ID: id, Message: text}
	for head = strings.TrimSuffix(head, "\n"); head != ""; {
		var h Header
		h, head = cutHeader(head)
		if err := c.setHeader(h); err != nil {
			return nil, fmt.Errorf("parse commit %s: %w", id, err)
		}
	}
	if c.Tree == "" {
		return nil, fmt.Errorf("parse commit %s: it has no tree", id)
	}
	return c, nil
}

func cutHeader(head string) (h Header, rest string) {
	end := 0
	for {
		n := strings.IndexByte(head[end:], '\n')
		if n < 0 {
			end = len(head)
			break
		}
		end += n
		if !strings.HasPrefix(head[end:], "\n ") {
			rest = head[end+1:]
			break
		}
		end++
	}
	key, value, _ := strings.Cut(strings.ReplaceAll(head[:end], "\n ", "\n"), " ")
	return Header{key, value}, rest
}

func (c *Commit) setHeader(h Header) (err error) {
	switch {
	case h.Key == "" || strings.Contains(h.Key, "\n"):
		return errors.New("a header has no name")
	case h.Key == "tree" && c.Tree == "":
		c.Tree, err = ParseID(h.Value)
	case h.Key == "parent":
		var parent ID
		parent, err = ParseID(h.Value)
		c.Parents = append(c.Parents, parent)
	case h.Key == "author" && c.Author == "":
		c.Author = Ident(h.Value)
	case h.Key == "committer" && c.Committer == "":
		c.Committer = Ident(h.Value)
	case h.Key == SHA1.SignatureHeader(), h.Key == SHA256.SignatureHeader():
		c.Signed = true
	default:
		c.Extra = append(c.Extra, h)
	}
	return err
}

// SignatureHeader names the header that holds a commit's signature.
func (f Format) SignatureHeader() string {
	if f == SHA256 {
		return "gpgsig-sha256"
	}
	return "gpgsig"
}

// Encode returns the contents of the commit object.
func (c *Commit) Encode() []byte {
	b := make([]byte, 0, 320+len(c.Message))
	header := func(key, value string) {
		b = append(append(b, key...), ' ')
		b = append(append(b, strings.ReplaceAll(value, "\n", "\n ")...), '\n')
	}
	header("tree", string(c.Tree))
	for _, parent := range c.Parents {
		header("parent", string(parent))
	}
	header("author", string(c.Author))
	header("committer", string(c.Committer))
	for _, h := range c.Extra {
		header(h.Key, h.Value)
	}
	return append(append(b, '\n'), c.Message...)
}

// Headers returns the values of the extra headers with this key.
func (c *Commit) Headers(key string) []string {
	var values []string
	for _, h := range c.Extra {
		if h.Key == key {
			values = append(values, h.Value)
		}
	}
	return values
}

// IsMerge reports whether the commit has several parents.
func (c *Commit) IsMerge() bool { return len(c.Parents) > 1 }

// Subject returns the first line of the message, in UTF-8.
func (c *Commit) Subject() string {
	subject, _, _ := strings.Cut(strings.TrimSpace(c.Text()), "\n")
	return strings.TrimSpace(subject)
}

// KnownAs returns the id by which the user, and other commits' messages, know the commit.
func (c *Commit) KnownAs() ID { return cmp.Or(c.Restates, c.ID) }

// Label names the commit in a message to the user.
func (c *Commit) Label() string { return fmt.Sprintf("%s (%.60s)", c.KnownAs().Short(), c.Subject()) }

// Ident is an author or committer line: "Name <email> seconds zone".
type Ident string

// Person returns "Name <email>".
func (i Ident) Person() string { return string(i[:strings.LastIndexByte(string(i), '>')+1]) }

// Email returns the address.
func (i Ident) Email() string {
	person := i.Person()
	return strings.TrimSuffix(person[strings.LastIndexByte(person, '<')+1:], ">")
}

// Time returns the moment, or the Unix epoch if the line has none.
func (i Ident) Time() time.Time {
	field, _, _ := strings.Cut(strings.TrimSpace(string(i[len(i.Person()):])), " ")
	seconds, _ := strconv.ParseInt(field, 10, 64)
	return time.Unix(seconds, 0)
}

// Nobody is the fixed identity of commits that never reach a branch.
const Nobody Ident = "git-zerg <git-zerg@invalid> 1 +0000"

// IDs returns the ids of commits.
func IDs(commits []*Commit) []ID {
	ids := make([]ID, len(commits))
	for i, c := range commits {
		ids[i] = c.ID
	}
	return ids
}

// Without returns the commits that are in none of some lists, by their ids.
func Without(commits []*Commit, lists ...[]*Commit) []*Commit {
	gone := map[ID]bool{}
	for _, c := range slices.Concat(lists...) {
		gone[c.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(commits), func(c *Commit) bool { return gone[c.ID] })
}

// Identity is what a rebase or an amend leaves alone: the author, the author's date and the subject.
type Identity struct {
	author  Ident
	subject string
}

// Identity returns what the commit shares with its other versions.
func (c *Commit) Identity() Identity { return Identity{c.Author, c.Subject()} }

// IsVersionOf reports whether two commits have the same [Identity].
func (c *Commit) IsVersionOf(other *Commit) bool { return c.Identity() == other.Identity() }
