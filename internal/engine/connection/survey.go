package connection

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// BranchPulls are the pull requests of a branch. What they mean for it is for the snapshot to say.
type BranchPulls struct {
	// Head is its name there, and LeftName a former one that it is no longer pushed under.
	Head, LeftName string
	// Open is the one that counts. Merged and Closed are the latest of their kinds. Any may be nil.
	Open, Merged, Closed *forge.Pull
	// Others are open too, into other bases.
	Others []*forge.Pull
	// BelongsIn is where Open's base was merged, if the forge has moved Open elsewhere since.
	BelongsIn string
	// mergedHead is Merged's, as [stack.Pull] has it.
	mergedHead object.ID
}

// WasClosed reports whether the branch's last pull request was closed without being merged.
func (p BranchPulls) WasClosed() bool {
	return p.Closed != nil && (p.Merged == nil || p.Merged.Number < p.Closed.Number)
}

// A Survey is what a command wants to know of the server.
type Survey struct {
	Options
	// Branches lists those that matter. It is asked again of each amended snapshot, until it names no new one.
	Branches func(*stack.Snapshot) []*stack.Branch
	// WithLanded means that the list depends on what has landed, which is then looked for first.
	WithLanded bool
	// Shows means that the command only shows, and wants the status of each open pull request.
	Shows bool
	// All means that the command is about all of those, and not just the snapshot's subject.
	All bool
	// BaseNamed means that the user has named the subject's base, which picks among several pull requests.
	BaseNamed bool
	// Updates means that the command would update the subject's pull request, and has --base to say which.
	Updates bool
	// Counts, if set, says which of a branch's open pull requests may be chosen. merged is its last such, or nil.
	Counts func(b *stack.Branch, open, merged *forge.Pull) bool
}

// Ask connects, unless that is done, and returns the view with the server's word in it.
func (v View) Ask(ctx context.Context, s Survey) (_ View, err error) {
	if v.Server == nil {
		if v, err = v.connect(ctx, s); err != nil {
			return v, err
		}
	}
	ctx, v.Pulls = forge.NewReading(ctx), map[string]BranchPulls{}
	facts := stack.Server{DefaultBranch: v.Server.Repo.DefaultBranch, Pulls: map[string]stack.Pulls{}}
	for {
		if s.WithLanded {
			if err := v.FindLanded(ctx, s.Branches); err != nil {
				return v, err
			}
		}
		r := round{s, v}
		names := r.toAsk(s.Branches(v.Snapshot))
		if len(names) == 0 {
			return v, nil
		}
		for _, name := range names {
			if v.Pulls[name], err = r.pullsOf(ctx, name); err != nil {
				return v, err
			}
			facts.Pulls[name] = r.factsOf(ctx, name, v.Pulls[name])
		}
		amended, err := v.Snapshot.WithServer(ctx, v.Refs, facts)
		if err != nil {
			return v, err
		}
		v.Snapshot = amended
		if v, err = v.withOtherRepos(ctx); err != nil {
			return v, err
		}
	}
}

func (v View) connect(ctx context.Context, s Survey) (_ View, err error) {
	if v.Server, err = dial(ctx, v.Repo, v.Route, s.Options); err != nil {
		return v, err
	}
	if s.Shows {
		if err := v.readAhead(ctx, s.Branches(v.Snapshot)); err != nil {
			return v, err
		}
	}
	return v, v.Server.findRepos(ctx, v.Route)
}

// A round is the questions that one snapshot gives rise to.
type round struct {
	Survey
	View
}

