package forgetest

import (
	"net/http"
)

// mergeSettingsJSON is a project's. GitLab has these for all its branches, so they are the default branch's.
func (s *Server) mergeSettingsJSON(r *repo) object {
	rules, m := r.protections[r.DefaultBranch], r.merging
	method, squash := "merge", "default_off"
	if s.fastForwards(r) {
		method = "ff"
	}
	switch {
	case !m.allows("squash"):
		squash = "never"
	case len(m.Methods) == 1:
		squash = "always"
	case m.usual() == "squash":
		squash = "default_on"
	}
	return object{
		"merge_method": method, "squash_option": squash, "merge_trains_enabled": rules.Queue,
		"only_allow_merge_if_pipeline_succeeds":            len(rules.Checks) > 0,
		"only_allow_merge_if_all_discussions_are_resolved": rules.Resolved,
	}
}

// squashes reports whether a merge request is marked to be squashed.
func (r *repo) squashes(p *Pull) bool {
	if p.squash != nil {
		return *p.squash
	}
	return r.merging.usual() == "squash"
}

// gitlabOrder reads a request to merge, or refuses it. "squash: false" is ignored.
func (s *Server) gitlabOrder(c *call) (order, *reply) {
	var in struct {
		SHA           string
		Squash        bool
		MergeMessage  string `json:"merge_commit_message"`
		SquashMessage string `json:"squash_commit_message"`
	}
	r, p := c.repo, c.pull
	decoded := c.decode(&in)
	o := order{pull: p, tip: in.SHA, method: "merge", message: in.MergeMessage}
	if r.merging.allows("squash") && (in.Squash || r.squashes(p) || len(r.merging.Methods) == 1) {
		o.method, o.message = "squash", in.SquashMessage
	}
	switch {
	case c.account.Outsider:
		return o, new(gitlabRefusal(http.StatusUnauthorized, "401 Unauthorized"))
	case !decoded || in.SHA == "":
		return o, new(gitlabRefusal(http.StatusBadRequest, "SHA must be provided when merging"))
	case s.gitlabObstacle(r, p) != noObstacle:
		return o, new(gitlabRefusal(http.StatusMethodNotAllowed, "405 Method Not Allowed"))
	case in.SHA != p.headTip:
		return o, new(gitlabRefusal(http.StatusConflict, "SHA does not match HEAD of source branch: "+p.headTip))
	}
	return o, nil
}

func (s *Server) gitlabObstacle(r *repo, p *Pull) obstacle {
	if p.Mergeable == "unknown" {
		return "checking"
	}
	return s.obstacleTo(r, p, p.Base)
}

// acceptMergeRequest skips a train, as GitLab does unless it is enforced.
func (s *Server) acceptMergeRequest(c *call) reply {
	o, refused := s.gitlabOrder(c)
	if refused != nil {
		return *refused
	}
	if s.land(c.repo, o, "") != nil {
		return gitlabRefusal(http.StatusUnprocessableEntity, "Branch cannot be merged")
	}
	return reply{http.StatusOK, s.mergeRequestJSON(c.repo, c.pull)}
}

func (s *Server) addToTrain(c *call) reply {
	o, refused := s.gitlabOrder(c)
	if refused != nil || c.repo.isQueued(c.pull) {
		if refused == nil || refused.status == http.StatusMethodNotAllowed {
			return gitlabRefusal(http.StatusBadRequest, "Failed to merge")
		}
		return *refused
	}
	c.repo.queue = append(c.repo.queue, o)
	return reply{http.StatusCreated, []object{{"status": "idle"}}}
}

func getTrainCar(c *call) reply {
	if !c.repo.isQueued(c.pull) {
		return gitlabRefusal(http.StatusNotFound, "404 Merge Train Merge Request Not Found")
	}
	return reply{http.StatusOK, object{"status": "fresh"}}
}

func deleteGitLabBranch(c *call) reply {
	if !c.repo.deleteBranch(c.PathValue("branch")) {
		return gitlabRefusal(http.StatusNotFound, "404 Branch Not Found")
	}
	return reply{status: http.StatusNoContent}
}
