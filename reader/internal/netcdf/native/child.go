package native

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/flowtrace/flowtrace/internal/system/companion"
)

const (
	childVariable = "FLOWTRACE_NETCDF_CHILD"
	// greeting starts the child's output, after anything that other packages print as they start.
	greeting = "flowtrace reads for its parent\n"
	// idleTime is how long a child waits for the next slab, or the next file of a series.
	idleTime = 500 * time.Millisecond
)

var errCrashed = errors.New("the file is damaged: the library that reads it crashed")

// inPlugin says that this package came with a plugin. The program that has loaded it would not serve as a child.
var inPlugin = bytes.Contains(debug.Stack(), []byte("\nplugin.open("))

// A child is a process that serves requests.
type child struct {
	command  *exec.Cmd
	library  string
	requests *gob.Encoder
	output   *bufio.Reader
	replies  *gob.Decoder
	retire   *time.Timer
}

var (
	// turn admits one request at a time, so that one child serves a whole series. It guards idle.
	turn = make(chan struct{}, 1)
	// idle is the child that waits for work, if any.
	idle *child
)

// ask has a request performed by a child, where there can be one. Values go into values.
func ask(ctx context.Context, r request, values []byte) (*Catalog, error) {
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if c := idle; c != nil && c.library == os.Getenv(LibraryVariable) && c.retire.Stop() {
		// An earlier file may have spoilt this child's memory, so only a new child's crash counts.
		if catalog, err := c.ask(ctx, r, values); !errors.Is(err, errCrashed) {
			return catalog, err
		}
	}
	// Values will be wanted next, and loading takes as long here as in the child.
	go withLibrary(func() error { return nil }) //nolint:errcheck // the child reports the same error
	c, err := startChild(ctx)
	switch {
	case err == nil:
		return c.ask(ctx, r, values)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return r.perform(values)
}

// ask leaves the child idle after a success, and otherwise ends it.
func (c *child) ask(ctx context.Context, r request, values []byte) (*Catalog, error) {
	keep := context.AfterFunc(ctx, c.kill)
	var answer reply
	err := c.requests.Encode(r)
	if err == nil {
		err = c.replies.Decode(&answer)
	}
	if err == nil && answer.Error == "" {
		_, err = io.ReadFull(c.output, values)
	}
	if keep() && err == nil && answer.Error == "" {
		idle, c.retire = c, time.AfterFunc(idleTime, c.end)
		return answer.Catalog, nil
	}
	c.end()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, errCrashed
	}
	return nil, errors.New(answer.Error)
}

func startChild(ctx context.Context) (*child, error) {
	program, err := ownProgram()
	if err != nil {
		return nil, err
	}
	c := &child{command: exec.Command(program), library: os.Getenv(LibraryVariable)}
	c.command.Env = append(os.Environ(), childVariable+"=1", "GOTRACEBACK=none")
	in, inErr := c.command.StdinPipe()
	out, outErr := c.command.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := c.command.Start(); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, c.kill)()
	c.output = bufio.NewReader(out)
	for line := ""; !strings.HasSuffix(line, greeting); {
		if line, err = c.output.ReadString('\n'); err != nil {
			c.end()
			return nil, err
		}
	}
	c.requests, c.replies = gob.NewEncoder(in), gob.NewDecoder(c.output)
	return c, nil
}

// ownProgram returns the executable that this package is part of. A plugin has none, and a shared library may name one.
func ownProgram() (string, error) {
	if program := companion.Path(); program != "" {
		return program, nil
	}
	build, ok := debug.ReadBuildInfo()
	if !ok || inPlugin || !slices.ContainsFunc(build.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-buildmode" && (s.Value == "exe" || s.Value == "pie")
	}) {
		return "", errors.ErrUnsupported
	}
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil // the same program, even after an update
	}
	return os.Executable()
}

func (c *child) kill() { _ = c.command.Process.Kill() }

func (c *child) end() {
	c.kill()
	_ = c.command.Wait()
}
