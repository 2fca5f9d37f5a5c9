package main

import "testing"

// `make mutate` is slow. This tells at once when a guard's code has been reworded.
func TestEveryMutationStillApplies(t *testing.T) {
	t.Chdir("../../..")
	for _, m := range mutations {
		if _, err := m.apply(); err != nil || m.old == m.new || m.symptom == "" {
			t.Errorf("bring %q up to date in internal/tools/mutate: %v", m.name, err)
		}
	}
}
