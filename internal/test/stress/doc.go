// Package stress holds the tests that put rewrites through random histories and
// through faults. docs/security.md says which promise each of them holds.
//
// Seeds are fixed, and name the subtests. ZERG_TEST_SCALE=20 runs twenty times as many.
package stress
