package forgetest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
)

// Fault makes the server misbehave on matching API requests.
type Fault struct {
	// Method and PathSuffix choose the requests. An empty one matches all.
	Method, PathSuffix string
	// Times is how many requests it strikes. Zero means all of them.
	Times int
	// Applied lets the request take effect first, so only the reply is wrong.
	Applied bool

	// Break spoils the connection. Without it the reply is the three below.
	Break  Break
	Status int
	Header http.Header
	Body   string

	// Before, if set, runs first. With no Break and no Status the request is
	// then served as usual.
	Before func()

	struck int
}

// Break is a way in which a connection fails.
type Break string

// The ways in which a connection fails.
const (
	Hang Break = "hang" // no reply, until the client gives up
	Drop Break = "drop" // closed with no reply
	Cut  Break = "cut"  // applied, and closed halfway through the true reply
)

// Inject adds a fault. The earliest one that matches a request strikes.
func (s *Server) Inject(f Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, &f)
}

// ClearFaults ends all faults.
func (s *Server) ClearFaults() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = nil
}

func (s *Server) takeFault(r *http.Request) *Fault {
	for _, f := range s.faults {
		spent := f.Times > 0 && f.struck >= f.Times
		if !spent && (f.Method == "" || f.Method == r.Method) && strings.HasSuffix(r.URL.Path, f.PathSuffix) {
			f.struck++
			return f
		}
	}
	return nil
}

func (s *Server) serveFault(w http.ResponseWriter, r *http.Request, f *Fault) {
	if f.Before != nil {
		f.Before()
	}
	if f.Break == "" && f.Status == 0 {
		s.routes.ServeHTTP(w, r)
		return
	}
	truth := httptest.NewRecorder()
	if f.Applied || f.Break == Cut {
		s.routes.ServeHTTP(truth, r)
	}
	switch f.Break {
	case Hang:
		select {
		case <-r.Context().Done():
		case <-s.closed:
		}
	case Cut:
		w.Header().Set("Content-Length", strconv.Itoa(truth.Body.Len()))
		w.WriteHeader(truth.Code)
		_, _ = w.Write(truth.Body.Bytes()[:truth.Body.Len()/2])
		_ = http.NewResponseController(w).Flush()
	case Drop:
	default:
		for name, values := range f.Header {
			w.Header()[http.CanonicalHeaderKey(name)] = values
		}
		w.WriteHeader(f.Status)
		_, _ = io.WriteString(w, f.Body)
		return
	}
	panic(http.ErrAbortHandler) // net/http's way to close the connection
}
