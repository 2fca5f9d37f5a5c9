package cli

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

// printer is the way out for all text: results to stdout, the rest to stderr,
// and everything escaped for a terminal or an Actions log.
type printer struct {
	Streams
	json, brief, quiet, verbose bool

	out, err screen
	mu       sync.Mutex
	reply    reply // held until the end, so that an error can join the result
	busy     bool  // a progress line is showing
	writeErr error
}

func newPrinter(streams Streams) *printer {
	return &printer{Streams: streams, out: newScreen(streams.Out), err: newScreen(streams.Err)}
}

// result gives a command's result: under --json the struct value, and otherwise
// the lines that text returns. The commands that those lines suggest are to be
// in next. A command that then fails keeps its result.
func result[T any](p *printer, value T, text func() []line, next ...advice.Hint) error {
	if !p.json {
		p.print(text()...)
		return nil
	}
	object, err := marshal(value)
	if err != nil {
		return err
	}
	p.suggest(next...)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reply, err = p.reply.withResult(object)
	return err
}

// print writes lines to stdout.
func (p *printer) print(lines ...line) {
	err := p.write(p.out, lines)
	p.writeErr = cmp.Or(p.writeErr, err)
}

// note tells the user something that is no result, unless they asked for quiet.
func (p *printer) note(format string, args ...any) {
	if !p.quiet {
		_ = p.write(p.err, []line{{plain(fmt.Sprintf(format, args...))}})
	}
}

func (p *printer) debug(format string, args ...any) {
	if p.verbose {
		_ = p.write(p.err, []line{{dim(fmt.Sprintf(format, args...))}})
	}
}

func (p *printer) printError(e *errorJSON) {
	lines := []line{{red("error: "), plain(e.Message)}}
	for _, hint := range e.Hints {
		lines = append(lines, line{yellow("hint: "), plain(hint)})
	}
	_ = p.write(p.err, lines)
}

// progress shows a line on a terminal until the next output. An empty text clears it.
func (p *printer) progress(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clearProgress()
	if text != "" && p.err.terminal && !p.quiet {
		p.busy = true
		_, _ = io.WriteString(p.Err, p.err.render(line{dim(fit(text, p.err.width-1))}))
	}
}

func (p *printer) clearProgress() {
	if p.busy {
		p.busy = false
		_, _ = io.WriteString(p.Err, "\r\x1b[K")
	}
}

func (p *printer) write(to screen, lines []line) error {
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
func (p *printer) printJSON(report *errorJSON) {
	if p.reply.err = report; !p.reply.isEmpty() {
		_, err := p.Out.Write(append(sanitize.JSON(p.reply.encode(p.brief)), '\n'))
		p.writeErr = cmp.Or(p.writeErr, err)
	}
}
