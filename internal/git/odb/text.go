package odb

import (
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// maxTextLines bounds the memory that files take once they are split into lines.
const maxTextLines = 200_000

// Text returns the lines of an entry, and false if it is not a text file of a
// size that we read.
func (s *Store) Text(entry object.Entry) (linediff.Text, bool, error) {
	if !entry.IsFile() {
		return nil, false, nil
	}
	if text, ok := s.texts[entry.ID]; ok {
		return text, true, nil
	}
	blob, err := s.Get(entry.ID)
	if err != nil || blob.Data == nil {
		return nil, false, err
	}
	text, ok := linediff.Split(blob.Data)
	if ok {
		s.rememberText(entry.ID, text)
	}
	return text, ok, nil
}

// PutText is PutBlob for lines.
func (s *Store) PutText(text linediff.Text) object.ID {
	id := s.PutBlob(text.Bytes())
	s.rememberText(id, text)
	return id
}

func (s *Store) rememberText(id object.ID, text linediff.Text) {
	if s.textLines += len(text); s.texts == nil || s.textLines > maxTextLines {
		s.texts, s.textLines = map[object.ID]linediff.Text{}, len(text)
	}
	s.texts[id] = text
}
