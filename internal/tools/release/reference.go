package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// reference returns docs/reference.md.
func reference(root *cobra.Command) string {
	var b strings.Builder
	b.WriteString("# Command reference\n\n<!-- Generated from the commands' help by `make docs`. Do not edit. -->\n\n")
	b.WriteString("| Command | Purpose |\n|---|---|\n")
	for _, cmd := range documented(root) {
		fmt.Fprintf(&b, "| [`%s`](#%s) | %s |\n", cmd.CommandPath(), pageName(cmd), markdown(cmd.Short))
	}
	b.WriteString("\n| Exit code | Meaning |\n|---|---|\n")
	for _, exit := range exitCodes {
		fmt.Fprintf(&b, "| %s | %s |\n", exit.code, exit.meaning)
	}
	for _, cmd := range documented(root) {
		referenceSection(&b, cmd)
	}
	return b.String()
}

func referenceSection(b *strings.Builder, cmd *cobra.Command) {
	fmt.Fprintf(b, "\n## %s\n\n```\n%s\n```\n", cmd.CommandPath(), synopsis(cmd))
	for _, part := range description(cmd) {
		if part.preformatted {
			fmt.Fprintf(b, "\n```\n%s```\n", part.text)
		} else {
			fmt.Fprintf(b, "\n%s", markdown(part.text))
		}
	}
	for i, o := range options(cmd.LocalFlags()) {
		if i == 0 {
			b.WriteString("\n| Flag | Meaning |\n|---|---|\n")
		}
		fmt.Fprintf(b, "| `%s` | %s |\n", strings.ReplaceAll(o.syntax, "|", `\|`), markdown(o.meaning))
	}
	var shared []string
	for parent := cmd.Parent(); parent != nil; parent = parent.Parent() {
		if parent.HasAvailablePersistentFlags() {
			shared = append(shared, fmt.Sprintf("[`%s`](#%s)", parent.CommandPath(), pageName(parent)))
		}
	}
	if len(shared) > 0 {
		fmt.Fprintf(b, "\nShared flags: see %s.\n", strings.Join(shared, " and "))
	}
	if cmd.Example != "" {
		fmt.Fprintf(b, "\n```\n%s```\n", examples(cmd))
	}
}

// markdown escapes help text, in which only backticks are markup.
func markdown(text string) string {
	escaper := strings.NewReplacer(`\`, `\\`, "<", `\<`, "|", `\|`, "*", `\*`, "~", `\~`, "\n#", "\n\\#")
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = escaper.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}
