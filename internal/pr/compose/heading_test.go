package compose

import (
	"testing"

	"github.com/git-zerg/git-zerg/sanitize"
)

func TestHeadingMakesNoLink(t *testing.T) {
	for title, want := range map[string]string{`don't drop a_b & C:\x [y]`: `don't drop a_b & C:\x [y]`, "![a](b)": `!\[a]\(b)`} {
		if got := titleHeading(sanitize.NewTitle(title, sanitize.TitleReadable)); got != want {
			t.Errorf("%s became %s, want %s", title, got, want)
		}
	}
}

func FuzzHeading(f *testing.F) {
	f.Add(`![a](b) !\[c]\\(d)`)
	f.Fuzz(func(t *testing.T, raw string) {
		title := sanitize.NewTitle(raw, sanitize.TitleReadable)
		if again := headingTitle(titleHeading(title)); again != title.String() {
			t.Errorf("%q came back as %q", title, again)
		}
	})
}
