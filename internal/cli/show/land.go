package show

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/workflow"
)

const codeNoUndo advice.Code = "mergeIsFinal"

// Landed prints how far a landing has come.
func Landed(p *Printer, r workflow.Landed) {
	if len(r.Pulls) > 0 {
		_ = result(p, r, func() []line { return landLines(r, p.Quiet) }) // strings and numbers always encode
	}
	if slices.ContainsFunc(r.Pulls, func(pull *workflow.LandedPull) bool { return pull.Merged }) {
		p.Inform(codeNoUndo.Noticef("An undo brings back local branches, but cannot take a merge back."))
	}
}

// LandedText is [Landed] for a log.
func LandedText(p *Printer, r workflow.Landed) { p.print(landLines(r, p.Quiet)...) }

// Waiting returns what tells of the thing that a landing waits for.
func Waiting(p *Printer) func(doing string) {
	last := ""
	return func(doing string) {
		// A log has no line to overwrite, and its reader still wants to know what takes so long.
		if !p.err.terminal && !p.Brief && doing != last {
			p.note("%s", doing)
		}
		last = doing
		p.Progress(doing)
	}
}

func landLines(r workflow.Landed, quiet bool) (lines []line) {
	if quiet && r.Outcome != workflow.OutcomePreview {
		return nil
	}
	for _, p := range r.Pulls {
		lines = append(lines, line{yellow(p.Ref), plain(" "), bold(p.Branch), plain(" " + howFarLanded(p))})
	}
	if len(r.Deleted) > 0 {
		ending := line{plain("Deleted " + strings.Join(r.Deleted, ", ") + ".")}
		if r.SwitchedTo != "" {
			ending = append(ending, plain(" You are now on "), bold(r.SwitchedTo), plain("."))
		}
		lines = append(lines, line{}, ending)
	}
	return lines
}

func howFarLanded(p *workflow.LandedPull) string {
	pushed := ""
	if p.Pushed {
		pushed = "was synced and pushed, and "
	} else if p.WouldPush {
		pushed = "would be synced and pushed, and "
	}
	switch {
	case p.Merged:
		return pushed + "has landed in " + p.Base + ", by " + string(p.Method)
	case p.State == workflow.PullLanded:
		return pushed + "has landed in " + p.Base
	case p.State == workflow.PullQueued:
		return pushed + "is in the merge queue, and has not landed yet"
	case p.State == workflow.PullBlocked && p.WouldPush:
		return pushed + "would then not be ready: " + allBlockers(p)
	case p.State == workflow.PullBlocked && p.Method != "": // a dry run, which goes on past the first
		return "is not ready: " + allBlockers(p)
	case p.State == workflow.PullBlocked:
		return pushed + "is not ready: " + p.Blockers[0].Message
	case p.State == workflow.PullReady && p.Method != "":
		return "is ready, and would land by " + string(p.Method)
	case p.Method != "" && p.WouldPush:
		return pushed + "would land by " + string(p.Method) + " if the server then allows it"
	case p.Method != "":
		return "would be pushed if need be, and would land by " + string(p.Method) + " if the server then allows it"
	}
	return pushed + "is still open"
}

func allBlockers(p *workflow.LandedPull) string {
	messages := make([]string, len(p.Blockers))
	for i, b := range p.Blockers {
		messages[i] = b.Message
	}
	return strings.Join(messages, "; ")
}
