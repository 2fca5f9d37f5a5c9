// Package commits writes the commits of a new history, given the plan and the
// trees that a runner made. It is the one place that decides what a rewritten
// commit keeps, whichever runner ran.
package commits

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// Writer writes commits to a store.
type Writer struct {
	Store     *odb.Store
	Format    object.Format
	Committer object.Ident
	Sign      git.Signer // nil leaves new commits unsigned
	// SignAgain, if set, gives the signer for a commit that is made of a signed one. That may be nil.
	SignAgain func() (git.Signer, error)
	// Published are commits of a remote. One that differs from a new commit only in
	// its committer takes its place, which spares a forced push.
	Published []*object.Commit
}

// History is the outcome of a plan.
type History struct {
	// Commits holds the commit of each group.
	Commits map[*plan.Group]*object.Commit
	// Places says where a ref to an old commit belongs now: on the newest commit
	// made from it or its ancestors, so that the ref loses none of their work.
	Places map[object.ID]object.ID
	// Rewritten pairs every changed commit with those that now hold its work, oldest first.
	Rewritten []Rewritten
}

// Write builds the history. A stretch that has no trees keeps its own.
func (w Writer) Write(p *plan.Plan, trees map[*plan.Stretch][]object.ID) (*History, error) {
	h := &History{Commits: map[*plan.Group]*object.Commit{}, Places: map[object.ID]object.ID{}}
	for _, s := range p.Stretches {
		line := []object.ID{h.place(s.Onto())}
		reach := map[*object.Commit]int{} // how far along line a commit's work goes
		for i, g := range s.Groups {
			tree := g.Lead.Tree
			if trees[s] != nil {
				tree = trees[s][i]
			}
			c, err := w.commit(g, tree, h.parents(g.Lead, line[i]))
			if err != nil {
				return nil, err
			}
			h.record(g, c)
			line, reach[p.Anchor(g)] = append(line, c.ID), i+1
		}
		furthest := 0
		for _, c := range s.Commits {
			furthest = max(furthest, reach[c])
			h.Places[c.ID] = line[furthest]
		}
	}
	return h, nil
}

func (h *History) place(id object.ID) object.ID { return cmp.Or(h.Places[id], id) }

func (h *History) parents(old *object.Commit, first object.ID) []object.ID {
	if first == "" {
		return nil
	}
	parents := []object.ID{first}
	for _, id := range old.Parents[1:] {
		if id = h.place(id); !slices.Contains(parents, id) {
			parents = append(parents, id)
		}
	}
	return parents
}

func (h *History) record(g *plan.Group, c *object.Commit) {
	h.Commits[g] = c
	for _, source := range g.Sources() {
		if source.KnownAs() != c.ID {
			h.Rewritten = append(h.Rewritten, Rewritten{Old: source.KnownAs(), New: c.ID})
		}
	}
}

// commit reuses the lead if nothing about it changes, signature and all.
func (w Writer) commit(g *plan.Group, tree object.ID, parents []object.ID) (*object.Commit, error) {
	c := *g.Lead
	c.SetText(g.Text())
	if c.Restates == "" && tree == c.Tree && slices.Equal(parents, c.Parents) && c.Message == g.Lead.Message {
		return g.Lead, nil
	}
	sign, err := w.signerOf(g)
	if err != nil {
		return nil, err
	}
	for _, p := range w.Published {
		same := p.Tree == tree && slices.Equal(p.Parents, parents) && p.Author == c.Author && p.Message == c.Message
		if same && (p.Signed || sign == nil) {
			return p, nil
		}
	}
	if len(c.Message) > textfile.MaxSize {
		return nil, failure.Usage.Errorf("the new message of %s would be above the limit of 1 MiB", g.Lead.Label()).
			Hint("give a shorter one with -m")
	}
	c.Tree, c.Parents, c.Signed, c.Restates = tree, parents, sign != nil, ""
	c.SetCommitter(w.Committer)
	c.Extra = slices.DeleteFunc(slices.Clone(c.Extra), func(h object.Header) bool {
		// A merged tag is a signature too, of a parent that may be gone.
		return h.Key == "mergetag" && !slices.ContainsFunc(parents, func(id object.ID) bool {
			return strings.HasPrefix(h.Value, "object "+string(id))
		})
	})
	if sign != nil {
		signature, err := sign(c.Encode())
		if err != nil {
			return nil, err
		}
		c.Extra = append(c.Extra, object.Header{Key: w.Format.SignatureHeader(), Value: signature})
	}
	return w.Store.PutCommit(c), nil
}

// signerOf returns what signs a group's commit, or nil.
func (w Writer) signerOf(g *plan.Group) (git.Signer, error) {
	if w.Sign != nil || w.SignAgain == nil {
		return w.Sign, nil
	}
	for _, source := range g.Sources() {
		old, err := w.Store.Commit(source.KnownAs())
		if err != nil {
			return nil, err
		}
		if old.Signed {
			return w.SignAgain()
		}
	}
	return nil, nil
}
