package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// MatchIgnored returns the paths that the ignore files under dir match, or the user's own
// excludes. It does not matter whether they exist, or are tracked. A folder ends in a slash.
func (r *Repo) MatchIgnored(ctx context.Context, dir string, paths []string) (matched []string, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	cmd := r.WithEnv("GIT_DIR="+r.GitDir, "GIT_WORK_TREE="+dir).
		Command(ctx, "check-ignore", "--no-index", "--stdin", "-z")
	cmd.Dir = dir
	// Without the "./", a leading colon would be read as pathspec magic.
	out, err := cmd.Input("./" + strings.Join(paths, "\x00./") + "\x00").Output()
	if ExitCode(err) == 1 { // none matches
		return nil, nil
	}
	for _, path := range splitNUL(out) {
		matched = append(matched, strings.TrimPrefix(path, "./"))
	}
	return matched, err
}

// ExcludeFile holds the ignore patterns of this clone alone.
func (r *Repo) ExcludeFile() string { return excludeFile(r.CommonDir) }

func excludeFile(commonDir string) string { return filepath.Join(commonDir, "info", "exclude") }

// Exclude adds some paths to [Repo.ExcludeFile].
func (r *Repo) Exclude(paths []string) error {
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?", "\r", "?")
	lines := "\n# Dropped from the history\n"
	for _, path := range paths {
		lines += "/" + literal.Replace(path) + "\n"
	}
	return appendExcludes(r.ExcludeFile(), lines)
}

// ExcludeOnce has the clone with this common directory ignore a pattern, unless it does so already.
func ExcludeOnce(commonDir, comment, pattern string) error {
	file := excludeFile(commonDir)
	text, _ := os.ReadFile(file) // the write will say what is wrong
	if slices.Contains(strings.Fields(string(text)), pattern) {
		return nil
	}
	return appendExcludes(file, "\n# "+comment+"\n"+pattern+"\n")
}

func appendExcludes(file, lines string) error {
	if err := MakeSharedDir(filepath.Dir(file)); err != nil {
		return err
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(lines)
	return cmp.Or(err, f.Close())
}
