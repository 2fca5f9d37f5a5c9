// Package object owns git's object formats: ids, commits, trees and packs.
//
// Object types and file modes are go-git's. Commits and trees are kept as the
// bytes git wrote, because go-git's codecs know only SHA-1 and do not round-trip
// every header, time zone or legacy mode.
package object

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

// ID is a full object id in lower-case hex. The empty ID names no object.
type ID string

// ParseID checks that s is a full SHA-1 or SHA-256 id.
func ParseID(s string) (ID, error) {
	if len(s) != 2*sha1.Size && len(s) != 2*sha256.Size || strings.Trim(s, "0123456789abcdef") != "" {
		return "", fmt.Errorf("%.70q is not a full object id", s)
	}
	return ID(s), nil
}

// Short abbreviates the id for people.
func (id ID) Short() string { return string(id[:min(len(id), 7)]) }

func (id ID) appendRaw(b []byte) []byte {
	b, _ = hex.AppendDecode(b, []byte(id)) // an ID is hex by construction
	return b
}

// Format is a repository's hash algorithm.
type Format string

// The formats, as git names them.
const (
	SHA1   Format = "sha1"
	SHA256 Format = "sha256"
)

func (f Format) size() int {
	if f == SHA256 {
		return sha256.Size
	}
	return sha1.Size
}

func (f Format) newHash() hash.Hash {
	if f == SHA256 {
		return sha256.New()
	}
	return sha1.New()
}

// Raw is an object's type and contents.
type Raw struct {
	Type plumbing.ObjectType
	Data []byte
}

func (o Raw) header() []byte { return fmt.Appendf(nil, "%s %d\x00", o.Type, len(o.Data)) }

// Hash returns the id of an object.
func (f Format) Hash(o Raw) ID {
	h := f.newHash()
	h.Write(o.header())
	h.Write(o.Data)
	return ID(hex.EncodeToString(h.Sum(nil)))
}

var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// HashBlob returns the id of a blob of a known size. It keeps none of the contents in memory.
func (f Format) HashBlob(contents io.Reader, size int64) (ID, error) {
	buffer := buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buffer)
	h := f.newHash()
	fmt.Fprintf(h, "%s %d\x00", plumbing.BlobObject, size)
	_, err := io.CopyBuffer(h, io.LimitReader(contents, size+1), buffer[:]) // a byte too many gives another id
	return ID(hex.EncodeToString(h.Sum(nil))), err
}

// EmptyTree returns the id of the tree with no entries.
func (f Format) EmptyTree() ID { return f.Hash(Raw{Type: plumbing.TreeObject}) }
