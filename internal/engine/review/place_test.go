package review

import (
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

func TestALineIsFollowed(t *testing.T) {
	t.Parallel()
	text := func(words string) linediff.Text { return splitLines([]byte(strings.ReplaceAll(words, " ", "\r\n"))) }
	for _, c := range []struct {
		name, then, now, quote string
		line                   int
		want                   position
		same                   bool
	}{
		{"unchanged", "a b c", "a b c", "", 2, position{at: 2}, true},
		{"shifted both ways", "a b c d", "x y a c d z", "", 3, position{at: 4}, true},
		{"moved", "a b c d e", "b c d e a", "", 1, position{at: 5}, true},
		{"changed, with a line added before", "a Feild c", "a new Field c", "", 2, position{at: 3}, false},
		{"removed", "a b c", "a c", "", 2, position{at: 2, gap: true}, false},
		{"removed at the end", "a b c", "a", "", 3, position{at: 1, gap: true}, false},
		{"emptied", "a b", "", "", 1, position{gap: true}, false},
		{"only quoted", "", "x a b", "b", 2, position{at: 3}, true},
		{"quoted, and there twice", "", "b a b", "b", 9, position{at: 3, gap: true}, false},
	} {
		got, same := locate(forge.Thread{Line: c.line, LineText: c.quote}, text(c.then), text(c.now))
		if got != c.want || same != c.same {
			t.Errorf("%s: got %+v, %v", c.name, got, same)
		}
	}
}

func TestOtherPeoplesTextIsBounded(t *testing.T) {
	t.Parallel()
	all := make([]forge.Comment, 500)
	all[0], all[499] = forge.Comment{
		Body: strings.Repeat("é", 1<<20),
	}, forge.Comment{
		Author: "two\nlines",
		Body:   "last",
	}
	got, omitted := commentsOf(all, maxBody)
	first, last := got[0], got[len(got)-1]
	if len(got) != maxComments || omitted != 500-maxComments || last != (Comment{"two lines", "last"}) {
		t.Errorf("got %d comments and %d omitted; the last is %+v", len(got), omitted, last)
	}
	if first.Author != "ghost" || len(first.Body) > maxBody+50 || !strings.HasSuffix(first.Body, "more bytes]") {
		t.Errorf("the first is by %q, and has %d bytes", first.Author, len(first.Body))
	}
	log := endOfLog(strings.Repeat(strings.Repeat("x", 5000)+"\n", 100) + "end\n")
	if len(log) > maxLogLines*(maxLogLine+10) || !strings.HasSuffix(log, "…\nend") {
		t.Errorf("the log has %d bytes", len(log))
	}
}
