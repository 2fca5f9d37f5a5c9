package odb

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// Text returns the lines of an entry, and false if it is not a text file of a
// size that we read.
func (s *Store) Text(entry object.Entry) (linediff.Text, bool, error) {
	if !entry.IsFile() {
		return nil, false, nil
	}
	if text, ok := s.texts.get(entry.ID); ok {
		return text, true, nil
	}
	blob, err := s.Get(entry.ID)
	if err != nil || blob.Data == nil {
		return nil, false, err
	}
	text, ok := linediff.Split(blob.Data)
	if ok {
		s.texts.put(entry.ID, text)
	}
	return text, ok, nil
}

// Texts is Text for several versions of a file, and reports false unless all are text.
func (s *Store) Texts(entries ...object.Entry) (texts []linediff.Text, ok bool, err error) {
	for _, entry := range entries {
		text, ok, err := s.Text(entry)
		if !ok {
			return nil, false, err
		}
		texts = append(texts, text)
	}
	return texts, true, nil
}

// TextsOnce reads, in one batch, those of some blobs that are text and not at hand.
// It does not cache them, so they push out nothing that will be needed again.
func (s *Store) TextsOnce(ids []object.ID) (map[object.ID]linediff.Text, error) {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id object.ID) bool {
		_, cached := s.objects.get(id)
		return cached || s.fresh[id] != nil
	})
	if len(ids) == 0 {
		return nil, nil
	}
	blobs, err := s.read(ids)
	texts := map[object.ID]linediff.Text{}
	for i := 0; err == nil && i < len(ids); i++ {
		if text, ok := linediff.Split(blobs[i].Data); ok && blobs[i].Data != nil {
			texts[ids[i]] = text
		}
	}
	return texts, err
}

// PutText is PutBlob for lines.
func (s *Store) PutText(text linediff.Text) object.ID {
	id := s.PutBlob(text.Bytes())
	s.texts.put(id, text)
	return id
}
