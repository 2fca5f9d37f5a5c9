// Package forgetest has stand-ins for GitHub and GitLab: real HTTP servers on loopback
// that keep state and answer with the forge's own errors. Each repository is
// backed by a bare git repository, so a branch exists only once it is pushed.
//
// GitHub's REST API is served at the root and, as on Enterprise Server, under
// /api/v3, and GitLab's under /api/v4. Git's smart protocol is served at /OWNER/NAME.git.
package forgetest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// A new server knows one account, which may do everything.
const (
	Token = "forgetest-token"
	Login = "alice"
)

// Server is a running stand-in. Its methods are safe for concurrent use.
type Server struct {
	// URL is the address of the server, with no trailing slash.
	URL string

	http   *httptest.Server
	routes *http.ServeMux
	closed chan struct{}
	// isGitLab tells the rules that both stand-ins share which of the two this is.
	isGitLab bool

	mu       sync.Mutex
	accounts map[string]Account // by token
	logins   []string           // by GitLab's user id, less one
	repos    []*repo
	faults   []*Fault
	requests []Request
	storage  []*httptest.Server // that have served a log
	replay   *replay
}

// Account is whom a token stands for, and what it may do.
type Account struct {
	Login string
	// App marks an installation token, such as a workflow's GITHUB_TOKEN.
	App bool
	// FineGrained marks a token that can write only to its own user's repositories
	// or, with Member, to any; and that lacks all access to their contents.
	FineGrained, Member bool
	// OAuth marks a token that GitLab takes only as a bearer.
	OAuth bool
	// ReadOnly tokens are refused every write.
	ReadOnly bool
	// Outsider accounts have no push access: they cannot label or assign.
	Outsider bool
}

// Request is a recorded API request.
type Request struct {
	Method string
	// URI is the path and query, without the /api/v3 prefix.
	URI    string
	Header http.Header
	Body   []byte
}

// IsQuery reports whether the request is GraphQL that only reads, although it is a POST.
func (r Request) IsQuery() bool {
	return strings.HasSuffix(r.URI, "/graphql") && bytes.HasPrefix(r.Body, []byte(`{"query":"query `))
}

// Start starts a GitHub with no repositories. The caller must Close it.
func Start() *Server { return start((*Server).githubRoutes) }

// StartProxy starts a server that only adds faults, and a record of requests, to a real forge.
func StartProxy(target *url.URL) *Server {
	return start(func(*Server) *http.ServeMux {
		mux := http.NewServeMux()
		mux.Handle("/", httputil.NewSingleHostReverseProxy(target))
		return mux
	})
}

func start(routes func(*Server) *http.ServeMux) *Server {
	s := &Server{
		accounts: map[string]Account{Token: {Login: Login}},
		closed:   make(chan struct{}),
	}
	s.routes = routes(s)
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	return s
}

// Close stops the server and ends any request that hangs.
func (s *Server) Close() {
	close(s.closed)
	s.http.Close()
	for _, storage := range s.storage {
		storage.Close()
	}
}

// AddAccount makes token valid, or changes what it stands for.
func (s *Server) AddAccount(token string, a Account) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.accounts[token] = a
}

// TakeRequests returns the API requests made since it was last called.
func (s *Server) TakeRequests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.requests
	s.requests = nil
	return taken
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if s.serveGit(w, r) {
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	var enterprise bool
	r.URL.Path, enterprise = strings.CutPrefix(r.URL.Path, "/api/v3")

	s.mu.Lock()
	s.requests = append(s.requests, Request{r.Method, r.URL.RequestURI(), r.Header.Clone(), body})
	fault := s.takeFault(r)
	replay := s.replay
	if replay == nil {
		s.noticePushes()
	}
	s.mu.Unlock()

	if replay != nil {
		replay.serve(w, r, body, s.routes)
		return
	}
	if fault != nil {
		s.serveFault(w, r, fault)
		return
	}
	if enterprise {
		w.Header().Set("X-GitHub-Enterprise-Version", "3.19.0")
	}
	s.routes.ServeHTTP(w, r)
}

