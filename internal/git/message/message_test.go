package message

import (
	"slices"
	"testing"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		text, subject, prose string
		trailers             []Trailer
	}{
		{"", "", "", nil},
		{"fix: a subject is no trailer\n", "fix: a subject is no trailer", "", nil},
		{"s\n\n# one\n\n  two\n", "s", "# one\n\n  two", nil},
		{"s\nno blank line\n", "s", "no blank line", nil},
		{"s\n\nbody\n\nRefs: #1\nNote: long\n  value\n", "s", "body", []Trailer{"Refs: #1", "Note: long\n  value"}},
		{"s\n\nRefs: #1\n\nbody\n", "s", "Refs: #1\n\nbody", nil},
		{"s\n\nbody\nNote: still prose\n", "s", "body\nNote: still prose", nil},
		{"s\n\nfix: a squashed subject\n", "s", "fix: a squashed subject", nil},
		{"s\n\nfixes: #1\n", "s", "", []Trailer{"fixes: #1"}},
		{"s\n\nhttps://example.com\n", "s", "https://example.com", nil},
		{"s\n\nBREAKING CHANGE: all\n(cherry picked from commit abc)\n", "s", "", []Trailer{"BREAKING CHANGE: all", "(cherry picked from commit abc)"}},
	} {
		m := Parse(c.text)
		if m.Subject != c.subject || m.Prose != c.prose || !slices.Equal(m.Trailers, c.trailers) {
			t.Errorf("Parse(%q) = %#v", c.text, m)
		}
		if m.String() != c.text {
			t.Errorf("%q came back as %q", c.text, m.String())
		}
	}
}

func TestParseTidies(t *testing.T) {
	for text, want := range map[string]string{
		"\n\ns \r\n\r\nbody\r\n\r\nRefs: #1":    "s\n\nbody\n\nRefs: #1\n",
		"s\n\nFixes #1\nSigned-off-by: A <a@x>": "s\n\nFixes #1\n\nSigned-off-by: A <a@x>\n",
	} {
		if got := Parse(text).String(); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestAddingRepeatsNothing(t *testing.T) {
	m := Parse("s\n\none\n\nAcked-by: A <a@x>\n")
	m.AddProse("one", "", "two", "two")
	m.AddTrailers("acked-by: Another Name <A@X>", "Tested-by: A <a@x>", "Refs: #1", "Refs:  #1", "Refs: #2")
	if got, want := m.String(), "s\n\none\n\ntwo\n\nAcked-by: A <a@x>\nTested-by: A <a@x>\nRefs: #1\nRefs: #2\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCutMarker(t *testing.T) {
	for subject, want := range map[string][2]string{
		"fixup! a b":         {"fixup!", "a b"},
		"amend! squash!  a":  {"amend!", "a"},
		"fixup!a":            {"", "fixup!a"},
		"Fixup! a":           {"", "Fixup! a"},
		"explain fixup! use": {"", "explain fixup! use"},
	} {
		if marker, target := CutMarker(subject); [2]string{string(marker), target} != want {
			t.Errorf("CutMarker(%q) = %q, %q", subject, marker, target)
		}
	}
}

func TestParseConventional(t *testing.T) {
	for subject, want := range map[string]bool{
		"feat: a": true, "fix(api)!: a: b": true, "feat:a": false, "feat: ": false, "feat(api: a": false, "cache: a": false,
	} {
		if c, ok := ParseConventional(subject); ok != want || ok && c.String() != subject {
			t.Errorf("ParseConventional(%q) = %v, %t", subject, c, ok)
		}
	}
}

func TestReverts(t *testing.T) {
	for text, want := range map[string]Reverted{
		"Revert \"add a\"\n\nThis reverts commit abcdef1.": {"abcdef1", "add a"},
		`Revert "Revert "add a""`:                          {"", `Revert "add a"`},
		"revert: add a":                                    {"", "add a"},
		"Reverting is hard":                                {},
	} {
		if got, ok := Parse(text).Reverts(); got != want || ok != (want != Reverted{}) {
			t.Errorf("%q reverts %v, %t", text, got, ok)
		}
	}
}

func TestNoise(t *testing.T) {
	noise := []string{
		"", "...", "WIP", "wip: more cache", "[WIP] login", "Login (wip)", "w.i.p.", "work in progress", "chore: wip", "wip 2", "tmp",
		"typo", "Fix typos", "fix: typo", "Oops!", "ooooops", "oops, forgot the test", "lint", "make linter happy", "style: gofmt", "nits",
		"address review comments", "Addressed PR feedback", "Apply suggestions from code review", "fix", "fix tests", "fix CI", "more changes",
		"Apply suggestion from @bob", "cargo fmt", "go fmt", "npm run lint", "squash me",
		"ABC-123 wip", "[ABC-123] fix typo", "fix typo [skip ci]", "fix after rebase",
	}
	meant := []string{
		"fix: wipe the cache", "Fix typo in README", "Wipe the cache", "feat: formatting", "Add linter", "Update tests", "tmp files are removed",
		"fixup! wip", "fix\n\nThe cache was never wiped.", "Fix #12", "1.2.0", "Update to 2.1", "修正する", "Initial commit",
		"ABC-123: fix", "UTF-8 fixes", "Update Go", "Update npm", "Fix rebase", "Add login [skip ci]",
		"ISO-8601 format", "UTF-8: formatting fixes", "fix(api): /me", "Fix imports from @mui", "Fix npm run build",
		"[pre-commit.ci] auto fixes from pre-commit.com hooks",
	}
	for _, text := range slices.Concat(noise, meant) {
		if got := (Noise{}).Match(Parse(text)); got != slices.Contains(noise, text) {
			t.Errorf("%q is noise: %t", text, got)
		}
	}
}
