// Command demo takes a branch from new to landed, and then a stack, in a temporary
// repository with a stand-in for GitHub. It also opens a shell there for the
// tutorial, and draws the README's picture. It runs from the top of the
// checkout, with git-zerg on PATH.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
)

const baseMoves = `colleague push main README.md 'Times are in UTC.' 'docs: say that times are in UTC'`

// What the demo runs. The picture shows the day, which is proposal and then review.
var (
	proposal = []string{"git zerg new feat/export", "workday", baseMoves, "git zerg sync --tidy", "git zerg pr"}
	review   = []string{
		`colleague comment 1 feed/retry.py:1 'A dead gauge would hang this. Add a timeout?'`,
		"git zerg review --logs",
		`echo 'TIMEOUT = 10' >>feed/retry.py && git add -u && git zerg rewrite absorb -q`,
		`echo 'See docs/export.md.' >>README.md && git commit -qam 'docs: link to the export'`,
		"git zerg pr -q",
		"git zerg review reply PRRT_1_2 -m 'Added.' --resolve -q",
		"colleague approve 1",
		"git zerg status",
		"git zerg land",
	}
	stack = []string{
		"git zerg new feat/json",
		`echo 'INDENT = 2' >export/json.py && git add -A && git commit -qm 'feat(export): write JSON'`,
		"git zerg new feat/cli",
		`echo 'FORMATS = ["csv", "json"]' >cli.py && git add -A && git commit -qm 'feat: choose a format'`,
		"git zerg pr --stack",
		"colleague approve 2 && colleague approve 3",
		"git zerg status",
		"git zerg land --stack --when-ready",
		"git log --oneline -4",
	}
)

func main() {
	pressIfAsked()
	shell := flag.Bool("shell", false, "open a shell in the playground")
	svg := flag.String("picture", "", "draw the day's commands into this SVG `file`")
	flag.Parse()
	use := show
	switch {
	case *shell:
		use = openShell
	case *svg != "":
		use = func(p *playground) error {
			drawn, err := picture(p)
			if err != nil {
				return err
			}
			return os.WriteFile(*svg, []byte(drawn), 0o644)
		}
	}
	if err := inPlayground(use); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func inPlayground(use func(*playground) error) error {
	dir, err := os.MkdirTemp("", "zerg-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	p, err := openPlayground(".", dir)
	if err != nil {
		return err
	}
	defer p.close()
	return use(p)
}

func show(p *playground) error {
	if err := showEach(p, proposal); err != nil {
		return err
	}
	for _, pull := range p.server.Pulls(repoName) {
		fmt.Printf("\nPull request #%d, as the server has it:\n\n%s\n\n%s\n", pull.Number, pull.Title, pull.Body)
	}
	return showEach(p, slices.Concat(review, stack))
}

func showEach(p *playground, lines []string) error {
	for _, line := range lines {
		fmt.Printf("\n$ %s\n", line)
		cmd := p.command(line)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", line, err)
		}
	}
	return nil
}

func openShell(p *playground) error {
	fmt.Println("This is a playground for docs/tutorial.md. Type exit to leave it; it is then deleted.")
	// Ctrl-C is for the commands in the shell, which need the server to stay.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	cmd := p.command(`PS1='playground$ '; export PS1; command -v bash >/dev/null && exec bash --norc -i; exec sh -i`)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = cmd.Wait() // its status is that of the user's last command
	return nil
}
