// Package sanitize escapes text for each place that it can leave for: a pull
// request's title and body, a terminal, a CI log.
//
// Text stays raw inside a program and is escaped once, where it leaves. [Title]
// and [Body] can only be had by escaping, so a function that takes them cannot
// be handed raw text. Every escaper is pure and idempotent, and none deletes a
// visible word.
package sanitize
