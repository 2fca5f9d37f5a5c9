package git

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"
)

// SSHHostName returns the host that an alias in the user's ssh configuration
// stands for, or the alias itself. It makes no connection.
func (r *Repo) SSHHostName(ctx context.Context, alias string) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	cmd := r.Program(ctx, "ssh", "-G", alias)
	if line := cmp.Or(os.Getenv("GIT_SSH_COMMAND"), r.Config.Get("core.sshCommand")); line != "" {
		cmd = r.shell(ctx, line, "-G", alias)
	}
	out, _ := cmd.Output()
	for line := range strings.Lines(out) {
		if host, ok := strings.CutPrefix(line, "hostname "); ok {
			return strings.TrimSpace(host)
		}
	}
	return alias
}
