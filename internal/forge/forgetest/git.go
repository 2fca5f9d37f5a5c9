package forgetest

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// serveGit answers git's smart protocol, and reports whether r was for it.
func (s *Server) serveGit(w http.ResponseWriter, r *http.Request) bool {
	name, _, ok := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), ".git/")
	if !ok {
		return false
	}
	s.mu.Lock()
	hosted := s.findRepo(name)
	s.mu.Unlock()
	if hosted == nil { // a proxy passes it on
		s.routes.ServeHTTP(w, r)
		return true
	}
	git, lookErr := exec.LookPath("git")
	body, readErr := io.ReadAll(r.Body)
	if lookErr != nil || readErr != nil {
		http.NotFound(w, r)
		return true
	}
	// CGI has no chunked requests, and git sends large packs that way.
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	backend := cgi.Handler{
		Path: git,
		Args: []string{"-c", "receive.autoGC=false", "http-backend"}, // a detached gc would outlive the server
		Root: "/" + name + ".git",
		Env: []string{
			"GIT_PROJECT_ROOT=" + hosted.GitDir,
			"GIT_HTTP_EXPORT_ALL=1",
			"REMOTE_USER=" + Login,
			"GIT_CONFIG_NOSYSTEM=1",
		},
	}
	backend.ServeHTTP(w, r)
	return true
}

// tip returns the commit that branch points at, or "".
func (r *repo) tip(branch string) string {
	return r.git(r, "show-ref", "--verify", "--hash", "refs/heads/"+branch)
}

// git runs a command in r, which also sees the objects of other, as the
// repositories in a fork network do. A command that fails gives "".
func (r *repo) git(other *repo, args ...string) string {
	return strings.TrimSpace(r.gitOutput(other, args...))
}

func (r *repo) gitOutput(other *repo, args ...string) string {
	identity := []string{"-c", "user.name=Forge", "-c", "user.email=forge@example.invalid"}
	cmd := exec.Command("git", append(identity, args...)...)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_DIR=" + r.GitDir,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + filepath.Join(other.GitDir, "objects"),
	}
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return string(out)
}
