package git

import (
	"bytes"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// maxRecorded is how many bytes of commits one listing keeps.
const maxRecorded = 4 << 20

// headerListing collects the output of `git rev-list --header`, which is each
// commit with its message indented. Taking the indent off nearly always gives the
// stored bytes, so a reword needs no `git cat-file`, and is about a seventh faster.
type headerListing struct {
	records  [][]byte
	complete bool // whether the last record has ended
	recorded int
}

func (l *headerListing) Write(data []byte) (int, error) {
	for piece := range bytes.SplitAfterSeq(data, []byte{0}) {
		if len(piece) == 0 {
			continue
		}
		if l.complete || len(l.records) == 0 {
			l.records = append(l.records, nil)
		}
		piece, l.complete = bytes.CutSuffix(piece, []byte{0})
		last := &l.records[len(l.records)-1]
		if l.recorded += len(piece); l.recorded > maxRecorded { // from here on, only the first line
			if bytes.IndexByte(*last, '\n') >= 0 {
				continue
			}
			if end := bytes.IndexByte(piece, '\n'); end >= 0 {
				piece = piece[:end+1]
			}
		}
		*last = append(*last, piece...)
	}
	return len(data), nil
}

// recoverCommit undoes the indenting of a record's message. Git may also have
// trimmed or cut it, so the result counts only if it has the commit's id.
func recoverCommit(format object.Format, id object.ID, record []byte) (object.Raw, bool) {
	head, message, _ := bytes.Cut(record, []byte("\n\n"))
	data := append(bytes.Clone(head), "\n\n"...)
	for line := range bytes.Lines(message) {
		data = append(data, bytes.TrimPrefix(line, []byte("    "))...)
	}
	commit := object.Raw{Type: plumbing.CommitObject, Data: data}
	return commit, len(data) <= maxCommit && format.Hash(commit) == id
}
