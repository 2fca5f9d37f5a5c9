package stack

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
)

// This file gathers the facts. It is all that asks git before [Build].

// Read takes the snapshot. It reads no file of any commit, and uses no network.
func Read(ctx context.Context, repo *git.Repo, refs git.Refs, q Query) (*Snapshot, error) {
	if q.Onto == "" {
		q.Base = cmp.Or(q.Base, os.Getenv("ZERG_BASE"))
	}
	named := *repo
	named.Config = repo.Config.WithBaseRemote(q.BaseRemote)
	return read(ctx, &named, Facts{Query: q, Config: named.Config, Refs: refs})
}

// WithServer takes the snapshot again, with what the server has said. refs may have gained a base since.
func (s *Snapshot) WithServer(ctx context.Context, refs git.Refs, server Server) (*Snapshot, error) {
	f := s.facts
	f.Refs, f.Server = refs, server
	return read(ctx, s.repo, f)
}

// read completes the facts, of which the reflogs may be there already, and builds on them.
func read(ctx context.Context, repo *git.Repo, f Facts) (_ *Snapshot, err error) {
	if err := f.resolveBases(ctx, repo); err != nil {
		return nil, err
	}
	reflogs := git.Go(func() (map[string][]git.ReflogEntry, error) { return f.readReflogs(ctx, repo) })
	early := f
	tips := early.tips()
	graph, err := repo.ReadGraph(ctx, tips, []object.ID{f.trunk().Tip})
	logs, logsErr := reflogs()
	if err := cmp.Or(err, logsErr); err != nil {
		return nil, err
	}
	f.Graph, f.Reflogs = graph, logs
	if err := f.relateToOnto(ctx, repo); err != nil {
		return nil, err
	}
	// Seldom, the reflogs name a branch that the graph was read without.
	if all := f.tips(); !slices.Equal(all, tips) || f.Usual.Name != early.Usual.Name {
		if f.Graph, err = repo.ReadGraph(ctx, all, []object.ID{f.trunk().Tip}); err != nil {
			return nil, err
		}
	}
	f.CopiedParents, f.Withdrawn = nil, Withdrawn{}
	s, err := Build(f)
	if err == nil && f.MovedParents == nil {
		search := movedParentSearch{repo: repo, facts: &s.facts}
		if f.MovedParents, err = search.run(ctx, s.Branches); err == nil && len(f.MovedParents) > 0 {
			return read(ctx, repo, f) // the graph lacks them
		}
	}
	if err == nil {
		search := copiedParentSearch{repo: repo, facts: &s.facts, branches: s.Branches, trunk: s.Trunk.Tip}
		f.CopiedParents, err = search.run(ctx)
	}
	if err == nil && len(f.CopiedParents) > 0 {
		s, err = Build(f)
	}
	if err == nil {
		f.Withdrawn, err = readWithdrawn(ctx, repo, s)
	}
	if err == nil && len(f.Withdrawn.Commits) > 0 {
		s, err = Build(f)
	}
	if err == nil {
		s.repo = repo
	}
	return s, err
}

func (f *Facts) resolveBases(ctx context.Context, repo *git.Repo) (err error) {
	f.Base, f.Onto = git.Base{}, git.Base{}
	if f.Query.Base != "" {
		if f.Base, err = repo.ResolveBase(ctx, f.Refs, f.Query.Base); err != nil {
			return err
		}
	}
	if f.Query.Onto != "" {
		if f.Onto, err = repo.ResolveBase(ctx, f.Refs, f.Query.Onto); err != nil {
			return err
		}
	}
	f.Usual, err = repo.ResolveBase(ctx, f.Refs, f.defaultName())
	// A repository with no usual trunk still has the base that the user or a record names.
	for _, other := range []git.Base{f.Onto, f.Base, f.lowestRecorded()} {
		if err != nil && len(other.Tips) > 0 {
			f.Usual, err = other, nil
		}
	}
	return err
}

