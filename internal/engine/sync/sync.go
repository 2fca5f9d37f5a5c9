// Package sync plans `git zerg sync`, and lists the stacks for `git zerg stack`. A sync takes these steps:
//
//	fetch → take the snapshot → choose the branches → compare them → restack → prune
package sync

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const (
	codeDefaultBranch advice.Code = "defaultBranchChanged"
	codeNamesake      advice.Code = "remoteNamesake"
	codeRemoteParent  advice.Code = "parentNotLocal"
	codeLeftBehind    advice.Code = "parentCommitsLeft"
	codeDiverged      advice.Code = "sharedDiverged"
	codeMoreConflicts advice.Code = "moreConflicts"
	codePartlyFetched advice.Code = "partlyFetched"
	codeNotPruned     advice.Code = "notPruned"
	codeNoSuchRemote  advice.Code = "noSuchRemote"
)

// Run plans a sync.
func Run(ctx context.Context, t *txn.Txn, req request.Sync) (txn.Plan, error) {
	if req.Only && req.All {
		return txn.Plan{}, failure.Usage.Errorf("a sync takes only this branch or all of them, but not both").
			Hint("drop --only or --all")
	}
	how, err := howToCatchUp(t, req)
	if err != nil {
		return txn.Plan{}, err
	}
	t.Options, req.Prune = t.Options.WithoutPlanOptions(), req.Prune || req.PruneOnly
	t.CatchUp = commandLine(ctx, req, t)
	useRepository(t, req.Repo)
	t.AskForCommitter(ctx)
	query := stack.Query{Branch: cmp.Or(req.Branch, t.Repo.Branch), Onto: t.Options.Base, All: req.All}
	query.BeforeFetch = t.Refs
	// A sync that goes on after a conflict works with what it saw at first, so that the answers still fit.
	if !req.NoFetch && !req.Restack && !t.Resumed {
		wait, err := fetch(ctx, t, query)
		defer wait()
		if err != nil {
			return txn.Plan{}, err
		}
	}
	t.User.Progress("reading the stack", 0, 0)
	answers, err := readAnswers(ctx, t, req)
	if query.Answers = answers; err != nil {
		return txn.Plan{}, err
	}
	t.Checkpoint.Request = pinned(req, how, answers)
	snapshot, err := stack.Read(ctx, t.Repo, t.Refs, query)
	if err != nil {
		return txn.Plan{}, err
	}
	if snapshot.Subject == nil || snapshot.Subject.RemoteOnly {
		return txn.Plan{}, failure.Usage.Errorf("there is no local branch %s to sync", query.Branch)
	}
	// With no reflog, only the trunk's history tells a merged branch, which has a stack, from a new one.
	if b := snapshot.Branch(query.Branch); b != nil && len(b.Commits) == 0 {
		if err := snapshot.FindLanded(ctx, t.Store, []*stack.Branch{b}); err != nil {
			return txn.Plan{}, err
		}
	}
	scope := choose(snapshot, req)
	if err := stack.Unclear(scope.moving, t.CatchUp); err != nil {
		return txn.Plan{}, err
	}
	fillCheckpoint(t, snapshot, scope)
	if req.Restack {
		return inPlace(ctx, t, snapshot, scope.moving, how)
	}
	if err := compare(ctx, t, snapshot, scope); err != nil {
		return txn.Plan{}, err
	}
	if !req.NoFetch && !t.Resumed {
		if err := askForPullHeads(ctx, t, snapshot, scope.all()); err != nil {
			return txn.Plan{}, err
		}
	}
	server := serverBranches{t: t, listings: map[string]*git.Listing{}}
	if err := server.askOfUnmerged(ctx, snapshot, scope.moving, query.BeforeFetch, !req.NoFetch); err != nil {
		return txn.Plan{}, err
	}
	if err := snapshot.CheckAnswered(scope.moving, withAnswers(req, t)); err != nil {
		return txn.Plan{}, err
	}
	if how.Merge && !req.NoFetch {
		server.markDeleted(ctx, snapshot, scope.moving)
	}
	// One stale branch must not hold up all the others. But while the user resolves conflicts, nothing moves.
	apart := req.All && !t.Pauses() && !t.Resumed
	var yours restack.End = how
	if req.PruneOnly {
		yours = restack.Stay{}
	}
	plan := restack.Plan{Snapshot: snapshot, Entries: scope.entries(yours), Apart: apart}
	if req.Prune {
		again := advice.NewCall("sync").Switch("merge", req.Merge).Switch("no-merge", req.NoMerge).
			Switch("dry-run", t.DryRun).Value("repo", req.Repo)
		removed := !t.DryRun && len(again.AsTyped(ctx).Only("remove-work-trees").Flags) > 0
		plan.Finally = func(out restack.Outcome) restack.Finale { return prune(t, snapshot, out, again, removed) }
	}
	out, err := restack.Execute(ctx, t, plan)
	if err != nil {
		return txn.Plan{}, err
	}
	warnOfRemoteParents(t, snapshot, scope.moving, out.Branches)
	noteLeftBehind(t, snapshot, out.Branches)
	if err := warnOfDiverged(ctx, t, snapshot, scope.followed); err != nil {
		return txn.Plan{}, err
	}
	if !req.NoFetch {
		out.Change.Refs = append(out.Change.Refs, server.deadRefs(ctx, snapshot, out.Branches)...)
	}
	return finish(ctx, t, snapshot, waitForConflict(out), req)
}

