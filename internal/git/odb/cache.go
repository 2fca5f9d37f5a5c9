package odb

import "github.com/git-zerg/git-zerg/internal/git/object"

// cache has two halves, and forgets the older whenever the newer is full. What is
// used moves to the newer, and so outlives the rest.
type cache[T any] struct {
	limit        int // of one half, as sizeOf counts
	sizeOf       func(T) int
	newer, older map[object.ID]T
	size         int
}

func (c *cache[T]) get(id object.ID) (T, bool) {
	value, ok := c.newer[id]
	if !ok {
		if value, ok = c.older[id]; ok {
			c.put(id, value)
		}
	}
	return value, ok
}

func (c *cache[T]) put(id object.ID, value T) {
	size := c.sizeOf(value)
	if c.size += size; c.newer == nil || c.size > c.limit {
		c.older, c.newer, c.size = c.newer, map[object.ID]T{}, size
	}
	c.newer[id] = value
}
