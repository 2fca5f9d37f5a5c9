package forgetest

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"
)

// replay holds the first answer to each request.
type replay struct {
	delay   time.Duration
	answers sync.Map
}

// Replay makes the server answer a request that it has seen before in the same way, after a delay and with no
// work of its own. It is for benchmarks: a stand-in takes one request at a time, and runs git for each.
func (s *Server) Replay(delay time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replay = &replay{delay: delay}
}

func (p *replay) serve(w http.ResponseWriter, r *http.Request, body []byte, routes http.Handler) {
	key := r.Method + r.URL.RequestURI() + string(body)
	stored, seen := p.answers.Load(key)
	if !seen {
		first := httptest.NewRecorder()
		routes.ServeHTTP(first, r)
		stored, _ = p.answers.LoadOrStore(key, first)
	}
	time.Sleep(p.delay)
	answer := stored.(*httptest.ResponseRecorder)
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Bytes())
}