// useRepository has the trunk come from the remote of a named repository. If there is none, as where the
// remote is only a path, the usual one serves, as it does for a pull request into that repository.
func useRepository(t *txn.Txn, named string) {
	if named == "" {
		return
	}
	remote := t.Repo.Config.RemoteOfRepository(named)
	if t.Repo.Config = t.Repo.Config.WithBaseRemote(remote); remote == "" {
		t.User.Notify(codeNoSuchRemote.Noticef("no remote is known to be %s, so the trunk is the usual one", named))
	}
}

// waitForConflict moves nothing if a stack conflicts and no other has anything to gain. The trunks
// then move with the resolution, in one operation that one undo takes back.
func waitForConflict(out restack.Outcome) restack.Outcome {
	gains := func(r report.BranchResult) bool { return r.State != report.BranchFollowed && r.NewTip != r.OldTip }
	if len(out.Conflicts) == 0 || slices.ContainsFunc(out.Branches, gains) {
		return out
	}
	for i, r := range out.Branches {
		out.Branches[i].NewTip = r.OldTip
	}
	out.Change = txn.Change{}
	return out
}

// commandLine returns the command that asks for this sync again, without its answers, which count only once.
func commandLine(ctx context.Context, req request.Sync, t *txn.Txn) advice.Command {
	// No flag names another branch, so it takes a sync of the whole stack to reach one.
	only := req.Only && cmp.Or(req.Branch, t.Repo.Branch) == t.Repo.Branch
	return advice.NewCall("sync").Switch("no-fetch", req.NoFetch).Switch("only", only).Switch("all", req.All).
		Switch("merge", req.Merge).Switch("no-merge", req.NoMerge).Switch("restack", req.Restack).
		Switch("prune", req.Prune).Switch("tidy", req.Tidy).Switch("dry-run", t.DryRun).Value("base", t.Options.Base).
		Value("repo", req.Repo).AsTyped(ctx).Without("keep", "drop").With()
}

// fillCheckpoint notes the branches that a pause would hold, and the remote tips that its answers would depend on.
func fillCheckpoint(t *txn.Txn, snapshot *stack.Snapshot, s scope) {
	t.Checkpoint.Base, t.Checkpoint.Branches, t.Checkpoint.Seen = snapshot.Trunk.Name, nil, map[git.Name]object.ID{}
	for _, b := range s.moving {
		t.Checkpoint.Branches = append(t.Checkpoint.Branches, b.Name)
	}
	for _, b := range s.all() {
		for _, ref := range []string{b.Trunk.Ref, b.Remote.Ref, b.Published} {
			if id := t.Refs[ref].ID; id != "" && strings.HasPrefix(ref, git.RemotePrefix) {
				t.Checkpoint.Seen[git.Name(ref)] = id
			}
		}
	}
}