// readReflogs goes round once more if a branch was renamed, since it may be published under a former name.
func (f Facts) readReflogs(ctx context.Context, repo *git.Repo) (map[string][]git.ReflogEntry, error) {
	logs, asked := map[string][]git.ReflogEntry{}, map[string]bool{}
	for f.Reflogs = logs; ; {
		var refs []string
		for _, name := range slices.Concat(f.localBranches(), f.namedRemoteBranches(), []string{f.Usual.Branch}) {
			// A trunk's tells what was forced off it. One that is new has none, and after a dry fetch no ref either.
			ref := f.preferredRef(name)
			isNew := f.Query.BeforeFetch != nil && f.Query.BeforeFetch[ref].ID == ""
			if f.isTrunk(name) && ref != "" && !isNew && !asked[ref] {
				asked[ref], refs = true, append(refs, ref)
			}
			if f.isTrunk(name) && name != f.Query.Branch || name == f.Usual.Branch {
				continue
			}
			for _, ref := range append(f.possibleCopies(name), git.BranchPrefix+name) {
				if !asked[ref] && f.Refs[ref].ID != "" {
					asked[ref], refs = true, append(refs, ref)
				}
			}
		}
		if ref := git.BranchPrefix + f.Usual.Branch; !asked[ref] && f.mayHaveRenamedDefault() {
			asked[ref], refs = true, append(refs, ref)
		}
		if len(refs) == 0 {
			return logs, nil
		}
		more, err := repo.Reflogs(ctx, refs)
		if err != nil {
			return nil, err
		}
		maps.Copy(logs, more)
	}
}

// readWithdrawn finds the old commits of each base of which a branch would take some for its own.
func readWithdrawn(ctx context.Context, repo *git.Repo, s *Snapshot) (w Withdrawn, err error) {
	byRef := map[string]git.CommitSet{}
	w = Withdrawn{map[string]git.CommitSet{}, map[string]past.Verdicts{}}
	for _, b := range s.Branches {
		for _, ref := range b.followed {
			if byRef[ref] == nil && len(b.Commits) > 0 {
				if byRef[ref], err = s.facts.readWithdrawnFrom(ctx, repo, ref); err != nil {
					return w, err
				}
			}
			if slices.ContainsFunc(b.Commits, func(id object.ID) bool { return byRef[ref][id] }) {
				w.Commits[ref], w.Verdicts[b.Name] = byRef[ref], past.Read(repo, b.names...).Verdicts()
			}
		}
	}
	return w, nil
}

func (f *Facts) readWithdrawnFrom(ctx context.Context, repo *git.Repo, ref string) (git.CommitSet, error) {
	now, log := f.Refs[ref].ID, f.Reflogs[ref]
	var logged, doubtful []object.ID
	for i, move := range log {
		logged = append(logged, move.ID)
		if !strings.HasSuffix(move.Message, "forced-update") {
			continue
		}
		if i+1 < len(log) {
			doubtful = append(doubtful, log[i+1].ID)
		} else if oldest, err := repo.OldestTip(ctx, ref, len(log)); err != nil {
			return nil, err
		} else if oldest != "" {
			doubtful = append(doubtful, oldest)
		}
	}
	// Where the reflog has expired, or a dry run has not written to it, other things have to tell.
	seen := []object.ID{f.Query.BeforeFetch[ref].ID}
	for _, sighting := range past.Seen(repo, ref) {
		seen = append(seen, sighting.Tip)
	}
	isLogged := func(id object.ID) bool { return id == now || slices.Contains(logged, id) }
	unlogged := slices.DeleteFunc(addNew(nil, seen), isLogged)
	if len(log) > 0 && log[0].ID != now {
		doubtful = append(doubtful, log[0].ID)
	}
	// A reflog does not show where its oldest move set out from. If that was a fast-forward, nothing went.
	if len(unlogged) == 1 && !f.Graph.Has(unlogged[0]) && len(log) > 0 &&
		strings.HasSuffix(strings.ToLower(log[len(log)-1].Message), "fast-forward") {
		unlogged = nil
	}
	doubtful = append(doubtful, unlogged...)
	withdrawn := f.Graph.Reach(slices.Concat(logged, doubtful)...)
	// A branch may have been cut below a tip that no branch has.
	if doubtful = slices.DeleteFunc(doubtful, f.Graph.Has); len(doubtful) > 0 {
		old, err := repo.ReadGraphOfKept(ctx, doubtful, []object.ID{now})
		if err != nil {
			return nil, err
		}
		maps.Copy(withdrawn, old.Reach(doubtful...))
	}
	kept := f.Graph.Reach(now)
	maps.DeleteFunc(withdrawn, func(id object.ID, _ bool) bool { return kept[id] })
	return withdrawn, nil
}
