package sound

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"

	"gopkg.in/yaml.v3"

	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

func parsed(ok bool) *reading {
	r := newReading()
	if !ok {
		r.tally("errors", 1)
	}
	return r
}

func content(text linediff.Text) []byte { return bytes.TrimPrefix(text.Bytes(), []byte("\ufeff")) }

func readJSON(text linediff.Text, _ pieces) *reading { return parsed(json.Valid(content(text))) }

func readXML(text linediff.Text, _ pieces) *reading {
	decoder := xml.NewDecoder(bytes.NewReader(content(text)))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for {
		if _, err := decoder.Token(); err != nil {
			return parsed(errors.Is(err, io.EOF))
		}
	}
}

func readYAML(text linediff.Text, _ pieces) *reading {
	decoder := yaml.NewDecoder(bytes.NewReader(content(text)))
	for {
		if err := decoder.Decode(&yaml.Node{}); err != nil {
			return parsed(errors.Is(err, io.EOF))
		}
	}
}
