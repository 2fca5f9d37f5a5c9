package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// Config is git's config from every scope, in the order that git read it.
type Config struct {
	entries []configEntry
	// A repository with thousands of branches has thousands of keys.
	values      map[string][]string
	subsections map[string][]string
	sections    map[string][]configEntry // by section and subsection
	baseRemote  string                   // see [Config.WithBaseRemote]
}

type configEntry struct{ key, value string }

func (r *Repo) readConfig(ctx context.Context) (Config, error) {
	out, err := r.Output(ctx, "config", "--list", "-z")
	return ParseConfig(out), err
}

// ParseConfig reads what `git config --list -z` prints.
func ParseConfig(list string) Config {
	c := Config{values: map[string][]string{}, subsections: map[string][]string{}, sections: map[string][]configEntry{}}
	for entry := range strings.SplitSeq(strings.TrimSuffix(list, "\x00"), "\x00") {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		c.entries, c.values[key] = append(c.entries, configEntry{key, value}), append(c.values[key], value)
		if first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.'); first < last {
			if c.sections[key[:last]] == nil {
				c.subsections[key[:first]] = append(c.subsections[key[:first]], key[first+1:last])
			}
			c.sections[key[:last]] = append(c.sections[key[:last]], configEntry{key, value})
		}
	}
	return c
}

// All returns every value of a key.
func (c Config) All(key string) []string {
	// Only the subsection is case-sensitive.
	first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
	return slices.Clone(c.values[strings.ToLower(key[:first])+key[first:last]+strings.ToLower(key[last:])])
}

// Get returns the value that counts, or "" if the key is not set.
func (c Config) Get(key string) string {
	if values := c.All(key); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Bool reads a key as git reads a boolean.
func (c Config) Bool(key string, fallback bool) (bool, error) {
	if len(c.All(key)) == 0 {
		return fallback, nil
	}
	return parseBool(key, c.Get(key))
}

// BoolSetting is [Config.Setting] for a boolean.
func (c Config) BoolSetting(name string, fallback bool) (bool, error) {
	if len(c.Settings(name)) == 0 {
		return fallback, nil
	}
	return parseBool("zerg."+name, c.Setting(name))
}

func parseBool(key, value string) (bool, error) {
	switch strings.ToLower(value) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off", "":
		return false, nil
	}
	n, err := strconv.Atoi(value)
	if err != nil {
		return false, failure.Usage.Errorf("%s is %q, which is neither true nor false", key, value).
			Next("correct it with", advice.Git("config", key, "true"))
	}
	return n != 0, nil
}

// Subsections lists the names under a section, such as the remotes.
func (c Config) Subsections(section string) []string { return slices.Clone(c.subsections[section]) }

// Setting returns one of our settings, such as "sizeWarning": from
// ZERG_SIZE_WARNING, or else from zerg.sizeWarning.
func (c Config) Setting(name string) string {
	if values := c.Settings(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Settings is Setting for one that may be given several times.
func (c Config) Settings(name string) []string {
	variable := "ZERG_"
	for _, r := range name {
		if unicode.IsUpper(r) {
			variable += "_"
		}
		variable += string(unicode.ToUpper(r))
	}
	if value := os.Getenv(variable); value != "" {
		return []string{value}
	}
	return c.All("zerg." + name)
}

// LocalConfig returns a key's value in the repository's own config, or "". It
// starts git only if the key is set in some scope.
func (r *Repo) LocalConfig(ctx context.Context, key string) string {
	if r.Config.Get(key) == "" {
		return ""
	}
	value, _ := r.Output(ctx, "config", "--local", "--includes", "--get", key) // exits 1 if it is not there
	return strings.TrimSpace(value)
}

// ConfiguredPath resolves a file name from a setting, which must mean the same
// in every directory of the work tree.
func (r *Repo) ConfiguredPath(name string) string {
	if name = expandHome(name); name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.WorkTree, name)
}

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	return path
}
