package stress

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// TestTeam has two or three people work on shared stacks, with git, git-zerg and a forge, and checks
// every command of ours against what they meant.
//
//	team_test.go          plans a seed's steps, plays them, and shrinks a failure
//	team_world_test.go    the clones, the remote and the forge, and how a command is run
//	team_oracle_test.go   what must hold, from the files alone
//	team_*_steps_test.go  the steps; a new file adds more with addStep
//
// ZERG_TEST_SEEDS=100-159 plays those seeds, and ZERG_TEST_SHRINK=1 cuts a failure down to the steps that matter.
func TestTeam(t *testing.T) {
	t.Parallel()
	first, last := 0, gittest.Scale(4)-1
	if seeds := os.Getenv("ZERG_TEST_SEEDS"); seeds != "" {
		if n, _ := fmt.Sscanf(seeds, "%d-%d", &first, &last); n == 0 {
			t.Fatalf("ZERG_TEST_SEEDS is %q, want FIRST-LAST", seeds)
		} else if n == 1 {
			last = first
		}
	}
	var played, asked, checked atomic.Int32
	for seed := first; seed <= last; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			plan := planTeam(seed)
			w := playTeam(t, seed, plan)
			played.Add(1)
			asked.Add(min(w.questions, 1))
			checked.Add(w.checks)
			if w.fault == nil {
				return
			}
			if os.Getenv("ZERG_TEST_SHRINK") != "" {
				w = shrink(t, seed, plan, w)
			}
			t.Errorf("%s: %s\n%s", w.fault.kind, w.fault.detail, strings.Join(w.story, "\n"))
		})
	}
	t.Cleanup(func() {
		t.Logf("%d sequences, %d with a question, %d branches checked", played.Load(), asked.Load(), checked.Load())
		if checked.Load() < played.Load() && !t.Failed() {
			t.Error("the sequences gave the oracle next to nothing to check")
		}
		if played.Load() >= 200 && asked.Load()*10 >= played.Load() { // fewer tell nothing of a rate
			t.Error("a question has to be rarer than one sequence in ten")
		}
	})
}

// teamStep is something that a person or the forge may do. One that does not fit the moment does nothing.
type teamStep struct {
	name   string
	weight int
	play   func(w *world, p *person)
}

var teamSteps []teamStep

// addStep registers a step: var _ = addStep("name", 3, func(w *world, p *person) { ... }).
// Committing has a weight of 24.
func addStep(name string, weight int, play func(w *world, p *person)) teamStep {
	teamSteps = append(teamSteps, teamStep{name, weight, play})
	slices.SortFunc(teamSteps, func(a, b teamStep) int { return cmp.Compare(a.name, b.name) })
	return teamStep{name, weight, play}
}

// turn is a step with dice of its own, so that it does much the same when others are left out.
type turn struct {
	teamStep
	number int
	dice   uint64
}

func planTeam(seed int) (plan []turn) {
	const length = 32
	r := rand.New(rand.NewPCG(uint64(seed), 1))
	var urn []teamStep
	for _, s := range teamSteps {
		// Each team has its habits: it leaves out some of the rare steps, and is fond of others.
		if s.weight < 8 {
			s.weight *= r.IntN(3)
		}
		urn = append(urn, slices.Repeat([]teamStep{s}, s.weight)...)
	}
	fixed := map[int]string{0: "branch", 1: "commit", 2: "pr", 3: "join", length - 2: "sync", length - 1: "sync"}
	for n := range length {
		s := urn[r.IntN(len(urn))]
		if i := slices.IndexFunc(teamSteps, func(s teamStep) bool { return s.name == fixed[n] }); i >= 0 {
			s = teamSteps[i]
		}
		plan = append(plan, turn{s, n + 1, r.Uint64()})
	}
	return plan
}

// playTeam plays the turns up to the first fault.
func playTeam(t *testing.T, seed int, plan []turn) (w *world) {
	w = newWorld(t, seed)
	defer func() {
		w.close()
		if caught := recover(); caught != nil && w.fault == nil {
			panic(caught)
		}
	}()
	for _, turn := range plan {
		w.turn, w.Rand = turn.number, rand.New(rand.NewPCG(turn.dice, 2))
		who := w.people[w.IntN(len(w.people))]
		if turn.number <= 4 { // the first opens a pull request, and the second joins in
			who = w.people[turn.number/4]
		}
		turn.play(w, who)
	}
	return w
}

// shrink leaves out one turn after another, for as long as the same kind of fault remains.
func shrink(t *testing.T, seed int, plan []turn, failed *world) *world {
	plan = slices.DeleteFunc(plan, func(turn turn) bool { return turn.number > failed.turn })
	for i := len(plan) - 2; i >= 0; i-- {
		fewer := slices.Delete(slices.Clone(plan), i, i+1)
		if w := playTeam(t, seed, fewer); w.fault != nil && w.fault.kind == failed.fault.kind {
			plan, failed = fewer, w
		}
	}
	return failed
}
