// Package textfile reads text files as people really save them, and writes
// files atomically.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the usual limit on a text that a person supplies.
const MaxSize = 1 << 20

// Reasons why a file is not usable text. No error repeats a file's contents.
var (
	ErrTooLarge = errors.New("text is too large")
	ErrEncoding = errors.New("text is neither UTF-8 nor UTF-16 with a byte order mark")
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
// It never guesses: a legacy code page, or UTF-16 without the mark, is refused.
func Decode(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrEncoding, err)
	}
	text := Newlines(strings.TrimLeft(string(data), "\ufeff"))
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
