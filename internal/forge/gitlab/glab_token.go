package gitlab

import (
	"context"
	"encoding/json"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// askGlab runs glab without the variables whose token it would print for any host.
func askGlab(args ...string) forge.TokenSource {
	hidden := []string{"GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN", "OAUTH_TOKEN", "CI_JOB_TOKEN"}
	return forge.FromTool(append([]string{"glab"}, args...), hidden, "GLAB_CHECK_UPDATE=false")
}

// helperReply is what `glab auth credential-helper` prints. It exits 0 after an error too.
type helperReply struct {
	Type, Message string
	InstanceURL   string `json:"instance_url"`
	Token         struct{ Token string }
}

// token returns the login's token. One from a browser expires within hours, and only glab can renew it.
func (l *glabLogin) token(ctx context.Context, server forge.Server, hint string) (forge.Token, error) {
	sources := []forge.TokenSource{
		func(context.Context) (string, string) { return l.Token.Value, "glab's config.yml" },
		askGlab("config", "get", "token", "--host", l.host),
	}
	if l.OAuth != "true" {
		return forge.FirstToken(ctx, server, sources, hint)
	}
	// glab takes the host from a repository, and never looks at the rest of its name.
	out, source := askGlab("auth", "credential-helper", "--repo", "https://"+l.host+"/group/project")(ctx)
	var reply helperReply
	_ = json.Unmarshal([]byte(out), &reply) // an older glab has no such command, and the stored token may still do
	if reply.Type == "error" {
		return forge.FirstToken(ctx, server, nil, "glab could not renew its login: "+reply.Message, hint)
	}
	instance, _ := forge.ParseSite(reply.InstanceURL)
	if _, ours := forge.SiteAt(instance.Host, l.host, l.web.String()); ours && reply.Type == "success" {
		sources = []forge.TokenSource{func(context.Context) (string, string) { return reply.Token.Token, source }}
	}
	token, err := forge.FirstToken(ctx, server, sources, hint)
	token.OAuth = true
	return token, err
}
