package show

import "github.com/git-zerg/git-zerg/internal/doctor"

// Doctor prints the checks of `doctor`. ok is set if none of them is a problem.
func Doctor(p *Printer, checks []doctor.Check, ok bool) error {
	value := struct {
		OK     bool           `json:"ok"`
		Checks []doctor.Check `json:"checks"`
	}{ok, checks}
	return result(p, value, func() []line { return doctorLines(checks, p.Quiet) })
}

func doctorLines(checks []doctor.Check, quiet bool) []line {
	const width = len("unreadable  ")
	var lines []line
	for _, check := range checks {
		style := dim
		switch {
		case check.Status.IsProblem():
			style = red
		case check.Status == doctor.Warning:
			style = yellow
		case quiet:
			continue
		case check.Status == doctor.OK:
			style = green
		}
		status, name := pad(string(check.Status), width), pad(check.Name, width)
		lines = append(lines, line{style(status), bold(name), plain(check.Detail)})
		for _, fix := range check.Fixes {
			lines = append(lines, line{plain(pad("", 2*width)), cyan("fix: "), plain(fix)})
		}
	}
	return lines
}
