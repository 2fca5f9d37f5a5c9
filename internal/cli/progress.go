package cli

import (
	"bytes"
	"fmt"
	"sync"
	"time"
)

// meter shows on a terminal what is being done, once that has taken half a second.
type meter struct {
	printer     *printer
	mu          sync.Mutex
	doing       string
	done, total int
	since       time.Time
	timer       *time.Timer
}

const (
	meterDelay = 500 * time.Millisecond
	meterTick  = 100 * time.Millisecond
)

func (p *printer) startMeter() *meter {
	m := &meter{printer: p, since: time.Now()}
	m.mu.Lock()
	defer m.mu.Unlock()
	if p.err.terminal {
		m.timer = time.AfterFunc(meterDelay, m.draw)
	}
	return m
}

// set with an empty text hides the meter, as an editor needs.
func (m *meter) set(doing string, done, total int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.doing == "" {
		m.since = time.Now()
	}
	m.doing, m.done, m.total = doing, done, total
	if doing == "" {
		m.printer.progress("")
	}
}

func (m *meter) draw() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer == nil {
		return
	}
	switch elapsed := time.Since(m.since); {
	case m.doing == "" || elapsed < meterDelay:
	case m.total > 0:
		m.printer.progress(fmt.Sprintf("%s: %d of %d", m.doing, m.done, m.total))
	default:
		m.printer.progress(fmt.Sprintf("%s (%.0f s)", m.doing, elapsed.Seconds()))
	}
	m.timer.Reset(meterTick)
}

func (m *meter) stop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.timer = nil
	m.printer.progress("")
}

// relay passes a child's output to stderr, by whole lines so that each can be escaped.
type relay struct {
	printer *printer
	pending []byte
}

func (r *relay) Write(data []byte) (int, error) {
	const longest = 64 << 10
	r.pending = append(r.pending, data...)
	if end := bytes.LastIndexByte(r.pending, '\n'); end >= 0 {
		r.send(r.pending[:end])
		r.pending = r.pending[end+1:]
	} else if len(r.pending) > longest {
		r.flush()
	}
	return len(data), nil
}

func (r *relay) flush() {
	if len(r.pending) > 0 {
		r.send(r.pending)
		r.pending = nil
	}
}

func (r *relay) send(text []byte) {
	_ = r.printer.write(r.printer.err, []line{{plain(string(text))}})
}
