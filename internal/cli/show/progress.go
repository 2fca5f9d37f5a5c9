package show

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// meter shows on a terminal what is being done, once that has taken half a second.
type meter struct {
	printer     *Printer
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

func (p *Printer) startMeter() *meter {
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
		m.printer.Progress("")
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
		m.printer.Progress(fmt.Sprintf("%s: %d of %d", m.doing, m.done, m.total))
	default:
		m.printer.Progress(fmt.Sprintf("%s (%.0f s)", m.doing, elapsed.Seconds()))
	}
	m.timer.Reset(meterTick)
}

func (m *meter) stop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.timer = nil
	m.printer.Progress("")
}

// Work is where an engine's children write, and where it says what it is doing.
type Work struct {
	Output   io.Writer
	Progress func(doing string, done, total int)
}

// During calls run, and then clears the progress and prints the rest of the output.
func (p *Printer) During(run func(Work)) {
	output, meter := &relay{printer: p}, p.startMeter()
	defer output.flush()
	defer meter.stop()
	run(Work{output, meter.set})
}
