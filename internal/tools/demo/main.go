// Command demo takes a messy branch through a day's work, in a temporary
// repository with a stand-in for GitHub. It also opens a shell there for the
// tutorial, and draws the README's picture. It runs from the top of the
// checkout, with git-zerg on PATH.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/signal"
)

// What the demo runs, after a colleague has moved the base. The picture shows the day.
const baseMoves = `colleague push main README.md 'Times are in UTC.' 'docs: say that times are in UTC'`

var (
	day   = []string{"git zerg sync", "git zerg rewrite", "git zerg pr"}
	stack = []string{
		"git zerg stack split HEAD~2 HEAD~1", "git zerg pr --stack",
		"colleague merge 2", "git zerg sync --prune", "git zerg pr --stack", "git zerg stack",
	}
)

func main() {
	mergeIfAsked()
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
	if err := showEach(p, append([]string{baseMoves}, day...)); err != nil {
		return err
	}
	for _, pull := range p.server.Pulls(repoName) {
		fmt.Printf("\nPull request #%d, as the server has it:\n\n%s\n\n%s\n", pull.Number, pull.Title, pull.Body)
	}
	return showEach(p, stack)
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