// compare finds other people's commits on the branches, and what has landed of them.
func compare(ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, s scope) error {
	for _, b := range s.moving {
		if len(b.Commits) > git.MaxRange {
			return git.RangeTooLong(b.Name, b.ParentName())
		}
		if !snapshot.ReachesTrunk(b) {
			return git.NoCommonHistory(b.Name, b.Trunk.Name)
		}
	}
	if err := snapshot.Compare(ctx, t.Store, s.all()); err != nil {
		return err
	}
	for _, b := range s.moving {
		if name := b.Remote.Label(); b.Theirs.Namesake {
			t.User.Notify(codeNamesake.Noticef("%s shares no commit with %s, and is left out", name, b.Name).
				Next("if it is the same work",
					advice.Git("branch", "--set-upstream-to="+name, b.Name), t.CatchUp))
		}
	}
	maker, err := ranges.NewMaker(t)
	if err != nil {
		return err
	}
	return catchup.Planner{Maker: maker, Snapshot: snapshot}.ExpectMerges(ctx, s.moving)
}

// warnOfRemoteParents names your branches below one that only a remote has, where they are behind. No sync moves those.
func warnOfRemoteParents(t *txn.Txn, snapshot *stack.Snapshot, moving []*stack.Branch, results []report.BranchResult) {
	resultOf := func(name string) (r report.BranchResult) {
		if i := slices.IndexFunc(results, func(r report.BranchResult) bool { return r.Name == name }); i >= 0 {
			r = results[i]
		}
		return r
	}
	newTip := func(b *stack.Branch) object.ID {
		if parent := resultOf(b.ParentName()); parent.State == report.BranchMoved {
			return object.ID(parent.NewTip)
		}
		return b.ParentHead()
	}
	isLive := func(p *stack.Branch) bool { return p.Owner == stack.OwnerYou && !p.Pinned && !p.Landed.Whole }
	for _, b := range moving {
		var run []advice.Command
		behind := false
		for p := b.Parent; p != nil && p.RemoteOnly && isLive(p); p = p.Parent {
			start := p.PublishedLabel()
			if p == b.Parent && b.DeletedParent != "" && resultOf(b.Name).State == report.BranchSkipped {
				start = b.DeletedParent.Short() // on the remote's copy, the branch would lose what that lacks
			}
			run = slices.Insert(run, 0, advice.Git("branch", p.Name, start))
			behind = behind || !slices.Contains(snapshot.Below(p), newTip(p))
		}
		if behind {
			const text = "%s stays on %s, which is not a local branch"
			t.User.Notify(codeRemoteParent.Noticef(text, b.Name, b.Parent.PublishedLabel()).
				Next("to move both", append(run, t.CatchUp)...))
		}
	}
}

// noteLeftBehind names the commits of deleted parents that branches have lost, since no step shows those.
func noteLeftBehind(t *txn.Txn, snapshot *stack.Snapshot, results []report.BranchResult) {
	for _, r := range results {
		b := snapshot.Branch(r.Name)
		if b == nil || r.State != report.BranchMoved {
			continue
		}
		parent, commits := b.TakenOutOfGoneParent()
		var labels []string
		for _, c := range commits {
			labels = append(labels, c.Label())
		}
		if len(labels) > 0 {
			const text = "%s leaves behind %s, which was dropped or rewritten in its deleted parent %s"
			t.User.Notify(codeLeftBehind.Noticef(text, b.Name, phrase.Some(labels), parent))
		}
	}
}

