// Package testlines makes up batches of lines for tests, without tracing.
package testlines
