package cli

import (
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
