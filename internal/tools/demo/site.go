package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
)

const (
	checkName   = "links"
	reviewer    = "ben"
	buttonsPath = "/buttons"
)

// site stands in front of the stand-in for GitHub. It adds CI, and the buttons that `colleague` presses.
type site struct {
	*httptest.Server
	forge *forgetest.Server
	// env is for commands in the server's repository, and check is the script that CI runs there.
	env   []string
	check string

	mu      sync.Mutex
	checked map[string]bool // by commit
}

func startSite(forge *forgetest.Server, env []string, check string) *site {
	s := &site{forge: forge, env: env, check: check, checked: map[string]bool{}}
	address, _ := url.Parse(forge.URL) // it comes from a listener
	api := httputil.NewSingleHostReverseProxy(address)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != buttonsPath {
			s.runChecks()
			api.ServeHTTP(w, r)
		} else if err := errors.Join(r.ParseForm(), s.press(r.Form["arg"])); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	}))
	return s
}

// runChecks checks each new head of a pull request. It runs before every request, so nobody has to wait for CI.
func (s *site) runChecks() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, pull := range s.forge.Pulls(repoName) {
		if pull.Closed {
			continue
		}
		tip, err := s.run("git", "rev-parse", "refs/heads/"+pull.Head)
		if err != nil || s.checked[tip] {
			continue
		}
		s.checked[tip] = true
		check := forgetest.Check{Name: checkName, Outcome: forgetest.Passed}
		if check.Log, err = s.run("sh", s.check, tip); err != nil {
			check.Outcome = forgetest.Failed
		}
		s.forge.AddCheck(repoName, pull.Number, check)
	}
}

func (s *site) run(name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Env = s.env
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// press does what the arguments of `colleague` ask for.
func (s *site) press(args []string) error {
	if len(args) < 2 {
		return errors.New("which pull request?")
	}
	number, err := strconv.Atoi(args[1])
	if err != nil || number < 1 || number > len(s.forge.Pulls(repoName)) {
		return fmt.Errorf("there is no pull request %s", args[1])
	}
	switch args[0] {
	case "comment":
		return s.comment(number, args[2:])
	case "approve":
		s.review(number, forgetest.Approve)
		return nil
	default:
		return s.forge.Squash(repoName, number, true)
	}
}

func (s *site) comment(number int, args []string) error {
	if len(args) != 2 {
		return errors.New("give FILE:LINE, and the text")
	}
	path, digits, _ := strings.Cut(args[0], ":")
	line, err := strconv.Atoi(digits)
	if err != nil {
		return fmt.Errorf("%s is not FILE:LINE", args[0])
	}
	comments := []forgetest.Comment{{Author: reviewer, Body: args[1]}}
	s.forge.AddThread(repoName, number, forgetest.Thread{Path: path, Line: line, Comments: comments})
	s.review(number, forgetest.Changes)
	return nil
}

func (s *site) review(number int, verdict forgetest.Verdict) {
	s.forge.AddReview(repoName, number, forgetest.Review{
		Comment: forgetest.Comment{Author: reviewer}, Verdict: verdict,
	})
}

// pressIfAsked ends the program if `colleague` started it, after pressing the button.
func pressIfAsked() {
	if os.Getenv("DEMO_PRESS") == "" {
		return
	}
	if err := requestPress(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "colleague:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func requestPress(args []string) error {
	reply, err := http.PostForm(os.Getenv("DEMO_SITE")+buttonsPath, url.Values{"arg": args})
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reason, _ := io.ReadAll(reply.Body); reply.StatusCode != http.StatusOK {
		return errors.New(strings.TrimSpace(string(reason)))
	}
	return nil
}
