// Package show is all that the program prints: the text and the JSON of each result, the notices,
// the progress and the error. It calls no engine, and knows no flag but those of a [Printer].
package show

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/sanitize"
)

// Streams are the program's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Printer is the way out for all text: results to stdout, the rest to stderr,
// and everything escaped for a terminal or an Actions log.
type Printer struct {
	Streams
	// These are the flags of the same names. Brief needs JSON.
	JSON, Brief, Quiet, Verbose bool
	// Command is the last word of the command's name, by which Brief knows what to leave out.
	Command string
	// Typed is the command line, whose flags some hints have to keep.
	Typed advice.Call

	out, err screen
	mu       sync.Mutex
	reply    reply // held until the end, so that an error can join the result
	busy     bool  // a progress line is showing
	writeErr error
}

// NewPrinter returns one that prints text, until its flags are set.
func NewPrinter(streams Streams) *Printer {
	return &Printer{Streams: streams, out: newScreen(streams.Out), err: newScreen(streams.Err)}
}

// OnTerminal reports whether stderr is one.
func (p *Printer) OnTerminal() bool { return p.err.terminal }

// result gives a command's result: under --json the struct value, and otherwise
// the lines that text returns. The commands that those lines suggest are to be
// in next. A command that then fails keeps its result.
func result[T any](p *Printer, value T, text func() []line, next ...advice.Hint) error {
	if !p.JSON {
		p.print(text()...)
		return nil
	}
	object, err := marshal(value)
	if err != nil {
		return err
	}
	p.Suggest(next...)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reply, err = p.reply.withResult(object)
	return err
}

// Plain gives a result whose text is some lines in no style.
func Plain[T any](p *Printer, value T, texts ...string) error {
	return result(p, value, func() (lines []line) {
		for _, text := range texts {
			lines = append(lines, line{plain(text)})
		}
		return lines
	})
}

// print writes lines to stdout.
func (p *Printer) print(lines ...line) {
	err := p.write(p.out, lines)
	p.writeErr = cmp.Or(p.writeErr, err)
}

// note tells the user something that is no result, unless they asked for quiet.
func (p *Printer) note(format string, args ...any) {
	if !p.Quiet {
		_ = p.write(p.err, []line{{plain(fmt.Sprintf(format, args...))}})
	}
}

// Debug says what only --verbose asks for.
func (p *Printer) Debug(format string, args ...any) {
	if p.Verbose {
		_ = p.write(p.err, []line{{dim(fmt.Sprintf(format, args...))}})
	}
}

// Complain prints an error that is not how the command ends.
func (p *Printer) Complain(message string, hint advice.Hint) {
	p.printError(&errorJSON{Message: message, Hints: []string{hint.String()}})
	p.Suggest(hint)
}

func (p *Printer) printError(e *errorJSON) {
	lines := []line{{red("error: "), plain(e.Message)}}
	for _, hint := range e.Hints {
		lines = append(lines, line{yellow("hint: "), plain(hint)})
	}
	_ = p.write(p.err, lines)
}

// Progress shows a line on a terminal until the next output. An empty text clears it.
func (p *Printer) Progress(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clearProgress()
	if text != "" && p.err.terminal && !p.Quiet {
		p.busy = true
		_, _ = io.WriteString(p.Err, p.err.render(line{dim(Fit(text, p.err.width-1))}))
	}
}

func (p *Printer) clearProgress() {
	if p.busy {
		p.busy = false
		_, _ = io.WriteString(p.Err, "\r\x1b[K")
	}
}

func (p *Printer) write(to screen, lines []line) error {
	if len(lines) == 0 {
		return nil
	}
	var b strings.Builder
	for _, l := range lines {
		b.WriteString(to.render(l) + "\n")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clearProgress()
	_, err := io.WriteString(to, b.String())
	return err
}

// printJSON prints the one object: the result, the error, or both.
func (p *Printer) printJSON(report *errorJSON) {
	if p.reply.command, p.reply.err = p.Command, report; !p.reply.isEmpty() {
		_, err := p.Out.Write(append(sanitize.JSON(p.reply.encode(p.Brief)), '\n'))
		p.writeErr = cmp.Or(p.writeErr, err)
	}
}
