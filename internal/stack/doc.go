// Package stack answers, for every command, what a branch is: its parent, its fork, its own
// commits, its remote copy, whose it is, and what of it has landed.
//
// A command takes one [Snapshot], in three steps:
//
//	Read      asks git for the refs' graph and reflogs: the [Facts]
//	Build     a pure function from those, and from what the server has said, to branches
//	Compare   adds what only the files' contents can tell, for the branches that need it
//
// The last step reads files through two packages that know nothing of stacks: landed and remotecopy.
//
// What takes more than the facts is left to small searches. In the order in which they run:
//
//	in Read        movedParentSearch   a parent that only a remote has, and that has moved there
//	               copiedParentSearch  a parent whose commits `git rebase` has copied
//	in Compare     forkSearch          moves each fork past what the files show to be a parent's; if that
//	                                   is gone, goneParentSearch traces it and goneCommitSearch decides
//	               landingSearch       what the trunk has of the rest
//	on request     PullHeadSearch      what a pull request's head has of a branch, and what it lacks
//	               TakenOutSearch      whether a push or a merge would publish what was taken out
//
// The first two only add to the facts, on which Build then runs again.
//
// A parent is a name and a fork: the newest of its commits that the branch has. The name alone
// is not enough once the parent has been rewritten:
//
//	main ── A' ── B'      lower, amended
//	  └──── A ─── B       ← the fork: A and B are lower's, though lower has them no more
//	              └── C   topic
//
// Evidence has an order: what the user named, the server, our records, the graph, the reflogs,
// and names last. The exception is a record that the graph contradicts.
package stack
