package compose

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// asTheWebForm does to a template what only a forge's web form would, and its API does not.
func (e escaper) asTheWebForm(in Input) (template string, labels []string) {
	template = in.RepoTemplate
	if in.Dialect.TemplateFrontMatter {
		template, labels = cutFrontMatter(template)
	}
	if in.Dialect.TemplateVariables && strings.Contains(template, "%{") {
		template = e.fillVariables(template, in)
	}
	return template, labels
}

// cutFrontMatter takes the YAML between two rules off the top. Text there that is no mapping stays.
func cutFrontMatter(template string) (rest string, labels []string) {
	isRule := func(line string) bool {
		line = strings.TrimSpace(line)
		return len(line) >= 3 && strings.Trim(line, "-") == ""
	}
	lines := strings.SplitAfter(template, "\n")
	end := 1
	for end < len(lines) && !isRule(lines[end]) {
		end++
	}
	var fields map[string]yaml.Node
	if !isRule(lines[0]) || end == len(lines) ||
		yaml.Unmarshal([]byte(strings.Join(lines[1:end], "")), &fields) != nil || len(fields) == 0 {
		return template, nil
	}
	names := strings.Split(fields["labels"].Value, ",")
	for _, item := range fields["labels"].Content {
		names = append(names, item.Value)
	}
	for _, name := range names {
		if name = strings.TrimSpace(name); name != "" {
			labels = append(labels, name)
		}
	}
	return strings.Join(lines[end+1:], ""), labels
}

// fillVariables fills in GitLab's variables. One for commit messages on a line of its own is left
// as the place for our text. As in GitLab, a line whose variables are all empty is dropped.
func (e escaper) fillVariables(template string, in Input) string {
	var coAuthors []string
	for _, person := range in.CoAuthors {
		coAuthors = append(coAuthors, "Co-authored-by: "+e.line(person))
	}
	values := strings.NewReplacer(
		"%{source_branch}", e.line(in.Head), "%{target_branch}", e.line(in.Base),
		"%{co_authored_by}", strings.Join(coAuthors, "\n"),
	)
	var out strings.Builder
	for line := range strings.Lines(template) {
		if filled := values.Replace(line); filled == line || strings.TrimSpace(filled) != "" {
			out.WriteString(filled)
		}
	}
	return out.String()
}
