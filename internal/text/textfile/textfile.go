// Package textfile reads text files as people really save them, and writes
// files atomically.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxSize is the usual limit on a text that a person supplies.
const MaxSize = 1 << 20

// Reasons why a file is not usable text. No error repeats a file's contents.
var (
	ErrTooLarge = errors.New("text is too large")
	ErrEncoding = errors.New("text is neither UTF-8 nor UTF-16")
)

// Read decodes the file at path, which may hold up to limit bytes. One open
// decides between absent ([io/fs.ErrNotExist]) and unreadable.
func Read(path string, limit int) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	text, err := ReadFrom(f, limit)
	if errors.Is(err, ErrTooLarge) || errors.Is(err, ErrEncoding) {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return text, err
}

// ReadFrom decodes up to limit bytes from r.
func ReadFrom(r io.Reader, limit int) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return "", err
	}
	if len(data) > limit {
		return "", fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, limit)
	}
	return Decode(data)
}

// Decode returns data as UTF-8 with LF line ends and no byte order mark.
// A legacy code page cannot be told from its bytes, so it is refused.
func Decode(data []byte) (string, error) {
	text := string(data)
	if order := utf16Order(data); order != nil {
		if len(data)%2 != 0 {
			return "", fmt.Errorf("%w: it ends in half a UTF-16 character", ErrEncoding)
		}
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		text = string(utf16.Decode(units))
	}
	text = Newlines(strings.TrimLeft(text, "\ufeff"))
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", fmt.Errorf("%w (line %d); save it as UTF-8", ErrEncoding, number)
		}
	}
	return text, nil
}

// Newlines turns CRLF and lone CR into LF.
func Newlines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// utf16Order recognises UTF-16 by its byte order mark or, without one, by the
// zero half of a leading ASCII character.
func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case len(data) < 2:
		return nil
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), data[0] != 0 && data[1] == 0:
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), data[0] == 0 && data[1] != 0:
		return binary.BigEndian
	}
	return nil
}
