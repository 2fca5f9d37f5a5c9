package message_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/message"
)

func FuzzMessage(f *testing.F) {
	f.Add("feat(a)!: subject\n\n# prose\n\nFixes: #1\nSigned-off-by: A\n <a@example.com>\n")
	f.Add("\n\nfixup! amend! x\r\nno blank line\r\nAcked-by: B <b@example.com>\r\n(cherry picked from commit abc)")
	f.Add("Revert \"wip\"\n\nThis reverts commit 0123456789abcdef.\n\nBREAKING CHANGE: all\n\n\n")
	f.Fuzz(func(t *testing.T, text string) {
		m := message.Parse(text)
		if !slices.Equal(strings.Fields(m.String()), strings.Fields(text)) {
			t.Fatalf("words were lost or moved: %q", m.String())
		}
		twice := m
		if twice.AddTrailers(m.Trailers...); twice.String() != m.String() {
			t.Fatalf("trailers were repeated: %q", twice.String())
		}
		if c, ok := message.ParseConventional(m.Subject); ok {
			if again, _ := message.ParseConventional(c.String()); again != c {
				t.Fatalf("%+v came back as %+v", c, again)
			}
		}
		if _, target := message.CutMarker(message.Oneline(text)); strings.Contains(target, "\n") {
			t.Fatalf("the subject has two lines: %q", target)
		}
		if !strings.HasSuffix(strings.ReplaceAll(text, "\r", ""), strings.ReplaceAll(message.Replacement(text), "\r", "")) {
			t.Fatalf("the replacement is not the end of the message: %q", message.Replacement(text))
		}
		m.Reverts()
		message.Noise{}.Match(m)
	})
}
