package forgetest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
)

// jobOffset keeps a job's id apart from that of its check run.
const jobOffset = 5000

// check returns the one whose id, with an offset, is in the path.
func (c *call) check(offset int) (Check, bool) {
	id, _ := strconv.Atoi(c.PathValue("check"))
	i := slices.IndexFunc(c.repo.checks, func(check Check) bool { return check.id+offset == id })
	if i < 0 {
		return Check{}, false
	}
	return c.repo.checks[i], true
}

// listRunJobs takes each check for a workflow run of its own.
func (s *Server) listRunJobs(c *call) reply {
	check, ok := c.check(0)
	if !ok {
		return notFound()
	}
	run := fmt.Sprintf("%s/repos/%s/check-runs/%d", s.URL, c.repo.Name, check.id)
	return reply{
		http.StatusOK,
		object{"total_count": 1, "jobs": []object{{"id": check.id + jobOffset, "check_run_url": run}}},
	}
}

// getJobLog redirects to another server, which refuses a request that carries a token.
func (s *Server) getJobLog(c *call) reply {
	check, ok := c.check(jobOffset)
	if !ok {
		return notFound()
	}
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			http.Error(w, "the token has left its host", http.StatusBadRequest)
			return
		}
		_, _ = io.WriteString(w, check.Log)
	}))
	s.storage = append(s.storage, storage)
	c.header.Set("Location", storage.URL+"/log?signature=short-lived")
	return reply{status: http.StatusFound}
}

func getCheckRun(c *call) reply {
	if check, ok := c.check(0); ok {
		return reply{http.StatusOK, object{"output": object{"title": check.Summary, "text": check.Log}}}
	}
	return notFound()
}

func listAnnotations(*call) reply { return reply{http.StatusOK, []object{}} }

// getIssue also answers for a pull request.
func (s *Server) getIssue(c *call) reply {
	if issue := s.issue(c); issue != nil {
		return reply{http.StatusOK, issue}
	}
	if n, _ := strconv.Atoi(c.PathValue("issue")); n >= 1 && n <= len(c.repo.pulls) {
		return reply{http.StatusOK, object{"number": n, "title": c.repo.pulls[n-1].Title, "pull_request": object{}}}
	}
	return notFound()
}
