package odb

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// textGeneration is how many lines one half of the text cache holds.
const textGeneration = 150_000

// textCache holds files that were split into lines. Like the cache of objects it
// has two halves, so that what is in use outlives the forgetting of the rest.
type textCache struct {
	newer, older map[object.ID]linediff.Text
	lines        int
}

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

// TextsOnce reads, in one batch, those of some blobs that are text and not at hand.
// It does not cache them, so they push out nothing that will be needed again.
func (s *Store) TextsOnce(ids []object.ID) (map[object.ID]linediff.Text, error) {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id object.ID) bool {
		_, cached := s.cached(id)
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

func (c *textCache) get(id object.ID) (linediff.Text, bool) {
	text, ok := c.newer[id]
	if !ok {
		if text, ok = c.older[id]; ok {
			c.put(id, text)
		}
	}
	return text, ok
}

func (c *textCache) put(id object.ID, text linediff.Text) {
	if c.lines += len(text); c.newer == nil || c.lines > textGeneration {
		c.older, c.newer, c.lines = c.newer, map[object.ID]linediff.Text{}, len(text)
	}
	c.newer[id] = text
}
