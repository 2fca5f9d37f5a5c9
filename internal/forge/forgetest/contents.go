package forgetest

import (
	"encoding/base64"
	"net/http"
	"path"
	"strings"
)

// getContents serves a file or a folder of the default branch.
func (s *Server) getContents(c *call) reply {
	r, name := c.repo, c.PathValue("path")
	spec := "refs/heads/" + r.DefaultBranch + ":" + name
	switch r.git(r, "cat-file", "-t", spec) {
	case "blob":
		content := base64.StdEncoding.EncodeToString([]byte(r.gitOutput(r, "cat-file", "blob", spec)))
		return reply{http.StatusOK, object{
			"type": "file", "name": path.Base(name), "path": name, "encoding": "base64", "content": content,
		}}
	case "tree":
		entries := []object{}
		for line := range strings.Lines(r.git(r, "ls-tree", "--format=%(objecttype) %(path)", spec)) {
			kind, entry, _ := strings.Cut(strings.TrimSpace(line), " ")
			entries = append(entries, object{
				"type": map[string]string{"blob": "file", "tree": "dir"}[kind],
				"name": entry,
				"path": path.Join(name, entry),
			})
		}
		return reply{http.StatusOK, entries}
	}
	return notFound()
}
