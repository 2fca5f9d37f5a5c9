//go:build windows

package lock_test

func dropRoot() error { return nil }
