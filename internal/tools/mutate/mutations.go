package main

import "slices"

func txtar(name string) test { return e2e("TestScript/" + name) }

func e2e(name string) test { return test{"internal/test/e2e", name} }

func stress(name string) test { return test{"internal/test/stress", name} }

var mutations = slices.Concat(rewriteGuards, syncGuards, auditGuards, movesGuards, recordGuards, filesGuards, tidyGuards, shapeGuards, pushGuards, escapingGuards, tokenGuards, reviewGuards, leakGuards, lockGuards, boundsGuards, textGuards)
