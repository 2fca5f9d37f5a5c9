package oplog

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// What parses goes to git update-ref, and its ids become the parents of the next entry.
func FuzzEntry(f *testing.F) {
	id := strings.Repeat("a", 40)
	f.Add(`{"format":1,"time":"2026-01-02T03:04:05Z","branch":"refs/heads/a","refs":[{"name":"refs/heads/a","old":"","new":"` + id + `"}]}`)
	f.Add(`{"format":1,"refs":[{"name":"refs/heads/a","old":"HEAD\nparent x","new":"` + id + `"}]}`)
	f.Add(`{"format":1,"refs":[{"name":"\"refs/heads/a\\x00\"","new":"` + id + `"}]}`)
	f.Add(`{"format":2}`)
	f.Fuzz(func(t *testing.T, data string) {
		e, err := parse("name", &object.Commit{Message: "subject\n\n" + data})
		if err != nil {
			return
		}
		for _, u := range e.Refs {
			if ids := string(u.Old + u.New); ids == "" || strings.Trim(ids, "0123456789abcdef") != "" || strings.Contains(u.Name, "\x00") {
				t.Fatalf("accepted %q", u)
			}
		}
	})
}

func FuzzRefName(f *testing.F) {
	f.Add("caf\xe9")
	f.Add(`"<é>"`)
	f.Fuzz(func(t *testing.T, branch string) {
		name := git.BranchPrefix + strings.ReplaceAll(branch, "\x00", "")
		e := Entry{Format: format, Branch: name, Refs: []git.RefUpdate{{Name: name, New: object.SHA1.EmptyTree()}}}
		data, _ := json.Marshal(convertNames(e, git.QuoteName))
		if again, err := parse("name", &object.Commit{Message: "subject\n\n" + string(data)}); err != nil || again.Branch != name || again.Refs[0] != e.Refs[0] {
			t.Fatalf("%q came back as %+v (%v)", name, again, err)
		}
	})
}