// toAsk names some branches, and the bases that they are said to have, which may be gone.
// It leaves out those that were asked about.
func (r round) toAsk(branches []*stack.Branch) (names []string) {
	add := func(name string) {
		if _, asked := r.Pulls[name]; !asked && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, b := range branches {
		add(b.Name)
		bases := []string{b.Stored.Base()}
		if b.Pulls.Open != nil {
			bases = append(bases, b.Pulls.Open.Base)
		}
		for _, base := range bases {
			_, isTrunk := r.Snapshot.Trunks[base]
			if b.Parent == nil && base != "" && !isTrunk && base != r.Server.Repo.DefaultBranch {
				add(base)
			}
		}
	}
	return names
}

// pullsOf asks about one branch. One that was renamed keeps its former name on the remote
// only if it has a pull request under that name.
func (r round) pullsOf(ctx context.Context, name string) (BranchPulls, error) {
	b := r.Branch(name)
	if b == nil {
		return r.pullsUnder(ctx, &stack.Branch{Name: name}, name)
	}
	if b.Remote.Name == r.Server.Repo.DefaultBranch && !b.Record.IsCheckedOut() {
		return r.pullsUnder(ctx, b, name)
	}
	former, err := r.pullsUnder(ctx, b, b.Remote.Name)
	isOffered := r.All || b == r.Snapshot.Subject
	if err != nil || !b.Remote.Former || !isOffered || former.Open != nil || former.mergedHead == b.Tip {
		return former, err
	}
	own, err := r.pullsUnder(ctx, b, name)
	if own.Merged == nil {
		own.Merged, own.mergedHead = former.Merged, former.mergedHead
	}
	own.LeftName, own.Closed = former.Head, cmp.Or(own.Closed, former.Closed)
	return own, err
}

func (r round) pullsUnder(ctx context.Context, b *stack.Branch, head string) (BranchPulls, error) {
	repo := r.headRepo(b)
	found, err := r.Server.pullsFrom(ctx, forge.Head{Repo: repo, Branch: head})
	err = r.unlessGone(repo, err)
	pulls := BranchPulls{Head: head, Merged: found.Merged, Closed: found.Closed}
	if err == nil {
		isOut := func(p *forge.Pull) bool { return r.Counts != nil && !r.Counts(b, p, found.Merged) }
		pulls.Open, err = r.chooseOpen(b, slices.DeleteFunc(slices.Clone(found.Open), isOut))
		pulls.Others = slices.DeleteFunc(slices.Clone(found.Open), func(p *forge.Pull) bool { return p == pulls.Open })
	}
	if err == nil && pulls.Open != nil {
		pulls.BelongsIn, err = r.belongsIn(ctx, b, pulls.Open)
	}
	if err == nil && found.Merged != nil {
		pulls.mergedHead, err = r.mergedHead(ctx, b, found.Merged)
	}
	return pulls, err
}

// belongsIn sees through the forge's own move of a pull request to the default branch, which is nobody's word.
// It returns the branch in which the former base has ended up, or "".
func (r round) belongsIn(ctx context.Context, b *stack.Branch, open *forge.Pull) (string, error) {
	repo, base := r.Server.Repo, b.Stored.PullBase
	if !r.Server.Dialect.MovesChildrenToDefault || open.Base != repo.DefaultBranch ||
		b.Stored.PullRequest != open.Number {
		return "", nil
	}
	var merged []string
	for base != "" && base != repo.DefaultBranch && !stack.IsTrunk(r.Repo.Config, r.Refs, base) &&
		!slices.Contains(merged, base) {
		found, err := r.Server.pullsFrom(ctx, forge.Head{Repo: r.Route.Repo.Name, Branch: base})
		if err != nil {
			return "", err
		}
		if len(found.Open) > 0 || found.Merged == nil {
			break
		}
		merged, base = append(merged, base), found.Merged.Base
	}
	if len(merged) == 0 || base == repo.DefaultBranch {
		return "", nil
	}
	return base, nil
}

// unlessGone drops the error for a repository that only holds other branches than the subject, and is not to be found.
func (v View) unlessGone(repo forge.Name, err error) error {
	if forge.ReasonOf(err) == forge.NotFound && !repo.Equal(v.Route.HeadRepo) {
		return nil
	}
	return err
}

// chooseOpen picks among a branch's open pull requests, one for each base.
func (r round) chooseOpen(b *stack.Branch, pulls []*forge.Pull) (*forge.Pull, error) {
	base := b.Trunk.Name
	if b.Parent != nil {
		base = b.Parent.Remote.Name
	}
	if b == r.Snapshot.Subject && r.BaseNamed {
		base = r.Snapshot.Range().Branch
	}
	if i := slices.IndexFunc(pulls, func(p *forge.Pull) bool { return p.Base == base }); i >= 0 {
		return pulls[i], nil
	}
	recorded := slices.IndexFunc(pulls, func(p *forge.Pull) bool { return p.Number == b.Record.PullRequest })
	if recorded >= 0 && (b != r.Snapshot.Subject || !r.BaseNamed) {
		return pulls[recorded], nil
	}
	if len(pulls) > 1 && (r.All || b == r.Snapshot.Subject) {
		unclear := failure.Usage.Errorf("%s has %d open %ss, and none is into %s", b.Name, len(pulls),
			r.Server.Dialect.Noun, base)
		if r.Updates {
			return nil, unclear.Hint("name the base of the one to update, such as --base %s",
				phrase.Quote(pulls[0].Base))
		}
		return nil, unclear.Next("to go by the one into "+pulls[0].Base,
			advice.Zerg("pr", "--head", b.Name, "--base", pulls[0].Base))
	}
	return cmp.Or(pulls...), nil
}

// mergedHead returns the last commit of a merged pull request or, if that was changed elsewhere, the last
// of the branch's that it is known to have. After a squash or a rebase merge the base has neither, and this
// clone may not even have fetched it.
func (r round) mergedHead(ctx context.Context, b *stack.Branch, merged *forge.Pull) (object.ID, error) {
	head := merged.Commit()
	if head == "" || b.Tip == "" || head == b.Tip || r.Snapshot.Graph.Reach(b.Tip)[head] {
		return head, nil
	}
	known, err := r.Repo.ResolveCommit(ctx, string(head))
	if err == nil && known == "" && b.Record.PullRequest == merged.Number && r.Route.BaseRemote != "" {
		// It changed elsewhere before it was merged. It may have gained commits, or lost ours.
		_ = r.Repo.Download(ctx, r.Route.BaseRemote, string(head)) // if that fails, nothing is known
		known, err = r.Repo.ResolveCommit(ctx, string(head))
	}
	if known == "" {
		return head, err
	}
	if has, err := r.Repo.Contains(ctx, []object.ID{head}, b.Tip); has || err != nil {
		return b.Tip, err
	}
	if b.Record.PullRequest != merged.Number {
		return head, nil
	}
	store, done := odb.NewForReading(ctx, r.Repo)
	defer done()
	through, err := r.Snapshot.PullHeadSearch(store).RewrittenInto(ctx, b, head)
	return cmp.Or(through, head), err
}

// factsOf puts a branch's pull requests in the snapshot's terms.
func (r round) factsOf(ctx context.Context, name string, pulls BranchPulls) (facts stack.Pulls) {
	fact := func(p *forge.Pull, head object.ID) *stack.Pull {
		base, _ := r.NameHere(p.Base)
		return &stack.Pull{Number: p.Number, Base: base, BaseOnServer: p.Base, Head: head}
	}
	if pulls.Merged != nil {
		facts.Merged = fact(pulls.Merged, pulls.mergedHead)
	}
	open := pulls.Open
	if open == nil {
		return facts
	}
	record, body := stack.Recorded(r.Repo.Config, name), open.Body.String()
	if facts.Open = fact(open, open.Commit()); pulls.BelongsIn != "" {
		facts.Open.Base, _ = r.NameHere(pulls.BelongsIn)
		facts.Open.BaseOnServer = pulls.BelongsIn
	}
	facts.Open.Yours = record.PullRequest == open.Number && record.Whose != stack.SaidOthers
	facts.Open.Marked = compose.WithoutMarkers(body) != body
	b := r.Branch(name)
	if b == nil {
		return facts
	}
	below := slices.DeleteFunc(r.Snapshot.Graph.Between(b.Tip), func(id object.ID) bool { return id == b.Tip })
	facts.Open.Fork = compose.ForkAmong(open.Body, below)
	// Who the user is takes a request, so it is asked only where it may decide something.
	if !facts.Open.Yours && (b.Owner != stack.OwnerYou || r.All && b != r.Snapshot.Subject) {
		facts.Open.ByOthers = r.Server.IsOthers(ctx, open)
		facts.Open.Yours = b.Owner != stack.OwnerYou && r.Server.IsOwn(ctx, open)
	}
	return facts
}
