// Package testenv finds what some tests need beyond Go, and skips them with a message where it is absent.
package testenv
