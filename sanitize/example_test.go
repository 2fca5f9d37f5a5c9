package sanitize_test

import (
	"fmt"

	"github.com/git-zerg/git-zerg/sanitize"
)

func ExampleNewTitle() {
	const subject = "fix: don't drop Vec<T> & friends"
	fmt.Println(sanitize.NewTitle(subject, sanitize.TitleReadable))
	fmt.Println(sanitize.NewTitle(subject, sanitize.TitleHTML))
	// Output:
	// fix: don't drop Vec‹T› & friends
	// fix: don&#x27;t drop Vec&lt;T&gt; &amp; friends
}

// Escape each piece of someone else's text for its place, then the whole.
func ExampleNewBody() {
	body, err := sanitize.NewBody("<details><summary>Why</summary>\n\n" +
		sanitize.Quoted("Keep `Vec<T>` when a < b && c, and drop <script>.") +
		"\n\n</details>")
	if err != nil {
		fmt.Println(err)
	}
	fmt.Println(body)
	// Output:
	// <details><summary>Why</summary>
	//
	// Keep `Vec<T>` when a < b && c, and drop &lt;script>.
	//
	// </details>
}

func ExampleTerminal() {
	fmt.Println(sanitize.Terminal("::error::\x1bforged"))
	// Output: : :error::forged
}
