package lock

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
)

// Each hold has a random token, which its guard file records. Whoever shows
// the token while that guard is held works on the holder's behalf, and joins.
// A token that has outlived its hold matches nothing.
const tokenVariable = "ZERG_LOCK_TOKEN"

type tokensKey struct{}

// Context returns a context under which [Acquire] joins this hold.
func (l *Lock) Context(ctx context.Context) context.Context {
	outer, _ := ctx.Value(tokensKey{}).([]string)
	return context.WithValue(ctx, tokensKey{}, slices.Concat(outer, l.tokens))
}

// Env returns the KEY=value entries to append to a child's environment, so
// that [Acquire] in the child joins this hold for as long as it lasts.
func (l *Lock) Env() []string {
	return []string{tokenVariable + "=" + strings.Join(l.tokens, " ")}
}

func heldTokens(ctx context.Context) []string {
	fromContext, _ := ctx.Value(tokensKey{}).([]string)
	tokens := append(strings.Fields(os.Getenv(tokenVariable)), fromContext...)
	slices.Sort(tokens)
	return slices.Compact(tokens)
}

// checkJoined reports why a hold that was joined no longer stands.
func checkJoined(p place, joined holder) error {
	g, err := openGuard(context.Background(), p, 0)
	if err != nil {
		return err
	}
	defer g.close()
	if g.ours || g.holder().Token != joined.Token {
		return errors.New("the command that held it has ended")
	}
	found := examine(joined.Marker)
	defer found.close()
	// The holder refreshes the timestamp, so the exact bytes are not known here.
	if !found.stamp.ours || found.stamp.pid != joined.PID {
		return found.notOurs()
	}
	return nil
}
