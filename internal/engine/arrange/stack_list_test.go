package arrange

import (
	"slices"
	"strings"
	"testing"
)

func TestParseList(t *testing.T) {
	branches := []string{"a", "#b"}
	for text, want := range map[string][]listLine{
		"":                                  nil,
		"# only a comment\n":                nil,
		"pick #b\npick a # note\n":          {{pickBranch, "#b"}, {pickBranch, "a"}},
		"  P\ta\u00a0\n\nFold\u00a0#b":      {{pickBranch, "a"}, {foldBranch, "#b"}},
		"d a\n# pick a\ndrop #b #  extra\n": {{dropBranch, "a"}, {dropBranch, "#b"}},
	} {
		if got, err := parseList(text, branches, nil); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"pick a\n":                  "no line for #b",
		"pick a\n\npick a\n":        "line 3 of the list: a has a line already",
		"drop a\nfold #b\n":         "line 2 of the list: no branch is picked before it",
		"squash a\n":                `"squash" is not pick, fold or drop`,
		"pick\n":                    "pick needs a branch",
		"pick A\n":                  `"A" is not one of the branches`,
		"pick a pick #b\npick #b\n": `"pick" follows the branch`,
	} {
		if _, err := parseList(text, branches, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestWithOrigin(t *testing.T) {
	const origin = "(cherry picked from commit abc)\n"
	for text, want := range map[string]string{
		"fix: it\n":                         "fix: it\n\n" + origin,
		"Fix\n\nWhy.\n\n":                   "Fix\n\nWhy.\n\n" + origin,
		"Fix\n\nSigned-off-by: A <a@b.c>\n": "Fix\n\nSigned-off-by: A <a@b.c>\n" + origin,
		"Fix\n\n" + origin:                  "Fix\n\n" + origin + origin,
	} {
		if got := withOrigin(text, "abc"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
