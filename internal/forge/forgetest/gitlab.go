package forgetest

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

// StartGitLab starts a GitLab with no projects. The caller must Close it.
func StartGitLab() *Server { return start((*Server).gitlabRoutes) }

func (s *Server) gitlabRoutes() *http.ServeMux {
	s.isGitLab = true
	mux := http.NewServeMux()
	for pattern, h := range map[string]handler{
		"GET ":                              s.getProject,
		"GET /labels":                       s.listLabels,
		"GET /merge_requests":               s.listMergeRequests,
		"POST /merge_requests":              s.createMergeRequest,
		"GET /merge_requests/{n}":           s.getMergeRequest,
		"PUT /merge_requests/{n}":           s.updateMergeRequest,
		"GET /merge_requests/{n}/reviewers": s.listReviewers,
		"GET /merge_requests/{n}/notes":     s.listComments,
		"POST /merge_requests/{n}/notes":    s.addNote,

		"GET /issues/{issue}":                    s.getGitLabIssue,
		"GET /pipelines":                         s.listPipelines,
		"GET /pipelines/{check}/jobs":            s.listPipelineJobs,
		"GET /pipelines/{check}/bridges":         s.listBridges,
		"GET /jobs/{check}/trace":                getTrace,
		"GET /repository/commits/{sha}/statuses": s.listCommitStatuses,
		"DELETE /repository/branches/{branch}":   deleteGitLabBranch,
		"GET /merge_requests/{n}/approvals":      s.getApprovals,
		"GET /merge_requests/{n}/discussions":    s.listDiscussions,
		"PUT /merge_requests/{n}/merge":          s.acceptMergeRequest,
		"GET /merge_trains/merge_requests/{n}":   getTrainCar,
		"POST /merge_trains/merge_requests/{n}":  s.addToTrain,

		"PUT /merge_requests/{n}/discussions/{discussion}":        inDiscussion(resolveDiscussion),
		"POST /merge_requests/{n}/discussions/{discussion}/notes": inDiscussion(addDiscussionNote),
	} {
		method, rest, _ := strings.Cut(pattern, " ")
		mux.Handle(method+" /api/v4/projects/{id}"+rest, s.withGitLabToken(s.inProject(h)))
	}
	mux.Handle("GET /api/v4/version", s.withGitLabToken(func(*call) reply {
		return reply{http.StatusOK, object{"version": "19.6.0"}}
	}))
	mux.Handle("GET /api/v4/user", s.withGitLabToken(func(c *call) reply {
		return reply{http.StatusOK, s.gitlabUser(c.account.Login)}
	}))
	mux.Handle("GET /api/v4/users", s.withGitLabToken(s.listUsers))
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		reply{http.StatusNotFound, object{"error": "404 Not Found"}}.write(w)
	})
	return mux
}

func gitlabRefusal[T string | []string | object](status int, message T) reply {
	return reply{status, object{"message": message}}
}

// withGitLabToken takes an access token in either header, and an OAuth token only as a bearer.
func (s *Server) withGitLabToken(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		private := r.Header.Get("Private-Token")
		account, known := s.accounts[cmp.Or(private, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))]
		switch {
		case !known || account.OAuth && private != "":
			gitlabRefusal(http.StatusUnauthorized, "401 Unauthorized").write(w)
		case account.ReadOnly && r.Method != http.MethodGet:
			reply{http.StatusForbidden, object{
				"error":             "insufficient_scope",
				"error_description": "The request requires higher privileges than provided by the access token.",
			}}.write(w)
		default:
			h(&call{Request: r, header: w.Header(), account: account}).write(w)
		}
	}
}

// inProject looks up the project and merge request that the path names.
func (s *Server) inProject(h handler) handler {
	return func(c *call) reply {
		id := c.PathValue("id")
		c.repo = s.firstRepo(func(r *repo) bool { return strings.EqualFold(r.Name, id) || strconv.Itoa(r.id) == id })
		moved := s.firstRepo(func(r *repo) bool { return containsFold(r.FormerNames, id) })
		switch {
		case c.repo != nil:
		case moved == nil:
			return gitlabRefusal(http.StatusNotFound, "404 Project Not Found")
		case c.Method != http.MethodGet:
			return gitlabRefusal(http.StatusMethodNotAllowed, "405 Method Not Allowed")
		default:
			movedTo := strings.Replace(c.URL.RequestURI(), url.PathEscape(id), strconv.Itoa(moved.id), 1)
			c.header.Set("Location", s.URL+movedTo)
			return gitlabRefusal(http.StatusMovedPermanently, "This resource has been moved permanently")
		}
		if c.PathValue("n") != "" {
			n, _ := strconv.Atoi(c.PathValue("n"))
			if n < 1 || n > len(c.repo.pulls) {
				return gitlabRefusal(http.StatusNotFound, "404 Not found")
			}
			c.pull = c.repo.pulls[n-1]
		}
		return h(c)
	}
}

func (s *Server) getProject(c *call) reply {
	const developer = 30
	body := s.projectJSON(c.repo)
	access := object{"project_access": object{"access_level": developer}, "group_access": nil}
	maps.Copy(body, s.mergeSettingsJSON(c.repo))
	if !c.mayPush() {
		access["project_access"] = nil
	}
	body["permissions"] = access
	if parent := s.findRepo(c.repo.Parent); parent != nil {
		body["forked_from_project"] = s.projectJSON(parent)
	}
	return reply{http.StatusOK, body}
}

func (s *Server) projectJSON(r *repo) object {
	return object{
		"id": r.id, "name": path.Base(r.Name), "path": path.Base(r.Name), "path_with_namespace": r.Name,
		"namespace":      object{"full_path": path.Dir(r.Name)},
		"default_branch": r.DefaultBranch, "merge_requests_enabled": true, "merge_requests_access_level": "enabled",
		"merge_requests_template": r.Template,
		"web_url":                 s.URL + "/" + r.Name, "http_url_to_repo": fmt.Sprintf("%s/%s.git", s.URL, r.Name),
	}
}

// gitlabUser gives each login a number the first time that it is seen.
func (s *Server) gitlabUser(login string) object {
	s.logins = union(s.logins, []string{login})
	i := slices.IndexFunc(s.logins, func(known string) bool { return strings.EqualFold(known, login) })
	return object{"id": i + 1, "username": s.logins[i]}
}

func (s *Server) gitlabUsers(logins []string) []object {
	users := []object{}
	for _, login := range logins {
		users = append(users, s.gitlabUser(login))
	}
	return users
}

// listUsers knows the caller and the projects' collaborators.
func (s *Server) listUsers(c *call) reply {
	name := c.URL.Query().Get("username")
	collaborates := func(r *repo) bool { return containsFold(r.Collaborators, name) }
	if strings.EqualFold(name, c.account.Login) || s.firstRepo(collaborates) != nil {
		return reply{http.StatusOK, s.gitlabUsers([]string{name})}
	}
	return reply{http.StatusOK, []object{}}
}
