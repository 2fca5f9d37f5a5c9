package main

import "slices"

func txtar(name string) test { return e2e("TestScript/" + name) }

func e2e(name string) test { return test{"internal/test/e2e", name} }

func stress(name string) test { return test{"internal/test/stress", name} }

var mutations = slices.Concat(rewriteGuards, syncGuards, tidyGuards, pushGuards, escapingGuards, tokenGuards, lockGuards, boundsGuards, textGuards)
