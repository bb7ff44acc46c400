// Package held lets a tracer use vectors that are in memory already, without a copy of its own.
package held
