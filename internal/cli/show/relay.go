package show

import "bytes"

// relay passes a child's output to stderr, by whole lines so that each can be escaped.
type relay struct {
	printer *Printer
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
