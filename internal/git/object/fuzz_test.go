package object_test

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

const (
	someID = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
	head   = "tree " + someID + "\nparent " + someID + "\nauthor A <a@example.com> 1 -0030\ncommitter C <c@example.com> 2 +0000\n"
)

var oddCommits = []string{
	head + "\nsubject\n\n# kept\n\n\nno final newline",
	head + "\n",
	head + "encoding ISO-8859-1\n\ncaf\xe9\n",
	head + "encoding UTF-8\nmergetag object a\n \n tag one\nmergetag object b\nchange-id xyz\n\nmerge\n",
}

func TestCommitsKeepTheirBytesButNotTheirSignatures(t *testing.T) {
	for _, data := range oddCommits {
		signed := strings.Replace(data, head, head+"gpgsig -----\n \n abc\ngpgsig-sha256 def\n", 1)
		for _, input := range []string{data, signed} {
			c, err := object.ParseCommit("", []byte(input))
			if err != nil || string(c.Encode()) != data || c.Signed != (input == signed) {
				t.Errorf("%q became %+v (%v)", input, c, err)
			}
		}
	}
}

func FuzzCommit(f *testing.F) {
	for _, data := range oddCommits {
		f.Add([]byte(data), "naïve\n")
		f.Add([]byte(data), "日本語\n")
	}
	f.Fuzz(func(t *testing.T, data []byte, text string) {
		c, err := object.ParseCommit("", data)
		if err != nil {
			return
		}
		c.Signed = false
		if again, err := object.ParseCommit("", c.Encode()); err != nil || !reflect.DeepEqual(again, c) {
			t.Fatalf("%+v came back as %+v (%v)", c, again, err)
		}
		_, _, _ = c.Label(), c.AuthorText(), c.Author.Time()
		if c.SetText(text); utf8.ValidString(text) && c.Text() != text {
			t.Fatalf("the message %q came back as %q", text, c.Text())
		}
	})
}

func FuzzTree(f *testing.F) {
	id := strings.Repeat("\x00", 20)
	f.Add([]byte("100664 a\x00"+id+"040000 a.b\x00"+id), []byte("40000 a\x00"+id+"160000 \xff\n\x00"+id))
	f.Add([]byte("100644 b\x00"+id+"100644 a\x00"+id), []byte("100644 a\x00short"))
	f.Fuzz(func(t *testing.T, a, b []byte) {
		from, errFrom := object.SHA1.ParseTree(a)
		to, errTo := object.SHA1.ParseTree(b)
		if errFrom != nil || errTo != nil {
			return
		}
		if len(from.Diff(from)) > 0 || !bytes.Equal(from.With(nil), a) {
			t.Fatal("a tree differs from itself")
		}
		children := 0
		for range from.Children() {
			children++
		}
		if removed := from.Diff(object.Tree{}); len(removed) != children {
			t.Fatalf("%d children, but %d entries", children, len(removed))
		}
		for _, change := range from.Diff(to) {
			from.Find(change.Path)
		}
	})
}

// Each word is an entry; its last letter says of which kind.
func FuzzTreeEdits(f *testing.F) {
	f.Add("af a.bf ad a0x", "ad a-d bx af")
	f.Fuzz(func(t *testing.T, a, b string) {
		build := func(words string) (object.Tree, []byte) {
			var changes []object.Change
			seen := map[string]bool{"": true}
			for word := range strings.FieldsSeq(strings.NewReplacer("\x00", "", "/", "").Replace(words)) {
				name, entry := word[:len(word)-1], object.Entry{Mode: filemode.Regular, ID: object.SHA256.Hash(object.Raw{Data: []byte(word)})}
				if seen[name] {
					continue
				}
				if seen[name] = true; strings.HasSuffix(word, "d") {
					name, entry.Mode = name+"/", filemode.Dir
				}
				changes = append(changes, object.Change{Path: name, New: entry})
			}
			data := object.Tree{}.With(changes)
			tree, err := object.SHA256.ParseTree(data)
			for _, change := range changes {
				if got := tree.Find(change.Path); err != nil || got != change.New {
					t.Fatalf("%q holds %v, want %v (%v)", change.Path, got, change.New, err)
				}
			}
			return tree, data
		}
		from, _ := build(a)
		to, want := build(b)
		names, found := strings.Fields(a+" a a/ a. a0 b z"), 0
		for name, got := range from.FindAll(slices.Values(names)) {
			if found++; got != from.Find(name) {
				t.Fatalf("FindAll gives %v for %q, and Find %v", got, name, from.Find(name))
			}
		}
		if found != len(names) {
			t.Fatalf("FindAll answers for %d of %d names", found, len(names))
		}
		if got := from.With(from.Diff(to)); !bytes.Equal(got, want) {
			t.Fatalf("applying the diff gives %q, want %q", got, want)
		}
	})
}

func FuzzLoose(f *testing.F) {
	const limit = 1 << 10
	for _, size := range []int{0, 5, limit, 1 << 20} {
		f.Add(object.Raw{Type: plumbing.BlobObject, Data: make([]byte, size)}.Loose())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if o, err := object.ParseLoose(data, limit); err == nil && (len(o.Data) > limit || !o.Type.Valid()) {
			t.Fatalf("accepted a %s of %d bytes", o.Type, len(o.Data))
		}
		o := object.Raw{Type: plumbing.TreeObject, Data: data}
		if again, err := object.ParseLoose(o.Loose(), int64(len(data))+32); err != nil || again.Type != o.Type || !bytes.Equal(again.Data, data) {
			t.Fatalf("came back as %v (%v)", again, err)
		}
	})
}
