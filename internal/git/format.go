package git

import (
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

func splitNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

func nulTerminated(paths []string) string {
	var b strings.Builder
	for _, path := range paths {
		b.WriteString(path + "\x00")
	}
	return b.String()
}

func idsIn(text string) (ids []object.ID) {
	for id := range strings.FieldsSeq(text) {
		ids = append(ids, object.ID(id))
	}
	return ids
}

// revisions is the input of a command with --stdin, for what tips have and others lack.
func revisions(tips, others []object.ID) string {
	lines := not(others)
	for _, tip := range tips {
		lines = append(lines, string(tip))
	}
	return strings.Join(lines, "\n") + "\n"
}

func not(ids []object.ID) []string {
	args := make([]string, len(ids))
	for i, id := range ids {
		args[i] = "^" + string(id)
	}
	return args
}

// parseRaw reads a line of git's raw diff format, ":MODE MODE ID ID STATUS".
func parseRaw(line, path string) (c object.Change, status string) {
	f := strings.Fields(strings.TrimPrefix(line, ":"))
	return object.Change{Path: path, Old: parseEntry(f[0], f[2]), New: parseEntry(f[1], f[3])}, f[4]
}

func parseEntry(mode, id string) object.Entry {
	if mode, _ := filemode.New(mode); mode != filemode.Empty { // git writes only octal
		return object.Entry{Mode: mode, ID: object.ID(id)}
	}
	return object.Entry{}
}
