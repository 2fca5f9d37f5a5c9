package markdown_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/pr/markdown"
)

const long = "The parser read one byte past the end of its buffer whenever the"

func TestUnwrapJoinsWhatWasWrapped(t *testing.T) {
	japanese := strings.Repeat("日本語", 11)
	for text, want := range map[string]string{
		long + "\ninput was empty.\n\n" + long + "\nJSON ended early.":                             long + " input was empty.\n\n" + long + " JSON ended early.",
		long + " end.\nNow it stops.":                                                              long + " end. Now it stops.",
		"- " + long + "\n  input was empty\n- and more":                                            "- " + long + " input was empty\n- and more",
		long + "\n#12 case came up.":                                                               long + " #12 case came up.",
		"  " + long + "\n  input was { a }, or when it was some other short text { b }\n  and on.": "  " + long + " input was { a }, or when it was some other short text { b } and on.",
		long + "\n`a | b` form, or on a call to\nAdd with it.":                                     long + " `a | b` form, or on a call to\nAdd with it.",
		long + " call to\nAdd ran.":                                                                long + " call to Add ran.",
		japanese + "\n" + japanese:                                                                 japanese + japanese,
	} {
		if got := markdown.Unwrap(text); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestUnwrapKeepsLayout(t *testing.T) {
	for _, text := range []string{
		long + "\n- one\n- two\n1. three",
		"```\n" + long + "\nand on\n```",
		"Run:\n\n    " + long + "\n    and on",
		long + ":\n    make test",
		"| " + long + " | b |\n|---|---|\n| c | d |",
		"> " + long + "\n> and on",
		long + "\nBefore: 3 s\nAfter: 1 s",
		long + "  \nand on",
		long + " file ended\nread_all(): now stops",
		long + " file ended\nAdd a test for it",
		"Add a flag\nRemove the old one\nand its test",
		"It stops now, which it did not do before this.\nSee the manual.\n" + "\n" + long,
		long + "\nname     old   new",
	} {
		if got := markdown.Unwrap(text); got != text {
			t.Errorf("%s\nbecame\n%s", text, got)
		}
	}
}

func FuzzUnwrap(f *testing.F) {
	f.Add(long + "\nand on\n\n- a\n  b\n```\nc")
	f.Add("\u00a0\n\v\n")
	f.Fuzz(func(t *testing.T, text string) {
		letters := func(s string) []byte { return []byte(strings.Join(strings.Fields(s), "")) }
		if got := markdown.Unwrap(text); strings.ToValidUTF8(text, "") == text && !slices.Equal(letters(got), letters(text)) {
			t.Errorf("%q became %q", text, got)
		}
	})
}

func TestIndentCode(t *testing.T) {
	if got, want := markdown.IndentCode("Run:\n\n  # set up\n  make\n\nDone."), "Run:\n\n    # set up\n    make\n\nDone."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, text := range []string{"It said:\n\n  not today", "- one\n\n  where a = b", "Run:\n\n    $ make", "```\na\n\n  b = c\n```"} {
		if got := markdown.IndentCode(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
