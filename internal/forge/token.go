package forge

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// ErrNoToken is wrapped by the error of [Provider.FindToken] when no source has a token.
var ErrNoToken = errors.New("there is no token")

// HintWithoutToken ends the advice of that error. It is about `pr`.
const HintWithoutToken = "--dry-run and --save work without a token"

// Token is a credential. No verb of package fmt can print its value.
type Token struct {
	// Source says where it came from, such as "GH_TOKEN".
	Source string
	// OAuth means that it came from a login in the browser, and is not an access token.
	OAuth bool

	secret func() string
}

// NewToken wraps a credential that came from source.
func NewToken(value, source string) (Token, error) {
	value = strings.TrimSpace(value)
	if value == "" || strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return Token{}, failure.Auth.Errorf("the token from %s has characters that no token has", source).
			Hint("copy the token again, as a single line")
	}
	return Token{Source: source, secret: func() string { return value }}, nil
}

// Secret returns the value, for a request's header.
func (t Token) Secret() string { return t.secret() }

// Quote makes a server's words fit into one line of an error, without the token.
func (t Token) Quote(text string) string {
	const limit = 500
	// A stand-in such as "x" would blank out half of every message.
	if secret := t.secret(); len(secret) >= 6 {
		text = strings.ReplaceAll(text, secret, "***")
	}
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return text
}

// A TokenSource returns a token or "", and the name of the place that it looked in.
type TokenSource func(context.Context) (value, name string)

// FirstToken returns the token of the first source that has one. If none has, the error carries the hints.
func FirstToken(ctx context.Context, server Server, sources []TokenSource, hints ...string) (Token, error) {
	for _, source := range sources {
		if value, name := source(ctx); strings.TrimSpace(value) != "" {
			return NewToken(value, name)
		}
	}
	if err := ctx.Err(); err != nil {
		return Token{}, err
	}
	err := failure.Auth.Errorf("%w for %s", ErrNoToken, server.Host())
	for _, hint := range hints {
		err = err.Hint("%s", hint)
	}
	return Token{}, err.Hint(HintWithoutToken)
}

// FromVariables returns a source that reads the first environment variable that is set.
func FromVariables(names ...string) TokenSource {
	return func(context.Context) (string, string) {
		for _, name := range names {
			if value := os.Getenv(name); strings.TrimSpace(value) != "" {
				return value, name
			}
		}
		return "", ""
	}
}

// keyringTimeout leaves time to unlock a keyring.
const keyringTimeout = time.Minute

// FromTool returns a source that asks a forge's own tool, which can read the system's
// keyring. The tool is not shown the hidden variables, which it would print for any host.
// The settings, each NAME=VALUE, are added to its environment.
func FromTool(command, hidden []string, settings ...string) TokenSource {
	return func(ctx context.Context) (string, string) {
		ctx, cancel := context.WithTimeout(ctx, keyringTimeout)
		defer cancel()
		cmd := exec.CommandContext(ctx, command[0], command[1:]...)
		cmd.WaitDelay = time.Second
		cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
			name, _, _ := strings.Cut(pair, "=")
			return slices.Contains(hidden, name)
		})
		cmd.Env = append(cmd.Env, settings...)
		out, err := cmd.Output()
		if err != nil { // not installed, or not logged in
			return "", ""
		}
		return string(out), "`" + strings.Join(command[:3], " ") + "`"
	}
}

// Getenv returns the value of the first of the variables that is set.
func Getenv(names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			return value
		}
	}
	return ""
}
