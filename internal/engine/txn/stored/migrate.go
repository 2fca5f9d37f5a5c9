package stored

import (
	"encoding/json"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// format1 holds what format 1 had in place of a request. It told the command by which of these was set.
type format1 struct {
	Sync    *request.Sync     `json:"sync"`
	Script  string            `json:"script"`
	Tree    object.ID         `json:"tree"`
	Reasons map[string]string `json:"reasons"`
	Commits []string          `json:"commits"`
	To      git.Name          `json:"to"`
}

// migrate completes an operation that was read from format 1, whose other keys are unchanged.
func migrate(op *Operation, data []byte) error {
	var old format1
	if err := json.Unmarshal(data, &old); err != nil {
		return err
	}
	op.Format, op.Reason, op.Request.Request = Format, git.AtConflict, old.request(report.Command(op.Command))
	return nil
}

func (old format1) request(command report.Command) request.Request {
	switch {
	case old.Sync != nil:
		return *old.Sync
	case old.Script != "":
		return request.Planned{For: command, Script: old.Script, Tree: old.Tree, Reasons: old.Reasons}
	case old.To != "":
		return request.Move{Commits: old.Commits, To: old.To}
	}
	return request.Drop{Commits: old.Commits}
}
