package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// TestCommandsAgreeOnGeneratedStacks holds that every command gives a branch the parent and the commits that it
// was made with, and that a sync which moves nothing changes no answer.
func TestCommandsAgreeOnGeneratedStacks(t *testing.T) {
	t.Parallel()
	for seed := range gittest.Scale(6) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			s := growStack(t, seed)
			if s.stale {
				s.wantAgreement("while a sync is needed")
				s.git("zerg", "sync", "--all")
			}
			s.wantAgreement("before a sync that moves nothing")
			before := s.repo.Git("for-each-ref", "refs/heads")
			s.git("zerg", "sync", "--all")
			if after := s.repo.Git("for-each-ref", "refs/heads"); after != before {
				t.Fatalf("the sync moved a branch:\n%s\nwas:\n%s\n%s", after, before, s.recipe())
			}
			s.wantAgreement("after a sync that moved nothing")
		})
	}
}

// grownStack is a generated repository, with the truth about its branches.
type grownStack struct {
	t        *testing.T
	repo     *gittest.Repo
	branches []grownBranch // those to ask about, parents first
	served   []string      // the branches that the server has
	stale    bool          // a parent has changed, so a sync has work to do
	steps    []string
}

type grownBranch struct {
	name, parent string
	subjects     []string
}

// growStack takes the kind of ground and of clone from the seed itself, so that any sixteen seeds in a row
// cover each pair. The rest is random.
func growStack(t *testing.T, seed int) *grownStack {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	ground := []string{"main", "main", "develop", "wombat"}[seed%4] // a second trunk, and a colleague's branch
	kind := []string{"local", "pushed", "amended", "cloned"}[seed/4%4]

	server := gittest.New(t, "--bare")
	s := &grownStack{t: t, repo: gittest.New(t), served: []string{"main", ground}}
	s.git("remote", "add", "origin", server.Dir)
	s.git("config", "zerg.repo", scriptRepo)
	s.commit("start")
	s.git("push", "-qu", "origin", "main")
	s.git("remote", "set-head", "origin", "main")
	start := ground
	if ground != "main" {
		s.publish(ground, "main", ground)
		if random.IntN(2) == 0 {
			s.git("switch", "-q", ground)
		} else {
			start = "origin/" + ground
		}
	}
	for i := range 2 + random.IntN(3) {
		b := grownBranch{name: fmt.Sprintf("part-%d%d", random.IntN(10), i), parent: ground}
		if i > 0 {
			b.parent = s.branches[max(0, i-1-random.IntN(3)/2)].name // mostly a chain, and at times a tree
			start = b.parent
		}
		s.git("switch", "-qc", b.name, start)
		for n := range 1 + random.IntN(2) {
			b.subjects = append(b.subjects, s.commit(fmt.Sprintf("%s-%d", b.name, n)))
		}
		s.branches = append(s.branches, b)
		if kind == "pushed" || kind == "cloned" || kind == "amended" && seed%2 == 0 {
			s.git("push", "-qu", "origin", b.name)
			s.served = append(s.served, b.name)
		}
		if random.IntN(4) == 0 {
			s.git("zerg", "sync") // leaves records of the branches so far
		}
	}
	switch kind {
	case "amended":
		s.amend(s.branches[1+random.IntN(len(s.branches)-1)].parent)
	case "cloned":
		s.cloneAgain(server.Dir, random)
	}
	if random.IntN(3) == 0 {
		s.publish(ground, "origin/"+ground, "later")
		s.stale = true
	}
	// Asking is what takes the time: the last branch, and one other.
	for len(s.branches) > 2 {
		i := random.IntN(len(s.branches) - 1)
		s.branches = slices.Delete(s.branches, i, i+1)
	}
	return s
}

// publish has a colleague push a commit to a branch.
func (s *grownStack) publish(name, start, file string) {
	s.git("switch", "-q", "--detach", start)
	mine := s.repo.Env
	s.repo.Env = append(slices.Clone(mine), "GIT_AUTHOR_NAME=Bob", "GIT_AUTHOR_EMAIL=bob@example.com",
		"GIT_COMMITTER_NAME=Bob", "GIT_COMMITTER_EMAIL=bob@example.com")
	s.commit(file)
	s.repo.Env = mine
	// A push to the URL leaves no trace here, so the branch arrives by a fetch.
	s.git("push", "-q", s.repo.Git("remote", "get-url", "origin"), "HEAD:refs/heads/"+name)
	s.git("fetch", "-q")
}

func (s *grownStack) amend(branch string) {
	s.git("switch", "-q", branch)
	s.repo.Write("amendment", "1\n")
	s.git("add", "amendment")
	s.git("commit", "-q", "--amend", "--no-edit")
	s.stale = true
}

// cloneAgain goes on in a clone that has the last branch, and some of the others.
func (s *grownStack) cloneAgain(url string, random *rand.Rand) {
	s.repo = gittest.At(s.t, s.t.TempDir())
	s.git("clone", "-q", "-c", "zerg.repo="+scriptRepo, url, ".")
	last := s.branches[len(s.branches)-1].name
	s.branches = slices.DeleteFunc(s.branches, func(b grownBranch) bool {
		return b.name != last && random.IntN(2) == 0
	})
	for _, b := range s.branches {
		s.git("switch", "-q", b.name)
	}
}

func (s *grownStack) wantAgreement(when string) {
	for _, b := range s.branches {
		s.repo.Git("switch", "-q", b.name)
		wrong, err := disagreements(s.run, b.name, b.parent, b.subjects, slices.Contains(s.served, b.parent))
		if err != nil || len(wrong) > 0 {
			s.t.Fatalf("%s, want %s on %s with %q, but (%v):\n%s\n%s",
				when, b.name, b.parent, b.subjects, err, strings.Join(wrong, "\n"), s.recipe())
		}
	}
}

// commit adds a file, and returns the subject.
func (s *grownStack) commit(file string) string {
	s.steps = append(s.steps, "commit "+file)
	s.repo.Commit("Add "+file, file, file+"\n")
	return "Add " + file
}

// git runs a step of the recipe.
func (s *grownStack) git(args ...string) {
	s.steps = append(s.steps, "git "+strings.Join(args, " "))
	s.run(args...)
}

func (s *grownStack) run(args ...string) string {
	var stderr strings.Builder
	cmd := s.repo.Command("git", args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("git %s, on %s: %v\n%s%s\n%s",
			strings.Join(args, " "), s.repo.Git("branch", "--show-current"), err, out, &stderr, s.recipe())
	}
	return string(out)
}

func (s *grownStack) recipe() string { return "made by: " + strings.Join(s.steps, "; ") }
