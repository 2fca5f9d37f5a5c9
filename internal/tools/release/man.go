package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// manPage writes roff directly. Cobra's generator goes through Markdown, which
// drops words in angle brackets, reflows tables and shows flags as --base="".
func manPage(cmd *cobra.Command) string {
	var b strings.Builder
	fmt.Fprintf(&b, ".TH %s 1 \"\" git\\-zerg \"git\\-zerg manual\"\n.nh\n.ad l\n",
		roff(strings.ToUpper(pageName(cmd))))
	fmt.Fprintf(&b, ".SH NAME\n%s \\- %s\n", roff(pageName(cmd)), roff(cmd.Short))
	fmt.Fprintf(&b, ".SH SYNOPSIS\n\\fB%s\\fR\n.SH DESCRIPTION\n", roff(synopsis(cmd)))
	for _, part := range description(cmd) {
		if part.preformatted {
			fmt.Fprintf(&b, ".PP\n.RS 2\n.nf\n%s.fi\n.RE\n", roff(part.text))
		} else {
			fmt.Fprintf(&b, ".PP\n%s", roff(part.text))
		}
	}

	var commands, codes []option
	for _, c := range documented(cmd)[1:] {
		commands = append(commands, option{c.CommandPath(), c.Short})
	}
	manList(&b, "COMMANDS", commands)
	manList(&b, "OPTIONS", options(cmd.LocalFlags()))
	manList(&b, "SHARED OPTIONS", options(cmd.InheritedFlags()))
	if cmd.Example != "" {
		fmt.Fprintf(&b, ".SH EXAMPLES\n.nf\n%s.fi\n", roff(examples(cmd)))
	}
	related := children(cmd)
	if cmd.HasParent() {
		related = append(related, cmd.Parent())
	} else {
		for _, exit := range exitCodes {
			codes = append(codes, option{exit.code, exit.meaning})
		}
	}
	manList(&b, "EXIT STATUS", codes)

	var pages []string
	for _, c := range related {
		pages = append(pages, `\fB`+roff(pageName(c))+`\fR(1)`)
	}
	fmt.Fprintf(&b, ".SH SEE ALSO\n%s\n", strings.Join(pages, ",\n"))
	return b.String()
}

func manList(b *strings.Builder, heading string, items []option) {
	if len(items) > 0 {
		fmt.Fprintf(b, ".SH %s\n", heading)
	}
	for _, item := range items {
		fmt.Fprintf(b, ".TP\n\\fB%s\\fR\n%s\n", roff(item.syntax), roff(item.meaning))
	}
}

// roff escapes text so that it is shown as typed, and can be pasted into a shell.
func roff(text string) string {
	escaper := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`,
		"~", `\(ti`, "^", `\(ha`, "\n.", "\n\\&.")
	var b strings.Builder
	for _, r := range escaper.Replace("\n" + text)[1:] {
		if r < 0x80 {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, `\[u%04X]`, r)
		}
	}
	return b.String()
}