// call is an authenticated request. Handlers run with the server's mutex held.
type call struct {
	*http.Request
	header  http.Header // of the reply
	account Account
	repo    *repo
	pull    *Pull
}

// object is a JSON object in a reply.
type object = map[string]any

type reply struct {
	status int
	body   any
}

type handler func(*call) reply

func (s *Server) githubRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	handle := func(pattern string, h handler) { mux.Handle(pattern, s.authenticated(h)) }
	for pattern, h := range map[string]handler{
		"GET ":                         s.getRepo,
		"GET /labels":                  s.listLabels,
		"GET /pulls":                   s.listPulls,
		"POST /pulls":                  s.createPull,
		"GET /pulls/{n}":               s.getPull,
		"GET /pulls/{n}/reviews":       s.listReviews,
		"PATCH /pulls/{n}":             s.editPull,
		"GET /issues/{n}/comments":     s.listComments,
		"POST /issues/{n}/comments":    s.addComment,
		"GET /contents/{path...}":      s.getContents,
		"GET /stacks":                  s.listStacks,
		"POST /stacks":                 s.createStack,
		"POST /stacks/{stack}/unstack": s.unstack,
		"POST /issues/{n}/labels":      s.addLabels,
		"POST /issues/{n}/assignees":   s.addAssignees,

		"POST /pulls/{n}/requested_reviewers": s.requestReviewers,

		"GET /issues/{issue}":                 s.getIssue,
		"PUT /pulls/{n}/merge":                s.mergePull,
		"PUT /pulls/{n}/merge-async":          s.mergeAsync,
		"GET /pulls/{n}/merge-async/{uuid}":   s.getAsyncMerge,
		"DELETE /git/refs/heads/{branch...}":  s.deleteRef,
		"GET /rules/branches/{branch...}":     s.listBranchRules,
		"GET /actions/runs/{check}/jobs":      s.listRunJobs,
		"GET /actions/jobs/{check}/logs":      s.getJobLog,
		"GET /check-runs/{check}":             getCheckRun,
		"GET /check-runs/{check}/annotations": listAnnotations,
	} {
		method, path, _ := strings.Cut(pattern, " ")
		handle(method+" /repos/{owner}/{name}"+path, s.inRepo(h))
		handle(method+" /repositories/{id}"+path, s.inRepo(h))
	}
	handle("GET /user", getUser)
	handle("POST /graphql", s.graphQL)
	handle("POST /api/graphql", s.graphQL)
	handle("/", func(*call) reply { return notFound() })
	return mux
}

func (s *Server) authenticated(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		account, known := s.accounts[token]
		version := r.Header.Get("X-GitHub-Api-Version")
		var answer reply
		switch {
		case r.UserAgent() == "":
			answer = refusal(http.StatusForbidden, "Please make sure your request has a User-Agent header")
		case !slices.Contains([]string{"", "2022-11-28", "2026-03-10"}, version):
			answer = refusal(http.StatusBadRequest, "Bad Request")
		case !known:
			answer = refusal(http.StatusUnauthorized, "Bad credentials")
		default:
			answer = h(&call{Request: r, header: w.Header(), account: account})
		}
		answer.write(w)
	}
}

// plainText is the body of a reply that is not JSON.
type plainText string

func (r reply) write(w http.ResponseWriter) {
	if text, ok := r.body.(plainText); ok {
		_, _ = io.WriteString(w, string(text))
		return
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(r.status)
	_ = json.NewEncoder(w).Encode(r.body)
}

// decode reads the request's JSON into v and reports whether it fits.
func (c *call) decode(v any) bool {
	return json.NewDecoder(c.Body).Decode(v) == nil
}

func getUser(c *call) reply {
	if c.account.App {
		return c.notAccessible("")
	}
	return reply{http.StatusOK, user(c.account.Login)}
}

func user(login string) object { return object{"login": login} }
