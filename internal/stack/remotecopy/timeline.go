package remotecopy

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// This file puts our records and the reflogs together. The records tell what our own operations
// did, for good. The reflogs add what plain git did in between, for as long as they last.

// evidence is all that is known of where a branch and its remote copy have been, each newest first.
type evidence struct {
	// tips are where the branch is, and log its reflog, which set out from oldest if it has lost its start.
	tips   []object.ID
	log    []git.ReflogEntry
	oldest object.ID
	steps  past.Steps

	published []past.Sighting
	// found is where the remote copy was before its reflog begins, so nothing tells who put it there.
	found object.ID
}

// readEvidence adds the records to the reflogs.
func readEvidence(
	ctx context.Context, repo *git.Repo, d Divergence, logs map[string][]git.ReflogEntry,
) (e evidence, err error) {
	own := git.BranchPrefix + d.Branch
	e = evidence{tips: d.Tips, log: logs[own], steps: past.Read(repo, d.Names...)}
	if !reflog.HasStart(e.log) {
		e.oldest, err = repo.OldestTip(ctx, own, len(e.log))
	}
	if err != nil || d.Tracking == "" {
		return e, err
	}
	e.published = sightingsIn(logs[d.Tracking])
	recorded := slices.DeleteFunc(past.Seen(repo, d.Tracking), func(s past.Sighting) bool {
		return slices.ContainsFunc(logs[d.Tracking], func(entry git.ReflogEntry) bool { return entry.ID == s.Tip })
	})
	if e.found, err = repo.OldestTip(ctx, d.Tracking, len(e.published)); e.found != "" {
		e.published = append(e.published, past.Sighting{Tip: e.found})
	}
	e.published = append(e.published, recorded...)
	return e, err
}

func sightingsIn(log []git.ReflogEntry) (sightings []past.Sighting) {
	for _, entry := range log {
		sightings = append(sightings, past.Sighting{Tip: entry.ID, Pushed: entry.IsPush()})
	}
	return sightings
}

// commits lists those whose history the graph must hold. Some may be gone.
func (e evidence) commits() []object.ID {
	ids := append(slices.Clone(e.tips), e.oldest)
	for _, entry := range e.log {
		ids = append(ids, entry.ID)
		ids = append(ids, loggedMove(entry).tookIn...)
	}
	for _, s := range e.steps {
		ids = slices.Concat(ids, []object.ID{s.From, s.To, s.TookIn}, slices.Collect(maps.Keys(s.Replaced)))
	}
	for _, s := range e.published {
		ids = append(ids, s.Tip)
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id object.ID) bool { return id == "" })
}

// move is one move of a branch.
type move struct {
	to     object.ID
	kind   past.Kind
	tookIn []object.ID
	// replaced are commits that the branch had before. The tip that it left may be gone, while a remote has those.
	replaced []object.ID
	// unrecorded is set for an operation of ours that only the reflog tells of, as for those of early releases.
	unrecorded bool
}

func loggedMove(entry git.ReflogEntry) move {
	m := move{to: entry.ID, tookIn: reflog.TookIn(entry), unrecorded: reflog.IsOurMove(entry)}
	if reflog.IsSync(entry) {
		m.kind = past.Sync
	} else if entry.Message == reflog.RewriteReason("drop") || strings.HasPrefix(entry.Message, "rebase") {
		// A rebase comes back to an earlier tip only if it was told to leave the later commits out.
		m.kind = past.Drop
	}
	return m
}

// moves returns the branch's, newest first. tracked is set if the remote copy is known to be the branch's.
func (e evidence) moves(graph *git.Graph, tracked bool) (moves []move) {
	for _, tip := range e.tips {
		moves = append(moves, move{to: tip})
	}
	for _, entry := range e.log {
		moves = append(moves, loggedMove(entry))
	}
	if e.oldest != "" {
		moves = append(moves, move{to: e.oldest})
	}
	steps := e.steps
	if reflog.HasStart(e.log) || !tracked {
		steps = linked(steps, moves, graph)
	}
	for _, s := range steps {
		if s.To == "" && !s.Undone {
			break // the older ones are those of a branch that was deleted
		}
		moves = withStep(moves, s, graph)
	}
	return moves
}

// linked leaves out the steps of an earlier branch of that name, from which nothing leads to this one.
func linked(steps past.Steps, moves []move, graph *git.Graph) past.Steps {
	var tips []object.ID
	for _, m := range moves {
		tips = append(tips, m.to)
	}
	known, count := graph.Reach(tips...), 0
	for i, s := range steps {
		if !known[s.To] && !known[s.From] && (i > 0 || s.To != tips[0]) {
			continue
		}
		count, known[s.From] = i+1, s.From != ""
		maps.Copy(known, graph.Reach(s.From))
		for _, old := range slices.Concat(slices.Collect(maps.Keys(s.Replaced)), s.Dropped) {
			known[old] = true
		}
	}
	return steps[:count]
}

// withStep adds a step to the moves, which have all later ones.
func withStep(moves []move, s past.Step, graph *git.Graph) []move {
	at := func(tip object.ID) bool { return slices.ContainsFunc(moves, func(m move) bool { return m.to == tip }) }
	logged := slices.IndexFunc(moves, func(m move) bool { return m.unrecorded && m.to == s.To })
	switch {
	case s.From == s.To && at(s.To):
	case s.From == s.To:
		moves = append(moves, move{to: s.To})
	case logged >= 0:
		moves[logged] = move{to: s.To, kind: s.Kind}
	default:
		if has := graph.Reach(moves[len(moves)-1].to); s.Kind == past.Sync && has[s.From] && !has[s.To] {
			moves = append(moves, move{to: s.From}) // the graph shows that plain git has taken it back
		}
		moves = append(moves, move{to: s.To, kind: s.Kind}, move{to: s.From})
	}
	for i, m := range moves {
		if m.to != s.To || s.Undone {
			continue
		}
		if s.TookIn != "" {
			moves[i].tookIn = append(m.tookIn, s.TookIn)
		}
		moves[i].replaced = slices.AppendSeq(m.replaced, maps.Keys(s.Replaced))
	}
	return moves
}

// formerTips lists the commits that a branch has had, and the remote tips that its syncs took in.
// A sync that was taken back does not count: the commits that it brought are other people's again.
func formerTips(moves []move) []object.ID {
	var tips, replaced []object.ID
	for i := 0; i < len(moves); i++ {
		m := moves[i]
		tips, replaced = append(append(tips, m.to), m.tookIn...), append(replaced, m.replaced...)
		// A drop comes back to an earlier commit too, but then the user has decided against the later ones.
		again := i + 1 + max(0, slices.IndexFunc(moves[i+1:], func(before move) bool { return before.to == m.to }))
		for n := again - 1; n > i && m.kind != past.Drop; n-- {
			if moves[n].kind == past.Sync {
				i = n
				break
			}
		}
	}
	slices.Sort(replaced)
	return append(tips, replaced...)
}
