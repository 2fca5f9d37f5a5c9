package odb

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// freshObject is an object that the repository may lack. It is compressed once,
// by the first goroutine that needs it, and its raw bytes are then freed.
type freshObject struct {
	id          object.ID
	kind        plumbing.ObjectType
	packed      func() object.Packed
	quarantined bool
}

func newFreshObject(id object.ID, o object.Raw) *freshObject {
	return &freshObject{id: id, kind: o.Type, packed: sync.OnceValue(func() object.Packed { return o.Pack(id) })}
}

// backlog is how many objects may wait for the packer, and so hold raw bytes.
const backlog = 256

// packSoon has an object compressed on another core while we go on merging. If
// that core is behind, we compress it ourselves.
func (s *Store) packSoon(o *freshObject) {
	if s.packer == nil {
		s.packer = make(chan *freshObject, backlog)
		go func(queue <-chan *freshObject) {
			for o := range queue {
				o.packed()
			}
		}(s.packer)
	}
	select {
	case s.packer <- o:
	default:
		o.packed()
	}
}

// packAll compresses, on all cores, those of the objects that still need it.
func packAll(objects []*freshObject) []object.Packed {
	packed := make([]object.Packed, len(objects))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 1+len(objects)/64) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(objects)); i = next.Add(1) - 1 {
				packed[i] = objects[i].packed()
			}
		})
	}
	workers.Wait()
	return packed
}
