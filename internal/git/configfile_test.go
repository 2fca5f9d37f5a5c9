package git

import (
	"errors"
	"testing"
)

func TestEditBranchConfig(t *testing.T) {
	const before = "# mine\n[core]\n\tbare = false\n[branch \"a\"]\n\tremote = origin\n\t; why\n[branch \"v1.x\"]\n\tpushRemote = fork\n"
	for _, test := range []struct {
		name, text string
		change     ConfigChange
		want       string
	}{
		{"a value is replaced, and comments stay", before, ConfigChange{Key: "branch.a.remote", New: "fork"},
			"# mine\n[core]\n\tbare = false\n[branch \"a\"]\n\t; why\n\tremote = fork\n[branch \"v1.x\"]\n\tpushRemote = fork\n"},
		{"an emptied section goes", before, ConfigChange{Key: "branch.v1.x.pushremote"},
			"# mine\n[core]\n\tbare = false\n[branch \"a\"]\n\tremote = origin\n\t; why\n"},
		{"a new section", "[core]\n\tbare = false", ConfigChange{Key: "branch.b.zerg-parent", New: "a trunk"},
			"[core]\n\tbare = false\n[branch \"b\"]\n\tzerg-parent = a trunk\n"},
		{"a section that stands twice", "[branch \"a\"]\n\tx = 1\n[branch \"a\"]\n\tx = 2\n", ConfigChange{Key: "branch.a.x", New: "3"},
			"[branch \"a\"]\n\tx = 3\n"},
		{"a line that goes on", "[alias]\n\tx = a\\\n[b]\n", ConfigChange{Key: "branch.a.x"}, ""},
		{"a key beside its header", "[branch \"a\"] x = 1\n", ConfigChange{Key: "branch.a.x"}, ""},
		{"the old spelling", "[branch.a]\n\tx = 1\n", ConfigChange{Key: "branch.a.x"}, ""},
		{"CRLF", "[branch \"a\"]\r\n\tx = 1\r\n", ConfigChange{Key: "branch.a.x"}, ""},
		{"a value that needs quotes", before, ConfigChange{Key: "branch.a.description", New: "a # b"}, ""},
		{"no branch's key", before, ConfigChange{Key: "core.bare"}, ""},
	} {
		got, err := editBranchConfig(test.text, []ConfigChange{test.change})
		if got != test.want || errors.Is(err, errUnusualConfig) != (test.want == "") {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, err, test.want)
		}
	}
}
