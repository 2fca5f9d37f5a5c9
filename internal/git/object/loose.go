package object

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/klauspost/compress/zlib"
)

// Loose returns the object as the contents of a loose object file.
func (o Raw) Loose() []byte {
	var file bytes.Buffer
	w := objfile.NewWriter(&file)
	if w.WriteHeader(o.Type, int64(len(o.Data))) == nil {
		_, _ = w.Write(o.Data) // a Buffer takes everything
	}
	_ = w.Close()
	return file.Bytes()
}

// ParseLoose is the inverse of [Raw.Loose]. It refuses more than limit bytes,
// which go-git's reader cannot do for the header.
func ParseLoose(file []byte, limit int64) (Raw, error) {
	r, err := zlib.NewReader(bytes.NewReader(file))
	if err != nil {
		return Raw{}, err
	}
	all, err := io.ReadAll(io.LimitReader(r, limit))
	if err != nil {
		return Raw{}, err
	}
	header, data, _ := bytes.Cut(all, []byte{0})
	name, _, _ := strings.Cut(string(header), " ")
	kind, err := plumbing.ParseObjectType(name)
	o := Raw{kind, data}
	if err != nil || kind.IsDelta() || !bytes.HasPrefix(all, o.header()) {
		return Raw{}, errors.New("malformed or oversized loose object")
	}
	return o, nil
}
