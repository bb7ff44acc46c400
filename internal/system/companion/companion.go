// Package companion knows the command that was installed with a shared library,
// which cannot start a child process of its own.
package companion

import "sync/atomic"

var path atomic.Value

// Set names the command.
func Set(command string) { path.Store(command) }

// Path returns what Set was given, or "".
func Path() string {
	command, _ := path.Load().(string)
	return command
}
