package lock

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"
)

// hold is one feature of a [Lock].
type hold struct {
	place  place
	holder holder
	guard  *guard  // nil if this hold joined another
	marker *marker // likewise
}

const longestPause = 100 * time.Millisecond

// await takes or joins a feature, and keeps trying for as long as wait.
func (l *Lock) await(ctx context.Context, p place, opts Options, wait time.Duration) (*hold, error) {
	deadline := time.Now().Add(wait)
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		h, err := l.try(ctx, p, opts)
		left := time.Until(deadline)
		if !errors.Is(err, ErrLocked) || left <= 0 {
			return h, err
		}
		if pause == time.Millisecond {
			opts.tell(NoticeWaiting.Noticef("%v; waiting up to %v", err, wait.Round(10*time.Millisecond)))
		}
		if err := sleep(ctx, min(pause, left)); err != nil {
			return nil, err
		}
	}
}

// try makes one attempt to take or to join a feature.
func (l *Lock) try(ctx context.Context, p place, opts Options) (*hold, error) {
	g, err := openGuard(ctx, p, os.O_CREATE)
	if err != nil {
		return nil, err
	}
	if !g.ours {
		defer g.close()
		return l.join(p, g.holder())
	}
	h := &hold{place: p, guard: g}
	h.holder = holder{PID: os.Getpid(), Operation: opts.Operation, Since: time.Now(), Marker: p.marker, Token: l.token}
	if err = g.record(h.holder); err == nil {
		h.marker, err = placeMarker(p, opts.tell)
	}
	if err != nil {
		g.close()
		return nil, err
	}
	g.leaveGate()
	return h, nil
}

func (l *Lock) join(p place, current holder) (*hold, error) {
	if !slices.Contains(l.tokens, current.Token) {
		return nil, current.status(p).refusal(p)
	}
	if p.marker != current.Marker {
		// The same feature in another work tree, where ZERG may be at work.
		found := examine(p.marker)
		defer found.close()
		if status := found.status(p.feature); status.Locked {
			return nil, status.refusal(p)
		}
	}
	return &hold{place: p, holder: current}, nil
}

func (h *hold) check() error {
	if h.marker == nil {
		return checkJoined(h.place, h.holder)
	}
	return h.marker.check()
}

func (h *hold) refresh() {
	if h.marker != nil {
		_ = h.marker.refresh() // a lost marker is for Check to report
	}
}

func release(holds []*hold) error {
	var errs []error
	for _, h := range holds {
		if h.guard != nil {
			errs = append(errs, h.marker.remove())
			h.guard.close()
		}
	}
	return errors.Join(errs...)
}
