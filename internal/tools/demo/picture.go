package main

import (
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/creack/pty"
)

// picture runs the day's commands at a terminal, and draws what they print as an SVG.
func picture(p *playground) (string, error) {
	var lines []string
	for _, line := range slices.Concat(proposal, review) {
		output, err := atTerminal(p, line)
		if err != nil {
			return "", fmt.Errorf("%s: %w", line, err)
		}
		if strings.HasPrefix(line, "colleague ") { // that happens elsewhere
			continue
		}
		output = oldCommits.ReplaceAllString(p.asPublished(output), "$1 \x1b[2m…\x1b[0m\n")
		lines = append(lines, "\x1b[32m$\x1b[0m \x1b[1m"+line+"\x1b[0m")
		lines = append(lines, strings.Split(output, "\n")...)
	}
	return drawScreen(lines), nil
}

// oldCommits is the lists that the picture cuts down to their headings, to stay short.
var oldCommits = regexp.MustCompile(`(?m)^(\x1b\[1m(?:Before|Dropped)\x1b\[0m)\n(?:  .*\n)+`)

// atTerminal returns a command's standard output, with the colours that a terminal gets.
func atTerminal(p *playground, line string) (string, error) {
	screen, tty, err := pty.Open()
	if err != nil {
		return "", err
	}
	defer screen.Close()
	cmd := p.command(fmt.Sprintf("export TERM=xterm NO_COLOR= COLUMNS=%d; %s", columns, line))
	cmd.Stdout = tty
	err = cmd.Start()
	tty.Close()
	if err != nil {
		return "", err
	}
	output, _ := io.ReadAll(screen) // a terminal ends with an error, and not with EOF
	return strings.ReplaceAll(string(output), "\r\n", "\n"), cmd.Wait()
}

const (
	columns    = 96
	cellWidth  = 7.8
	lineHeight = 16
	margin     = 14
)

// styled matches text with one of the styles that git-zerg uses. Each is a class below.
var styled = regexp.MustCompile(`\x1b\[(\d+)m(.*?)\x1b\[0m`)

const styleSheet = `text{font:13px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace;` +
	`fill:#d0d7de;white-space:pre}` +
	`.s1{font-weight:bold;fill:#fff}.s2{fill:#8b949e}.s31{fill:#ff7b72}` +
	`.s32{fill:#56d364}.s33{fill:#e3b341}.s36{fill:#56d4dd}`

func drawScreen(lines []string) string {
	var text strings.Builder
	y := margin
	for _, line := range lines {
		if line == "" {
			y += lineHeight / 2
			continue
		}
		y += lineHeight
		spans := styled.ReplaceAllString(html.EscapeString(line), `<tspan class="s$1">$2</tspan>`)
		fmt.Fprintf(&text, "<text x=\"%d\" y=\"%d\">%s</text>\n", margin, y, spans)
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%d" xml:space="preserve">
<!-- Drawn from the demo's output by "make docs". Do not edit. -->
<style>%s</style>
<rect width="100%%" height="100%%" rx="8" fill="#161b22"/>
%s</svg>
`, columns*cellWidth+2*margin, y+margin, styleSheet, text.String())
}
