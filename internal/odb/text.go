package odb

import (
	"github.com/git-zerg/git-zerg/internal/linediff"
	"github.com/git-zerg/git-zerg/internal/object"
)

// Text returns the lines of an entry, and false if it is not a text file of a
// size that we read.
func (s *Store) Text(entry object.Entry) (linediff.Text, bool, error) {
	if !entry.IsFile() {
		return nil, false, nil
	}
	blob, err := s.Get(entry.ID)
	if err != nil || blob.Data == nil {
		return nil, false, err
	}
	text, ok := linediff.Split(blob.Data)
	return text, ok, nil
}
