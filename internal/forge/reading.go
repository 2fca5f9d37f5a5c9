package forge

import (
	"context"
	"time"
)

// A Reading is one look at a server, for several branches. A forge that cannot filter
// its lists reads each of them once in a reading, and answers for all branches from that.
type Reading struct {
	// Began also makes each reading distinct.
	Began time.Time
}

type readingKey struct{}

// NewReading returns a context whose questions are one reading. Nothing may be written under it.
func NewReading(ctx context.Context) context.Context {
	return context.WithValue(ctx, readingKey{}, &Reading{time.Now()})
}

// SameReading returns a context that goes on with the reading of the last [Client.FindPulls].
// It is for questions that follow at once, with nothing written in between.
func (c *Client) SameReading(ctx context.Context) context.Context {
	if c.reading == nil {
		return NewReading(ctx)
	}
	return context.WithValue(ctx, readingKey{}, c.reading)
}

// ReadingOf returns the context's reading, or nil if each question wants a fresh answer.
func ReadingOf(ctx context.Context) *Reading {
	reading, _ := ctx.Value(readingKey{}).(*Reading)
	return reading
}
