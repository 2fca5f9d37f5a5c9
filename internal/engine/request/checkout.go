package request

import "github.com/git-zerg/git-zerg/internal/engine/report"

// Checkout brings a pull request's stack. It meets no conflict, and so is never stored.
type Checkout struct{}

// Command implements [Request].
func (Checkout) Command() report.Command { return "checkout" }
