package cli

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-zerg/git-zerg/internal/advice"
)

// notify warns the user, and keeps the notice for --json, also if the command goes on to fail.
func (p *printer) notify(n advice.Notice) {
	p.keep(n)
	if !p.brief {
		_ = p.write(p.err, []line{{yellow("warning: "), plain(n.String())}})
	}
}

// inform is [printer.notify] for what is no trouble, and so is left out by --quiet.
func (p *printer) inform(n advice.Notice) {
	p.keep(n)
	if !p.brief {
		p.note("%s", n)
	}
}

func (p *printer) keep(n advice.Notice) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reply.notices = append(p.reply.notices, n)
}

// suggest adds to "next" in --json. It prints nothing.
func (p *printer) suggest(hints ...advice.Hint) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reply.next = append(p.reply.next, advice.Steps(hints...)...)
}

// hintLine shows a hint within a result: "To catch up: COMMAND".
func hintLine(h advice.Hint) line {
	first, size := utf8.DecodeRuneInString(h.Why)
	why := strings.Map(unicode.ToUpper, string(first)) + h.Why[size:]
	switch {
	case h.Why == "":
		return line{plain("Run: "), bold(h.CommandLine())}
	case len(h.Run) == 0:
		return line{plain(why)}
	}
	return line{plain(why + ": "), bold(h.CommandLine())}
}

func hintLines(hints []advice.Hint) (lines []line) {
	for _, h := range hints {
		lines = append(lines, hintLine(h))
	}
	return lines
}
