package show

import (
	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/lock"
)

// Lock prints who holds a feature, and any operation that is paused on it.
func Lock(p *Printer, status lock.Status, paused *history.Pause) error {
	out := struct {
		lockJSON
		Paused *history.Pause `json:"paused,omitempty"`
	}{newLockJSON(status), paused}
	text := func() []line { return append([]line{{plain(status.String())}}, pauseLines(paused)...) }
	return result(p, out, text, pauseHints(paused)...)
}

// LockBroken prints what `lock break` has found, and removed.
func LockBroken(p *Printer, found lock.Status) error {
	out := struct {
		Broken bool `json:"broken"`
		lockJSON
	}{found.State != lock.Free, newLockJSON(found)}
	return result(p, out, func() []line {
		switch {
		case p.Quiet:
			return nil
		case out.Broken:
			return []line{{plain("Removed the " + string(found.State) + " marker " + found.Marker)}}
		}
		return []line{{plain("Nothing to break: " + found.String())}}
	})
}

type lockJSON struct {
	Locked     bool       `json:"locked"`
	Feature    string     `json:"feature"`
	State      lock.State `json:"state"`
	PID        *int       `json:"pid"`
	AgeSeconds *int       `json:"ageSeconds"`
	Operation  string     `json:"operation,omitempty"`
	Marker     string     `json:"marker"`
}

func newLockJSON(s lock.Status) lockJSON {
	out := lockJSON{Locked: s.Locked, Feature: s.Feature, State: s.State, Operation: s.Operation, Marker: s.Marker}
	if s.PID != 0 {
		out.PID = &s.PID
	}
	if s.State != lock.Free {
		out.AgeSeconds = new(int(s.Age.Seconds()))
	}
	return out
}