// warnOfDiverged names the followed branches that have commits of yours on top,
// and so could not take in their remote's.
func warnOfDiverged(ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, followed []*stack.Branch) error {
	for _, b := range followed {
		missed := len(snapshot.Graph.Between(t.Refs[b.Published].ID, b.Head()))
		if missed == 0 {
			continue
		}
		forcedOff, err := snapshot.LastForcedOff(ctx, b.Published, b.Head())
		if err != nil {
			return err
		}
		rebase := advice.Git("rebase", "--autostash", b.PublishedLabel(), b.Name)
		if forcedOff != "" {
			rebase = advice.Git("rebase", "--autostash", "--onto", b.PublishedLabel(), forcedOff.Short(), b.Name)
		}
		const text = "%s has commits that were never pushed, so it stays as it is, without %s of %s"
		t.User.Notify(codeDiverged.Noticef(text, b.Name, phrase.Count(missed, "commit"), b.PublishedLabel()).
			Next("to put yours on top of those", rebase, advice.Git("switch", t.Repo.Branch), t.CatchUp))
	}
	return nil
}

// finish tells what came in, and what became of each branch.
func finish(
	ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, out restack.Outcome, req request.Sync,
) (txn.Plan, error) {
	trunk := trunkOfSubject(snapshot)
	incoming, err := snapshot.Incoming(ctx, t.Store, &stack.Branch{Tip: t.Tip, Trunk: trunk})()
	if err != nil {
		return txn.Plan{}, err
	}
	// The trunk has a report of its own. With --all, the other trunks are among the branches.
	results := slices.DeleteFunc(slices.Clone(out.Branches), func(r report.BranchResult) bool {
		return snapshot.Branch(r.Name) == nil && (!req.All || r.Name == trunk.Name || r.Name == snapshot.Trunk.Name)
	})
	account := restack.Account(t.Repo.Branch, results)
	if snapshot.Subject.Owner == stack.OwnerTrunk && snapshot.Subject.Name == t.Repo.Branch {
		account.Base, account.NewTip = trunk.Name, newTipOf(out.Change, t.Repo.Branch, t.Tip)
	}
	account.Trunk = &report.Trunk{Name: trunk.Label(), Tip: string(trunk.Tip), Incoming: []report.Commit{}}
	for i, step := range slices.Backward(incoming) {
		if snapshot.Has(t.Tip, step.ID) { // the branch has merged the trunk up to there
			incoming = incoming[i+1:]
			break
		}
	}
	for _, step := range incoming {
		arrived := report.Commit{ID: string(step.ID), Subject: step.Subject}
		account.Trunk.Incoming = append(account.Trunk.Incoming, arrived)
	}
	change := out.Change
	change.Summary, change.Reason, change.PlanAgain = summary(out.Branches), reflog.SyncReason(out.TookIn), true
	return txn.Plan{Change: change, Account: account, Conflict: firstConflict(t, out.Conflicts)}, nil
}

// firstConflict returns the conflict to stop at, which is the current branch's if it has one, and names the others.
func firstConflict(t *txn.Txn, conflicts []*restack.BranchError) error {
	if len(conflicts) == 0 {
		return nil
	}
	first := max(0, slices.IndexFunc(conflicts, func(c *restack.BranchError) bool { return c.Branch == t.Repo.Branch }))
	var others []string
	for _, c := range slices.Concat(conflicts[:first], conflicts[first+1:]) {
		others = append(others, c.Branch)
	}
	if len(others) > 0 {
		t.User.Notify(codeMoreConflicts.Noticef("these branches conflict too, and stay as they are: %s",
			phrase.Some(others)))
	}
	return conflicts[first]
}

func newTipOf(change txn.Change, branch string, old object.ID) object.ID {
	for _, u := range change.Refs {
		if u.Name == git.BranchPrefix+branch {
			return u.New
		}
	}
	return old
}

func summary(results []report.BranchResult) string {
	count := map[report.BranchState]int{}
	var parts, forwarded []string
	for _, r := range results {
		if count[r.State]++; r.State == report.BranchFollowed && r.NewTip != r.OldTip {
			forwarded = append(forwarded, "fast-forwarded "+r.Name)
		}
	}
	if n := count[report.BranchMoved]; n > 0 {
		parts = append(parts, "moved "+phrase.Count(n, "branch"))
	}
	if n := count[report.BranchDeleted]; n > 0 {
		parts = append(parts, "deleted "+phrase.Count(n, "branch"))
	}
	return strings.Join(append(parts, forwarded...), ", ")
}
