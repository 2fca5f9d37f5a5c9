package forge

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// ghTimeout leaves time to unlock a keyring.
const ghTimeout = time.Minute

// ErrNoToken is wrapped by the error of [FindToken] when no source has a token.
var ErrNoToken = errors.New("there is no token")

// Token is a credential. No verb of package fmt can print its value.
type Token struct {
	// Source says where it came from, such as "GH_TOKEN".
	Source string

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

func (t Token) redact(text string) string {
	// A stand-in such as "x" would blank out half of every message.
	if secret := t.secret(); len(secret) >= 6 {
		return strings.ReplaceAll(text, secret, "***")
	}
	return text
}

// FindToken returns the token for api, from where gh would take it. GH_TOKEN
// and GITHUB_TOKEN are for GitHub's own hosts. They go to another only if the
// user gave its address and has no token that is meant for it.
func FindToken(ctx context.Context, api API) (Token, error) {
	fromEnv := func(name string) tokenSource { return tokenSource{name, func() string { return os.Getenv(name) }} }
	stored, loggedIn := ghHosts()[api.Host]
	general := []tokenSource{fromEnv("GH_TOKEN"), fromEnv("GITHUB_TOKEN")}
	sources := general
	if !isCloud(api.Host) {
		sources = []tokenSource{fromEnv("GH_ENTERPRISE_TOKEN"), fromEnv("GITHUB_ENTERPRISE_TOKEN")}
		if api.given && !loggedIn {
			sources = append(sources, general...)
		}
	}
	sources = append(sources,
		tokenSource{"gh's hosts.yml", func() string { return stored }},
		tokenSource{"`gh auth token`", func() string { return askGH(ctx, api.Host) }})
	if api.given && loggedIn {
		sources = append(sources, general...)
	}
	for _, source := range sources {
		if value := source.read(); strings.TrimSpace(value) != "" {
			return NewToken(value, source.name)
		}
	}
	if err := ctx.Err(); err != nil {
		return Token{}, err
	}
	variable := sources[0].name
	if api.given {
		variable = "GH_TOKEN"
	}
	return Token{}, failure.Auth.Errorf("%w for %s", ErrNoToken, api.Host).
		Hint("set %s, or run `gh auth login --hostname %s`", variable, api.Host).
		Hint("--dry-run and --save work without a token")
}

type tokenSource struct {
	name string
	read func() string
}

// askGH returns the token in gh's keyring, or "" if there is none or no gh.
func askGH(ctx context.Context, host string) string {
	ctx, cancel := context.WithTimeout(ctx, ghTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname", host)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return string(out)
}

// ghHosts returns the hosts that gh is logged in to, each with its token if
// that is stored in the file and not in a keyring.
func ghHosts() map[string]string {
	text, _ := textfile.Read(filepath.Join(ghConfigDir(), "hosts.yml"), textfile.MaxSize)
	return parseGHHosts(text)
}

// parseGHHosts reads the two levels of YAML that matter, in the form that gh
// writes. Deeper levels hold the tokens of accounts that are not active.
func parseGHHosts(text string) map[string]string {
	hosts := map[string]string{}
	host, level := "", 0
	for line := range strings.Lines(text) {
		entry := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " "))
		switch {
		case entry == "" || entry[0] == '#':
		case indent == 0:
			host, level = strings.ToLower(strings.Trim(strings.TrimSuffix(entry, ":"), `"'`)), 0
			if isHost(host) && strings.HasSuffix(entry, ":") {
				hosts[host] = ""
			}
		case level == 0 || indent == level:
			level = indent
			token, isToken := strings.CutPrefix(entry, "oauth_token:")
			if _, known := hosts[host]; known && isToken {
				hosts[host] = strings.Trim(token, ` "'`)
			}
		}
	}
	return hosts
}

func ghConfigDir() string {
	if dir := os.Getenv("GH_CONFIG_DIR"); dir != "" {
		return dir
	}
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "gh")
	}
	if dir := os.Getenv("AppData"); dir != "" && runtime.GOOS == "windows" {
		return filepath.Join(dir, "GitHub CLI")
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return os.DevNull // a relative path would let a repository name hosts
	}
	return filepath.Join(home, ".config", "gh")
}
