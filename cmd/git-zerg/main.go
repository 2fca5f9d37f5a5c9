// Command git-zerg keeps a branch up to date, makes its history worth reviewing,
// and opens its pull request. Git runs it as `git zerg`.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/git-zerg/git-zerg/internal/cli"
)

func main() {
	paceCollection()
	os.Exit(cli.Main(os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}

// paceCollection has the first garbage collection come at 40 MB, which most commands
// never reach, and not at 4. Those that do then collect often, to stay small.
func paceCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(1000)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 65)
}
