package sync

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/lookup"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

const (
	codeNotFetched advice.Code = "notFetched"
)

// A start is where a new branch begins.
type start struct {
	parent string
	// from names the commit at, as the reflog is to.
	from string
	at   object.ID
}

// Start plans a new branch: on the base that is named, on the current one or, from a trunk, on that trunk's remote tip.
func Start(ctx context.Context, t *txn.Txn, req request.New) (txn.Plan, error) {
	name, err := nameOfNew(t, req)
	if err != nil {
		return txn.Plan{}, err
	}
	query := stack.Query{Branch: t.Repo.Branch}
	snapshot, err := stack.Read(ctx, t.Repo, t.Refs, query)
	if err != nil {
		return txn.Plan{}, err
	}
	base, onTrunk := t.Options.Base, snapshot.Branch(t.Repo.Branch) == nil
	switch {
	case req.Insert && base != "":
		return txn.Plan{}, failure.Usage.Errorf("--insert goes above the current branch, so it takes no base").
			Hint("drop --insert or --base")
	case req.Insert && onTrunk:
		return txn.Plan{}, failure.Usage.Errorf("%s is a trunk, so --insert would go below every stack", t.Repo.Branch).
			Next("to start the branch, and then put a stack on it", advice.Zerg("new", name),
				advice.Git("switch").Needing("BOTTOM"), advice.Zerg("onto", name))
	case !req.NoFetch && (onTrunk || base != ""):
		wait, err := fetch(ctx, t, stack.Query{Branch: t.Repo.Branch, Onto: base})
		defer wait()
		if snapshot, err = afterFetch(ctx, t, snapshot, query, err); err != nil {
			return txn.Plan{}, err
		}
	}
	s := start{parent: t.Repo.Branch, from: t.Repo.Branch, at: t.Tip}
	if base != "" {
		s, err = startOn(ctx, t, snapshot, base)
	} else if onTrunk {
		trunk := trunkOfSubject(snapshot)
		if snapshot.IsFormerDefault(trunk.Name) {
			trunk, s.parent = snapshot.Trunk, snapshot.Trunk.Name
		}
		s.from, s.at, err = trunk.Label(), trunk.Tip, warnOfUnpushed(ctx, t, snapshot, trunk)
	}
	if err != nil {
		return txn.Plan{}, err
	}
	out, err := restack.Execute(ctx, t, startPlan(snapshot, name, s, req.Insert))
	change := out.Change
	change.Summary, change.Reason = name+" on "+s.parent, reflog.CreatedReason(s.from)
	change.Config = append(change.Config, stack.IssueChanges(t.Repo.Config, name, req.Issue)...)
	account := restack.Account(name, out.Branches)
	account.Base, account.Created = s.parent, name
	return txn.Plan{Change: change, Account: account}, err
}

// startOn takes a branch of yours as it is here, and any other as its remote has it.
func startOn(ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, named string) (start, error) {
	base, err := lookup.Branch(ctx, t, named)
	if err != nil {
		return start{}, err
	}
	ref := t.Repo.Config.PreferredRef(t.Refs, base)
	if b := snapshot.Branch(base.Branch); b != nil && b.Movable() && base.Remote == "" {
		ref = git.BranchPrefix + b.Name
	}
	from := strings.TrimPrefix(strings.TrimPrefix(ref, git.BranchPrefix), git.RemotePrefix)
	return start{parent: base.Branch, from: from, at: t.Refs[ref].ID}, nil
}

func startPlan(snapshot *stack.Snapshot, name string, s start, insert bool) restack.Plan {
	p := restack.Plan{Snapshot: snapshot, SwitchTo: name}
	p.Entries = []restack.Entry{{Name: name, Parent: s.parent, End: restack.At{Commit: s.at, Fork: s.at}}}
	for _, child := range snapshot.Subject.Children {
		if insert && child.Movable() {
			stays := restack.At{Commit: child.Tip, Fork: child.Fork}
			p.Entries = append(p.Entries, restack.Entry{Name: child.Name, Parent: name, End: stays})
		}
	}
	return p
}

// nameOfNew returns the name that was given, if it is free, or makes one of the issue's title.
func nameOfNew(t *txn.Txn, req request.New) (string, error) {
	name := string(req.Name)
	switch {
	case req.Issue < 0:
		return "", failure.Usage.Errorf("%d is not the number of an issue", req.Issue).
			Hint("give one such as --issue 12")
	case name == "" && req.Issue == 0:
		return "", failure.Usage.Errorf("the new branch needs a name, or an issue to name it from").
			Next("to name it", advice.Zerg("new").Needing("NAME"))
	case name == "":
		number := strconv.Itoa(req.Issue) + "-"
		return number + stack.NameFor(req.Title, "", func(name string) bool {
			return stack.IsTaken(t.Repo.Config, t.Refs, number+name)
		}), nil
	}
	if err := git.CheckBranchName(name); err != nil {
		return "", err
	}
	switch have := t.Refs.BranchInTheWay(name); have {
	case "":
		return name, nil
	case name:
		return "", failure.Usage.Errorf("there is a branch %s already", name).
			Next("to go to it", advice.Git("switch", name))
	default:
		return "", failure.Usage.Errorf("git cannot have a branch %s beside %s", name, have).Hint("choose another name")
	}
}

// afterFetch takes the snapshot again. Work can start offline too, so a fetch that failed is only told of.
func afterFetch(
	ctx context.Context, t *txn.Txn, before *stack.Snapshot, query stack.Query, fetchErr error,
) (*stack.Snapshot, error) {
	if fetchErr == nil {
		return stack.Read(ctx, t.Repo, t.Refs, query)
	}
	t.User.Notify(codeNotFetched.Noticef("the branch starts on what was fetched before: %v", fetchErr))
	return before, ctx.Err()
}

// warnOfUnpushed tells of commits on the local trunk that the new branch will not have.
func warnOfUnpushed(ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, trunk stack.Trunk) error {
	if pushed, err := t.Repo.Contains(ctx, []object.ID{trunk.Tip}, t.Tip); pushed || err != nil {
		return err
	}
	forcedOff, err := snapshot.LastForcedOff(ctx, trunk.Ref, t.Tip)
	if forcedOff == t.Tip || err != nil {
		return err
	}
	const text = "%s has commits that %s lacks, and the new branch starts without them"
	local := t.Repo.Branch
	t.User.Notify(advice.TrunkAhead.Noticef(text, local, trunk.Label()).
		Next("to move them here", advice.Git("cherry-pick", cmp.Or(forcedOff.Short(), trunk.Label())+".."+local),
			advice.Git("branch", "-f", local, trunk.Label())))
	return nil
}
