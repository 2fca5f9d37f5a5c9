package show

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-zerg/git-zerg/internal/advice"
)

// Notify warns the user, and keeps the notice for --json, also if the command goes on to fail.
func (p *Printer) Notify(n advice.Notice) {
	p.keep(n)
	if !p.Brief {
		_ = p.write(p.err, []line{{yellow("warning: "), plain(n.String())}})
	}
}

// Inform is [Printer.Notify] for what is no trouble, and so is left out by --quiet.
func (p *Printer) Inform(n advice.Notice) {
	p.keep(n)
	if !p.Brief {
		p.note("%s", n)
	}
}

func (p *Printer) keep(n advice.Notice) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reply.notices = append(p.reply.notices, n)
}

// Suggest adds to "next" in --json. It prints nothing.
func (p *Printer) Suggest(hints ...advice.Hint) {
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
