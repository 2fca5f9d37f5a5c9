package request

import (
	"encoding/json"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/git"
)

// kinds gives each type the name that it is stored under. A name never changes.
func kinds() map[string]kind {
	return map[string]kind{
		"tidy":               kindOf[Tidy](),
		"squash":             kindOf[Squash](),
		"squashAll":          kindOf[SquashAll](),
		"squashMarked":       kindOf[SquashMarked](),
		"squashRelated":      kindOf[SquashRelated](),
		"squashSmall":        kindOf[SquashSmall](),
		"reorder":            kindOf[Reorder](),
		"reorderByArea":      kindOf[ReorderByArea](),
		"reword":             kindOf[Reword](),
		"rewordConventional": kindOf[RewordConventional](),
		"split":              kindOf[Split](),
		"splitHunks":         kindOf[SplitHunks](),
		"splitByDir":         kindOf[SplitByDir](),
		"absorb":             kindOf[Absorb](),
		"absorbInto":         kindOf[AbsorbInto](),
		"shape":              kindOf[Shape](),
		"edit":               kindOf[Edit](),
		"todo":               kindOf[Todo](),
		"apply":              kindOf[Apply](),
		"drop":               kindOf[Drop](),
		"dropPaths":          kindOf[DropPaths](),
		"move":               kindOf[Move](),
		"splitStack":         kindOf[SplitStack](),
		"sync":               kindOf[Sync](),
		"new":                kindOf[New](),
		"walk":               kindOf[Walk](),
		"onto":               kindOf[Onto](),
		"editStack":          kindOf[EditStack](),
		"backport":           kindOf[Backport](),
		"undo":               kindOf[Undo](),
		"planned":            kindOf[Planned](),
	}
}

type kind struct {
	has    func(Request) bool
	decode func(arguments []byte) (Request, error)
}

func kindOf[T Request]() kind {
	return kind{
		has: func(r Request) bool { _, ok := r.(T); return ok },
		decode: func(arguments []byte) (Request, error) {
			var r T
			err := json.Unmarshal(arguments, &r)
			return r, err
		},
	}
}

// Stored is a request that JSON can hold.
type Stored struct{ Request }

type tagged struct {
	Kind      string          `json:"kind"`
	Arguments json.RawMessage `json:"arguments"`
}

// UnknownKindError is a stored request of a kind that only a later version has.
type UnknownKindError struct{ Kind string }

func (e *UnknownKindError) Error() string { return fmt.Sprintf("unknown kind of request %q", e.Kind) }

// MarshalJSON writes the kind and the arguments.
func (s Stored) MarshalJSON() ([]byte, error) {
	arguments, err := json.Marshal(s.Request)
	if err != nil {
		return nil, err
	}
	for name, k := range kinds() {
		if k.has(s.Request) {
			return json.Marshal(tagged{name, arguments})
		}
	}
	return nil, fmt.Errorf("a request of type %T has no name to be stored under", s.Request)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (s *Stored) UnmarshalJSON(data []byte) error {
	var t tagged
	err := json.Unmarshal(data, &t)
	if err != nil {
		return err
	}
	k, known := kinds()[t.Kind]
	if !known {
		return &UnknownKindError{t.Kind}
	}
	s.Request, err = k.decode(t.Arguments)
	return err
}

// Paths are names of files, which need not be UTF-8 and are stored byte for byte.
type Paths []string

// MarshalJSON writes each path as a [git.Name].
func (p Paths) MarshalJSON() ([]byte, error) {
	names := make([]git.Name, len(p))
	for i, path := range p {
		names[i] = git.Name(path)
	}
	return json.Marshal(names)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (p *Paths) UnmarshalJSON(data []byte) error {
	var names []git.Name
	err := json.Unmarshal(data, &names)
	*p = nil
	for _, name := range names {
		*p = append(*p, string(name))
	}
	return err
}
