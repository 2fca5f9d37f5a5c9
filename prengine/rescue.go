package prengine

import (
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const safeToRerun = "it is safe to run the command again"

// rescue keeps the text after a failure, and says what did happen.
func (s *session) rescue(err error, p proposal, sent delivery, d *draft) (Result, error) {
	done := s.howFar(sent)
	if p.tipBeforeTidy != "" {
		done = "the branch was tidied (`git zerg rewrite undo` takes that back); " + done
	}
	err = failure.WithHint(err, "%s; %s", done, safeToRerun)
	if d.saved == "" {
		if saveErr := d.writeOwn(p.text.Title, p.text.Body); saveErr != nil {
			return sent.Result, failure.WithHint(err, "the text could not be saved as a draft either: %v", saveErr)
		}
	}
	sent.DraftPath = d.saved
	return sent.Result, failure.WithHint(err, "the draft is saved at %s; %s", d.saved, s.howToSend(d))
}

func (s *session) howToSend(d *draft) string {
	flag := "--from-draft"
	if d.saved != d.own {
		flag += "=" + phrase.Quote(d.saved)
	}
	switch {
	case s.opts.FromDraft:
		return flag + " sends it"
	case s.opts.Body != nil:
		return "to send it, put " + flag + " in place of --body or --body-file"
	case s.opts.Template != "" && s.opts.Summary != nil:
		return "to send it, put " + flag + " in place of --template and --summary"
	case s.opts.Template != "":
		return "to send it, put " + flag + " in place of --template"
	case s.opts.Summary != nil:
		return "to send it, put " + flag + " in place of --summary"
	}
	return "add " + flag + " to the command to send it"
}

// howFar says how far a failed run got with one branch.
func (s *session) howFar(d delivery) string {
	done := "nothing was pushed"
	switch {
	case d.Pushed:
		done = "the branch was pushed"
	case d.pushInDoubt:
		done = "the push was cut short and may have gone through"
	}
	var changes []string
	for _, change := range d.Changes {
		changes = append(changes, string(change))
	}
	switch {
	case d.Outcome == Created:
		done += fmt.Sprintf("; the %s was created at %s", s.noun(), d.URL)
	case len(changes) > 0:
		done += fmt.Sprintf("; %s has its new %s", d.URL, strings.Join(changes, ", "))
	case d.URL != "":
		done += fmt.Sprintf("; the %s is at %s", s.noun(), d.URL)
	}
	if d.pull != nil && d.pull.Base != d.Base && (d.Pushed || d.pull.Base != d.before.Base) {
		done += fmt.Sprintf(", and has yet to be moved from %s to %s", d.pull.Base, d.Base)
	}
	return done
}
