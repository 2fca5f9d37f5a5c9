package sanitize_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/sanitize"
)

func TestReadableTitle(t *testing.T) {
	check(t, []escapeCase{
		{"as typed", "fix: don't drop a -> b & n < 3 \"x\"", same},
		{"generics", "Vec<Vec<T>> `Fn<a -> b>` c > d", "Vec‹Vec‹T›› `Fn‹a -> b›` c > d"},
		{"markup", "<!-- a --> </b> <?c <", "‹!-- a --› ‹/b› ‹?c ‹"},
		{"mentions", "@a (@b/c) `@d`", "@" + zwsp + "a (@" + zwsp + "b/c) `@" + zwsp + "d`"},
		{"no mentions", "a@b.c x@v1 @ 3 https://example.com/@d", same},
		{"one line", " a\r\n\tb \x1b\u202ec\xff ", "a b c\ufffd"},
		{"at the limit", strings.Repeat("é", 256), same},
		{"cut between words", strings.Repeat("words ", 50), strings.Repeat("words ", 41) + "words…"},
		{"cut between characters", strings.Repeat("🇳🇿", 200), strings.Repeat("🇳🇿", 127) + "…"},
		{"one endless character", "a" + strings.Repeat("\u0301", 300), "a" + strings.Repeat("\u0301", 254) + "…"},
	}, func(s string) string { return sanitize.NewTitle(s, sanitize.TitleReadable).String() })
}

func TestHTMLTitle(t *testing.T) {
	check(t, []escapeCase{
		{"entities", `don't <T> & "x"`, "don&#x27;t &lt;T&gt; &amp; &quot;x&quot;"},
		{"mentions", "'@a", "&#x27;@" + zwsp + "a"},
		{"not twice", "&lt;T&gt; &amp;", same},
		{"cut between entities", strings.Repeat("<", 100), strings.Repeat("&lt;", 63) + "…"},
	}, func(s string) string { return sanitize.NewTitle(s, sanitize.TitleHTML).String() })
}

func TestParseTitleMode(t *testing.T) {
	if mode, err := sanitize.ParseTitleMode("html"); mode != sanitize.TitleHTML || err != nil {
		t.Errorf("html gave %q, %v", mode, err)
	}
	if _, err := sanitize.ParseTitleMode("none"); !errors.Is(err, sanitize.ErrUsage) {
		t.Errorf("none gave %v, want a usage error", err)
	}
}

func TestTerminal(t *testing.T) {
	check(t, []escapeCase{
		{"as typed", "a::b\tc\n# [d] ## e", same},
		{"controls", "\x1b[2Ja\rb\u009b\u2066c\r\n", "[2Ja bc\n"},
		{"leading command", "a\n \t::error::x", "a\n \t: :error::x"},
		{"command anywhere", "a ##[group]x", "a ## [group]x"},
		{"hidden by controls", "\x00:\x1b:a #\u202e#[b", ": :a ## [b"},
		{"hidden by zero width", zwsp + "::a", zwsp + ": :a"},
	}, sanitize.Terminal)
}
