package sanitize_test

import (
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/sanitize"
)

func TestQuotedForGitLab(t *testing.T) {
	// ° stands for a zero-width space.
	for in, want := range map[string]string{
		"/close":                      `\/close`,
		"Done.\r\n/APPROVE\n/merge x": "Done.\n\\/APPROVE\n\\/merge x",
		"\x1b\r/close":                ` \/close`,
		"a `b\n/close\nc` d":          "a &#96;b\n\\/close\nc&#96; d",
		"```\n/close\n```":            "```\n/close\n```",
		"- /api moved, and/or a /b":   "- /api moved, and/or a /b",

		"@all @_bot @.x @group/sub, me@.": "@°all @°_bot @°.x @°group/sub, me@.",

		"Implements #1":                        "Implements° #1",
		"fixing: issues #1, #2 and #3":         "fixing°: issues #1, #2 and #3",
		"`closes a/b/c#4`":                     "`closes° a/b/c#4`",
		"Resolving AB-1, #5":                   "Resolving° AB-1, #5",
		"Fixed https://h.example/a/-/issues/6": "Fixed° https://h.example/a/-/issues/6",
		"Fix UTF-8 in prefix #7":               "Fix UTF-8 in prefix #7",
	} {
		if got := strings.ReplaceAll(sanitize.GitLab.Quoted(in), "\u200b", "°"); got != want {
			t.Errorf("%q gave %q, want %q", in, got, want)
		}
	}
}

func TestOnlyGitLabNeedsItsClosingVerbsBroken(t *testing.T) {
	const subject = "Implement #12"
	if github, gitlab := sanitize.GitHub.Subject(subject), sanitize.GitLab.Subject(subject); github != subject || gitlab != "Implement\u200b #12" {
		t.Errorf("got %q and %q", github, gitlab)
	}
}
