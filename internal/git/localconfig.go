package git

import (
	"context"
	"strings"
)

// LocalConfig returns a key's value in the repository's own config, or "". It
// starts git only if the key is set in some scope.
func (r *Repo) LocalConfig(ctx context.Context, key string) string {
	if r.Config.Get(key) == "" {
		return ""
	}
	value, _ := r.Output(ctx, "config", "--local", "--includes", "--get", key) // exits 1 if it is not there
	return strings.TrimSpace(value)
}

// SetLocalConfig writes a key to the repository's own config. r.Config stays as it was read.
func (r *Repo) SetLocalConfig(ctx context.Context, key, value string) error {
	_, err := r.Output(ctx, "config", "--local", "--", key, value)
	return err
}
