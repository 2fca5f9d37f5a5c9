package forge

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
)

// The codes of the notices that [Options.OnWait] is given.
const (
	NoticeRateLimited advice.Code = "rateLimited"
	NoticeRetrying    advice.Code = "retrying"
)

const (
	maxAttempts = 3
	firstPause  = 250 * time.Millisecond
	// blindWait is what GitHub asks for when a rate limit names no time.
	blindWait = time.Minute
	// maxLimitWait is the most that one client waits for rate limits, in all.
	maxLimitWait = 3 * time.Minute
)

// pauseAfter waits until another attempt is worth making. If none is, it
// returns the error to give up with.
func (t *transport) pauseAfter(ctx context.Context, err error, attempt int) error {
	e := asRequestError(err)
	if attempt >= maxAttempts {
		return err
	}
	switch {
	case e.Reason == rateLimited:
		wait := e.wait
		if wait == 0 {
			wait = blindWait << (attempt - 1)
		}
		if !t.mayWait(wait) {
			return err
		}
		t.tell(NoticeRateLimited.Noticef("%s is limiting requests; waiting %v", t.server.Host(), wait))
		return t.sleep(ctx, wait)
	case e.Reason.uncertain():
		t.tell(NoticeRetrying.Noticef("%v; trying again", e))
		return t.sleep(ctx, firstPause<<(attempt-1))
	}
	return err
}

// mayWait counts a wait for a rate limit, unless that would be too much in all.
func (t *transport) mayWait(wait time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.limited+wait > maxLimitWait {
		return false
	}
	t.limited += wait
	return true
}

func (t *transport) tell(notice advice.Notice) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.onWait(notice)
}

// requestedWait reads how long a rate limit lasts, or returns 0.
func requestedWait(h http.Header) time.Duration {
	// Times are compared with the server's clock, since ours may be off.
	now, err := http.ParseTime(h.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	var wait time.Duration
	if seconds, err := strconv.ParseInt(h.Get("Retry-After"), 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if until, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		wait = until.Sub(now)
	} else if reset, err := strconv.ParseInt(h.Get("X-Ratelimit-Reset"), 10, 40); err == nil && quotaSpent(h) {
		wait = time.Unix(reset, 0).Sub(now)
	} else {
		return 0
	}
	return min(max(wait.Round(time.Second), firstPause), 24*time.Hour)
}

func quotaSpent(h http.Header) bool { return h.Get("X-Ratelimit-Remaining") == "0" }

// Sleep waits for d, or until the context ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
