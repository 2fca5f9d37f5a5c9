package script_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
)

// FuzzScript loads what parses over the range a, b, the merge m, c.
func FuzzScript(f *testing.F) {
	withObject, _ := script.Script{
		Lines:   []script.Line{{Verb: script.Pick, Commit: "a"}},
		Objects: []object.Raw{{Type: plumbing.BlobObject, Data: []byte("text")}},
	}.Render()
	f.Add(withObject)
	f.Add("p b\nf -C a words\nx make test\n\n# note\nlabel onto\nmerge -C m side\nr c\nu refs/heads/x\n")
	f.Add("pick a\r\nsquash\tb\r\nm -c m\r\ndrop c\r\nnoop")
	f.Add("pick a\nfixup outside\npick unknown")
	f.Add("edit a\n# git-zerg rebase script, format 2\n")
	commits := []*object.Commit{
		{ID: "a", Parents: []object.ID{"base"}}, {ID: "b", Parents: []object.ID{"a"}},
		{ID: "m", Parents: []object.ID{"b", "side"}}, {ID: "c", Parents: []object.ID{"m"}},
	}
	resolve := func(name string) (*object.Commit, error) {
		if i := slices.IndexFunc(commits, func(c *object.Commit) bool { return string(c.ID) == name }); i >= 0 {
			return commits[i], nil
		}
		if name == "unknown" {
			return nil, failure.Usage.Errorf("unknown commit")
		}
		return &object.Commit{ID: object.ID(name)}, nil
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := script.Parse(text, "")
		if err == nil {
			checkRoundTrip(t, parsed)
			_, err = script.Load(parsed, commits, resolve)
		}
		if err != nil && !errors.Is(err, failure.Usage) {
			t.Fatalf("not a usage error: %v", err)
		}
	})
}

func checkRoundTrip(t *testing.T, s script.Script) {
	// Names of labels and refs are written for the eye, and could be cleaned away.
	s.Lines = slices.DeleteFunc(slices.Clone(s.Lines), func(line script.Line) bool { return line.Commit == "" && line.Verb != script.Exec })
	text, err := s.Render()
	if err != nil {
		t.Fatal(err)
	}
	again, err := script.Parse(text, "")
	sameObjects := slices.EqualFunc(again.Objects, s.Objects, func(a, b object.Raw) bool { return a.Type == b.Type && bytes.Equal(a.Data, b.Data) })
	if err != nil || !again.SameAs(s) || !sameObjects {
		t.Fatalf("%+v came back as %+v (%v)", s, again, err)
	}
}

// No subject may add a command to a script.
func FuzzSubjectInScript(f *testing.F) {
	f.Add("x\nexec touch pwned")
	f.Add("x\rexec $(id)\u2028exec `id`\x00")
	f.Fuzz(func(t *testing.T, subject string) {
		s := script.Script{Lines: []script.Line{{Verb: script.Comment, Rest: "with " + subject}, {Verb: script.Pick, Commit: "a", Rest: subject}}}
		if todo := s.Todo(); strings.Count(todo, "\n") != 2 || strings.ContainsAny(todo, "\r\x00") {
			t.Fatalf("not two lines: %q", todo)
		}
		if again, err := script.Parse(s.Todo(), ""); err != nil || !again.SameAs(s) {
			t.Fatalf("came back as %+v (%v)", again, err)
		}
	})
}
