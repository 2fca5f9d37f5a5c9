package edit

import (
	"slices"
	"testing"
)

func TestNewOrder(t *testing.T) {
	for _, test := range []struct {
		name     string
		owners   [][]int
		branches int
		want     []int
	}{
		{"the same order", [][]int{{0}, {0}, {1}}, 2, nil},
		{"two swapped", [][]int{{1}, {0}, {0}}, 2, []int{1, 0}},
		{"the top goes to the bottom", [][]int{{2}, {0}, {1}}, 3, []int{2, 0, 1}},
		{"swapped, and squashed within a branch", [][]int{{1, 1}, {0}}, 2, []int{1, 0}},
		{"interleaved", [][]int{{1}, {0}, {1}}, 2, nil},
		{"squashed across branches", [][]int{{1}, {0, 1}}, 2, nil},
		{"one has lost all its commits", [][]int{{2}, {0}}, 3, nil},
		{"no commits", nil, 1, nil},
	} {
		if got := newOrder(test.owners, test.branches); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}
