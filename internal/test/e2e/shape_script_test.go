package e2e

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["plan"] = writePlan }

// plan [FLAG...] COMMITS writes $WORK/plan.json, for the tip that `changes` gives with those flags.
func writePlan(ts *testscript.TestScript, _ bool, args []string) {
	flags, commits := args[:len(args)-1], args[len(args)-1]
	ts.Check(ts.Exec("git", append([]string{"zerg", "changes", "--json"}, flags...)...))
	var changes struct{ Tip string }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &changes))
	text := fmt.Appendf(nil, `{"tip": %q, "commits": [%s]}`, changes.Tip, commits)
	ts.Check(os.WriteFile(ts.Getenv("WORK")+"/plan.json", text, 0o666))
}
