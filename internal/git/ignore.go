package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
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

const droppedHeading = "# Dropped from the history\n"

// Exclude adds some paths to [Repo.ExcludeFile]. A folder ends in a slash.
func (r *Repo) Exclude(paths []string) error {
	lines := "\n" + droppedHeading
	for _, path := range paths {
		lines += literalPattern(path) + "\n"
	}
	return appendExcludes(r.ExcludeFile(), lines)
}

// Unexclude removes what [Repo.Exclude] has written for some paths, as far as that is still there.
func (r *Repo) Unexclude(paths []string) error {
	text, err := os.ReadFile(r.ExcludeFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	parts := strings.Split(string(text), "\n"+droppedHeading)
	kept := parts[0]
	for _, part := range parts[1:] {
		lines := slices.DeleteFunc(slices.Collect(strings.Lines(part)), func(line string) bool {
			return slices.ContainsFunc(paths, func(path string) bool { return line == literalPattern(path)+"\n" })
		})
		if len(lines) > 0 {
			kept += "\n" + droppedHeading + strings.Join(lines, "")
		}
	}
	return os.WriteFile(r.ExcludeFile(), []byte(kept), 0o666)
}

func literalPattern(path string) string {
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?", "\r", "?")
	return "/" + literal.Replace(path)
}

// Exclusions are the patterns that [Repo.Exclude] has written.
type Exclusions []string

// Exclusions reads those that are still there.
func (r *Repo) Exclusions() (patterns Exclusions) {
	text, _ := os.ReadFile(r.ExcludeFile()) // as for git, one that cannot be read excludes nothing
	for _, rest := range strings.Split(string(text), droppedHeading)[1:] {
		paragraph, _, _ := strings.Cut(rest, "\n\n")
		patterns = append(patterns, strings.Split(paragraph, "\n")...)
	}
	return patterns
}

// Has reports whether a file, or a folder above it, is among them.
func (e Exclusions) Has(path string) bool {
	own := literalPattern(path)
	return slices.ContainsFunc(e, func(pattern string) bool {
		return pattern == own || strings.HasSuffix(pattern, "/") && strings.HasPrefix(own, pattern)
	})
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
