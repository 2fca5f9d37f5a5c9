package git

import (
	"path/filepath"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// ExcludeByShell returns the shell commands with which the user has this clone ignore some paths.
func (r *Repo) ExcludeByShell(paths []string) (steps []string) {
	file := r.ExcludeFile()
	if dir := filepath.Dir(file); !exists(dir) {
		steps = append(steps, "mkdir -p "+phrase.Quote(filepath.ToSlash(dir)))
	}
	write := `printf '\n%s\n'` // the last line may lack its end
	for _, path := range paths {
		write += " " + phrase.Quote(literalPattern(path))
	}
	return append(steps, write+" >>"+phrase.Quote(filepath.ToSlash(file)))
}
