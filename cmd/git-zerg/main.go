// Command git-zerg turns a messy branch into a history worth reviewing, and
// that into a pull request. Git runs it as `git zerg`.
package main

import (
	"os"

	"github.com/git-zerg/git-zerg/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
