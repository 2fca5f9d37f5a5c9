// Package headstart has git look for the repository while the program is still
// starting. The HTML and Markdown libraries compile their patterns at init, on
// one core, for about as long as that takes; Go initialises this package before
// them, as it does not import them and its path sorts first.
package headstart

import (
	"os"

	"github.com/git-zerg/git-zerg/internal/git"
)

func init() {
	if len(os.Args) > 1 && (os.Args[1] == "rewrite" || os.Args[1] == "pr") {
		git.OpenAhead()
	}
}
