package gitlab

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
)

func TestRecordsOfEarlierRunsAreRead(t *testing.T) {
	const stored = "Why.\r\n\r\n<!-- git-zerg:ran %2Flabel%20~needs%2Dreview -->\r\n<!-- git-zerg:ran %2Fclose%0A%2Fapprove -->"
	if got, want := restoreCommands(stored), "Why.\r\n\r\n/label ~needs-review\r\n<!-- git-zerg:ran %2Fclose%0A%2Fapprove -->"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A description runs its commands once, and reads back as it was sent.
func FuzzCommandsRunOnce(f *testing.F) {
	for _, seed := range []string{
		"/close", "Why.\n/label ~a --> b\n/label ~a\nMore.", "/unknown\n/CLOSE \n\n```\n/close\n```\n\n- a\n/close",
		"/close\n\n> /close\n\n    /close\n\n/usr/bin", "```\n/close\n```\n/close", "/close\n/close\n/x\n/x",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text = strings.TrimRight(text, " \t\n"); strings.Contains(text, "\r") || strings.Contains(text, recordPrefix) {
			t.Skip("escaped text has neither")
		}
		want, _ := forgetest.QuickActions(text)
		ran, stored := forgetest.QuickActions(recordCommands(text, ""))
		if !slices.Equal(ran, want) {
			t.Errorf("%q ran %q, want %q", text, ran, want)
		}
		if got := restoreCommands(stored); got != text {
			t.Errorf("%q reads back as %q", text, got)
		}
		if again, _ := forgetest.QuickActions(recordCommands(text, stored)); again != nil {
			t.Errorf("%q ran %q again", text, again)
		}
	})
}
