package object

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Entry is what a tree holds under one name. The zero Entry is an absent one.
type Entry struct {
	Mode filemode.FileMode
	ID   ID
}

// Exists reports whether there is an entry at all.
func (e Entry) Exists() bool { return e.ID != "" }

// IsDir reports whether the entry is a tree.
func (e Entry) IsDir() bool { return e.Mode == filemode.Dir }

// IsFile reports whether the entry is an ordinary file, executable or not.
func (e Entry) IsFile() bool { return e.Mode.IsRegular() || e.Mode == filemode.Executable }

// Change is one path's entry before and after. A directory's path ends in a
// slash, which sorts it as git does and tells it from a file of the same name.
type Change struct {
	Path     string
	Old, New Entry
}

// IsDir reports whether the change is to a directory.
func (c Change) IsDir() bool { return strings.HasSuffix(c.Path, "/") }

// OtherKind returns the path that a file would have in a directory's place, or the reverse.
func (c Change) OtherKind() string {
	if file, isDir := strings.CutSuffix(c.Path, "/"); isDir {
		return file
	}
	return c.Path + "/"
}

// Tree is one tree object. The zero Tree is empty.
type Tree struct {
	data   []byte
	idSize int
}

// ParseTree checks that data is a sequence of tree entries.
func (f Format) ParseTree(data []byte) (Tree, error) {
	for rest := data; len(rest) > 0; {
		space, nul := bytes.IndexByte(rest, ' '), bytes.IndexByte(rest, 0)
		if space < 1 || nul < space+2 || len(rest) < nul+1+f.size() {
			return Tree{}, errors.New("malformed tree entry")
		}
		rest = rest[nul+1+f.size():]
	}
	return Tree{data, f.size()}, nil
}

// TrustedTree is ParseTree for data that has passed it before, or that [Tree.With] made.
func (f Format) TrustedTree(data []byte) Tree { return Tree{data, f.size()} }

// Diff lists the entries that differ in other, in tree order, one level deep.
func (t Tree) Diff(other Tree) []Change {
	var changes []Change
	for len(t.data) > 0 || len(other.data) > 0 {
		if n := t.firstSize(); n > 0 && bytes.HasPrefix(other.data, t.data[:n]) {
			t.data, other.data = t.data[n:], other.data[n:]
			continue
		}
		before, oldEntry := t.first()
		after, newEntry := other.first()
		var change Change
		if before != "" && (after == "" || before <= after) {
			change.Path, change.Old = before, oldEntry
			t.data = t.data[t.firstSize():]
		}
		if after != "" && (before == "" || after <= before) {
			change.Path, change.New = after, newEntry
			other.data = other.data[other.firstSize():]
		}
		if change.Old != change.New {
			changes = append(changes, change)
		}
	}
	return changes
}

// Children yields the hex id of each entry, in a buffer that it reuses.
func (t Tree) Children() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var id []byte
		for size := t.firstSize(); size > 0; size = t.firstSize() {
			if id = hex.AppendEncode(id[:0], t.data[size-t.idSize:size]); !yield(id) {
				return
			}
			t.data = t.data[size:]
		}
	}
}

// Find returns the entry with this name, which ends in a slash for a directory.
func (t Tree) Find(name string) Entry {
	t.skipTo(name)
	if found, entry := t.first(); found == name {
		return entry
	}
	return Entry{}
}

// FindAll yields, in tree order, the entry for each name. Unlike a Find for each, it reads the tree once.
func (t Tree) FindAll(names iter.Seq[string]) iter.Seq2[string, Entry] {
	return func(yield func(string, Entry) bool) {
		rest := t
		for _, name := range slices.Sorted(names) {
			if rest.skipTo(name); !yield(name, rest.Find(name)) {
				return
			}
		}
	}
}

// With returns the contents of the tree with each change's New entry in place.
// All other entries keep their bytes.
func (t Tree) With(changes []Change) []byte {
	changes = slices.Clone(changes)
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	out := make([]byte, 0, len(t.data)+64)
	for _, change := range changes {
		out = append(out, t.skipTo(change.Path)...)
		if name, _ := t.first(); name == change.Path {
			t.data = t.data[t.firstSize():]
		}
		if change.New.Exists() {
			out = append(strconv.AppendUint(out, uint64(change.New.Mode), 8), ' ')
			out = append(append(out, strings.TrimSuffix(change.Path, "/")...), 0)
			out = change.New.ID.appendRaw(out)
		}
	}
	return append(out, t.data...)
}

// skipTo drops and returns the entries that sort before name.
func (t *Tree) skipTo(name string) []byte {
	all := t.data
	var key []byte
	for len(t.data) > 0 {
		var size int
		if _, key, size = t.split(key[:0]); string(key) >= name {
			break
		}
		t.data = t.data[size:]
	}
	return all[:len(all)-len(t.data)]
}

func (t Tree) firstSize() int {
	if len(t.data) == 0 {
		return 0
	}
	return bytes.IndexByte(t.data, 0) + 1 + t.idSize
}

func (t Tree) first() (string, Entry) {
	if len(t.data) == 0 {
		return "", Entry{}
	}
	var buf [2 * sha256.Size]byte // on the stack, for the name and then for the id
	mode, key, size := t.split(buf[:0])
	name := string(key)
	return name, Entry{mode, ID(hex.AppendEncode(buf[:0], t.data[size-t.idSize:size]))}
}

// split decodes the first entry, appending its name to buf.
func (t Tree) split(buf []byte) (mode filemode.FileMode, name []byte, size int) {
	space := 0
	for ; t.data[space] != ' '; space++ {
		mode = mode<<3 | filemode.FileMode(t.data[space]&7)
	}
	size = t.firstSize()
	name = append(buf, t.data[space+1:size-t.idSize-1]...)
	if mode == filemode.Dir {
		name = append(name, '/')
	}
	return mode, name, size
}

// Paths returns the paths of changes.
func Paths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, c := range changes {
		paths[i] = c.Path
	}
	return paths
}
