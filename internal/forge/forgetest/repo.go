package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Repo describes a hosted repository.
type Repo struct {
	// Name is OWNER/NAME.
	Name string
	// GitDir is the bare repository that holds the branches.
	GitDir string
	// DefaultBranch is "main" if empty.
	DefaultBranch string
	// Parent is the OWNER/NAME that this repository is a fork of.
	Parent string
	// FormerNames redirect here, as after a rename.
	FormerNames []string

	Labels        []string
	Collaborators []string // who can review and be assigned
	Teams         []string // slugs

	// Template is the default description in a GitLab project's settings.
	Template string

	// NoDrafts refuses draft pull requests.
	NoDrafts bool
	// NoActionsPulls turns off "Allow GitHub Actions to create and approve
	// pull requests".
	NoActionsPulls bool
	// NoNewLabels refuses to create a label on first use.
	NoNewLabels bool
}

type repo struct {
	Repo
	id    int
	pulls []*Pull
	// stacks counts the stacks that were ever linked.
	stacks int

	feedback
	protections map[string]Protection // by branch
	merging     Merging
	queue       []order
	async       []*asyncMerge
}

// AddRepo hosts a repository. If the name is taken, the description is
// replaced and the pull requests stay.
func (s *Server) AddRepo(r Repo) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.DefaultBranch = cmp.Or(r.DefaultBranch, "main")
	if known := s.findRepo(r.Name); known != nil {
		known.Repo = r
		return
	}
	s.repos = append(s.repos, &repo{
		Repo: r, id: len(s.repos) + 1, protections: map[string]Protection{},
		feedback: feedback{reviews: map[int][]Review{}, threads: map[int][]*Thread{}},
	})
}

func (s *Server) findRepo(name string) *repo {
	return s.firstRepo(func(r *repo) bool { return strings.EqualFold(r.Name, name) })
}

func (s *Server) firstRepo(match func(*repo) bool) *repo {
	if i := slices.IndexFunc(s.repos, match); i >= 0 {
		return s.repos[i]
	}
	return nil
}

func (r *repo) owner() string {
	owner, _, _ := strings.Cut(r.Name, "/")
	return owner
}

// inRepo looks up the repository and pull request that the path names.
func (s *Server) inRepo(h handler) handler {
	return func(c *call) reply {
		name := c.PathValue("owner") + "/" + c.PathValue("name")
		c.repo = s.firstRepo(func(r *repo) bool {
			return strings.EqualFold(r.Name, name) || strconv.Itoa(r.id) == c.PathValue("id")
		})
		if c.repo == nil {
			return s.redirectRenamed(c, name)
		}
		if c.PathValue("n") != "" {
			n, _ := strconv.Atoi(c.PathValue("n"))
			if n < 1 || n > len(c.repo.pulls) {
				return notFound()
			}
			c.pull = c.repo.pulls[n-1]
		}
		if c.Method != http.MethodGet && c.account.ReadOnly {
			return c.notAccessible("pull_requests=write")
		}
		return h(c)
	}
}

func (s *Server) redirectRenamed(c *call, name string) reply {
	r := s.firstRepo(func(r *repo) bool { return containsFold(r.FormerNames, name) })
	if r == nil {
		return notFound()
	}
	rest := strings.TrimPrefix(c.URL.RequestURI(), "/repos/"+name)
	c.header.Set("Location", fmt.Sprintf("%s/repositories/%d%s", s.URL, r.id, rest))
	if c.Method == http.MethodGet {
		return refusal(http.StatusMovedPermanently, "Moved Permanently")
	}
	return refusal(http.StatusTemporaryRedirect, "Moved Permanently")
}

func (s *Server) getRepo(c *call) reply {
	body := s.repoJSON(c.repo)
	body["permissions"] = object{"pull": true, "push": c.mayPush()}
	if parent := s.findRepo(c.repo.Parent); parent != nil {
		body["parent"] = s.repoJSON(parent)
	}
	return reply{http.StatusOK, body}
}

// mayPush reports whether the caller may push to the repository. To a person's fork, only that person may.
func (c *call) mayPush() bool {
	if c.repo.owner() == c.account.Login {
		return true
	}
	isPersonal := c.repo.Parent != "" && !strings.HasPrefix(c.repo.Parent, c.repo.owner()+"/")
	return !c.account.Outsider && !c.account.App && (!isPersonal || containsFold(c.repo.Collaborators, c.account.Login))
}

func (s *Server) repoJSON(r *repo) object {
	return object{
		"id":             r.id,
		"name":           strings.TrimPrefix(r.Name, r.owner()+"/"),
		"full_name":      r.Name,
		"owner":          user(r.owner()),
		"html_url":       s.URL + "/" + r.Name,
		"default_branch": r.DefaultBranch,
		"fork":           r.Parent != "",
		// A multi-select property, which go-github v60's own type cannot decode.
		"custom_properties": object{"teams": []string{"one", "two"}},
	}
}

// page cuts out the requested page of items and links to the next.
func (s *Server) page(c *call, items []object) reply {
	query := c.URL.Query()
	size, _ := strconv.Atoi(query.Get("per_page"))
	size = min(cmp.Or(max(size, 0), 30), 100)
	number, _ := strconv.Atoi(query.Get("page"))
	number = max(number, 1)
	start := min((number-1)*size, len(items))
	end := min(start+size, len(items))
	if end < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		c.header.Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, s.URL, c.URL.Path, query.Encode()))
	}
	return reply{http.StatusOK, append([]object{}, items[start:end]...)}
}

func containsFold(list []string, want string) bool {
	return slices.ContainsFunc(list, func(s string) bool { return strings.EqualFold(s, want) })
}
