package object

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"hash/adler32"
	"hash/crc32"
	"io"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/klauspost/compress/zlib"
)

// Packed is an object as a pack holds it.
type Packed struct {
	ID       ID
	Type     plumbing.ObjectType
	Size     int
	Deflated []byte
}

var deflaters = sync.Pool{New: func() any {
	w, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // git's own level for new objects
	return w
}}

func deflate(data []byte) []byte {
	if len(data) < SmallObject {
		return stored(data)
	}
	var out bytes.Buffer
	w := deflaters.Get().(*zlib.Writer)
	defer deflaters.Put(w)
	w.Reset(&out)
	_, _ = w.Write(data) // a Buffer takes everything
	_ = w.Close()
	return out.Bytes()
}

// SmallObject is the size below which an object is not compressed. It then takes no
// more than the disk block of a loose one, and a reword needs no compressor's tables.
const SmallObject = 4096

// stored returns a zlib stream of one uncompressed block.
func stored(data []byte) []byte {
	out := binary.LittleEndian.AppendUint16([]byte{0x78, 0x01, 0x01}, uint16(len(data)))
	out = binary.LittleEndian.AppendUint16(out, ^uint16(len(data)))
	return binary.BigEndian.AppendUint32(append(out, data...), adler32.Checksum(data))
}

func inflate(data []byte) ([]byte, error) {
	r, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

// Pack compresses the object.
func (o Raw) Pack(id ID) Packed { return Packed{id, o.Type, len(o.Data), deflate(o.Data)} }

// Unpack is the inverse of [Raw.Pack].
func (p Packed) Unpack() (Raw, error) {
	data, err := inflate(p.Deflated)
	return Raw{p.Type, data}, err
}

// WritePack writes objects as a version 2 pack, and returns the pack's checksum,
// which names it, and the contents of its index.
func (f Format) WritePack(to io.Writer, objects []Packed) (name string, index []byte, err error) {
	sum := f.newHash()
	w := bufio.NewWriterSize(io.MultiWriter(to, sum), 64<<10)
	// A bufio.Writer keeps its first error for Flush.
	offset, _ := w.Write(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(objects))))
	entries := make([]indexEntry, len(objects))
	for i, o := range objects {
		header := []byte{byte(o.Type)<<4 | byte(o.Size&15)}
		if o.Size > 15 {
			header[0] |= 0x80
			header = binary.AppendUvarint(header, uint64(o.Size>>4))
		}
		crc := crc32.Update(crc32.ChecksumIEEE(header), crc32.IEEETable, o.Deflated)
		entries[i] = indexEntry{o.ID, crc, uint64(offset)}
		_, _ = w.Write(header)
		_, _ = w.Write(o.Deflated)
		offset += len(header) + len(o.Deflated)
	}
	if err := w.Flush(); err != nil {
		return "", nil, err
	}
	checksum := sum.Sum(nil)
	_, err = to.Write(checksum)
	return hex.EncodeToString(checksum), f.index(entries, checksum), err
}

type indexEntry struct {
	id     ID
	crc    uint32
	offset uint64
}

func (f Format) index(entries []indexEntry, packChecksum []byte) []byte {
	slices.SortFunc(entries, func(a, b indexEntry) int { return strings.Compare(string(a.id), string(b.id)) })
	var ids, crcs, offsets, largeOffsets []byte
	var counts [256]uint32
	for _, e := range entries {
		ids = e.id.appendRaw(ids)
		counts[ids[len(ids)-f.size()]]++
		crcs = binary.BigEndian.AppendUint32(crcs, e.crc)
		offset := uint32(e.offset)
		if e.offset > math.MaxInt32 {
			offset = 1<<31 | uint32(len(largeOffsets)/8)
			largeOffsets = binary.BigEndian.AppendUint64(largeOffsets, e.offset)
		}
		offsets = binary.BigEndian.AppendUint32(offsets, offset)
	}
	index, total := []byte("\xfftOc\x00\x00\x00\x02"), uint32(0)
	for _, count := range counts {
		total += count
		index = binary.BigEndian.AppendUint32(index, total)
	}
	index = slices.Concat(index, ids, crcs, offsets, largeOffsets, packChecksum)
	sum := f.newHash()
	sum.Write(index)
	return sum.Sum(index)
}
