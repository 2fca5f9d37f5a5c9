package git

import (
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// This file writes and reads the forms that many of git's commands share.

func splitNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

func idsIn(text string) (ids []object.ID) {
	for id := range strings.FieldsSeq(text) {
		ids = append(ids, object.ID(id))
	}
	return ids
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

// words writes ids as arguments, each after a prefix such as "^".
func words(prefix string, ids []object.ID) []string {
	args := make([]string, len(ids))
	for i, id := range ids {
		args[i] = prefix + string(id)
	}
	return args
}

// revisions is the input of a command with --stdin, for what tips have and others lack.
func revisions(tips, others []object.ID) string {
	return terminated(append(words("^", others), words("", tips)...), "\n")
}

// terminated joins items, with end after each.
func terminated(items []string, end string) string {
	var b strings.Builder
	for _, item := range items {
		b.WriteString(item + end)
	}
	return b.String()
}
