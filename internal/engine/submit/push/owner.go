package push

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// checkOwner refuses a forced push that is not the user's to make. A trunk is never forced.
// Other people's commits are replaced only on a branch with an open pull request, where they see it.
func (p Pusher) checkOwner(ctx context.Context, o offer.Offer, theirs object.ID, landed bool) error {
	where := p.Destination(o.Head)
	if o.Place.Owner == stack.OwnerTrunk {
		return p.keepPublished(failure.Moved.Errorf("%s is a trunk, and is never force-pushed", where), o)
	}
	if o.Open != nil || landed || p.ForAuthors {
		return nil
	}
	others, err := p.othersReplaced(ctx, o, theirs)
	if err != nil || len(others) == 0 {
		return err
	}
	noun := p.Route.Dialect.Noun
	refusal := failure.Moved.Errorf("%s has no open %s, and a forced push would replace other people's commits: %s",
		where, noun, phrase.Some(others))
	if o.Place.Owner != stack.OwnerYou {
		return p.keepPublished(refusal, o)
	}
	first := p.Commands.Call.Beside("pr").With("--no-push")
	if o.Branch != p.Commands.Current {
		first = first.With("--head", o.Branch)
	}
	return refusal.Next("to open the "+noun+" first, so that they see the push", first, p.Commands.Again())
}

// keepPublished offers the way on that leaves a shared branch as it is.
func (p Pusher) keepPublished(refusal *failure.Error, o offer.Offer) error {
	return refusal.Next("to offer your version as a branch of your own",
		advice.Git("switch", "--no-track", "-c", p.freeName(o), o.Branch))
}

// othersReplaced names the commits by other people that a forced push would take off the remote branch.
func (p Pusher) othersReplaced(ctx context.Context, o offer.Offer, theirs object.ID) (labels []string, err error) {
	graph, err := p.Repo.ReadGraph(ctx, []object.ID{theirs}, append(o.Place.Divergence(theirs).Base, o.Tip))
	if err != nil {
		return nil, err
	}
	allYours := p.Repo.Config.AuthorEmail() == "" && o.Place.Owner == stack.OwnerYou // for want of an address
	ids := slices.DeleteFunc(graph.Between(theirs), func(id object.ID) bool {
		return allYours || p.Repo.Config.IsUser(graph.AuthorEmail(id))
	})
	if len(ids) == 0 {
		return nil, nil
	}
	commits, err := p.Repo.Commits(ctx, ids)
	for _, c := range commits {
		labels = append(labels, c.Label())
	}
	return labels, err
}
