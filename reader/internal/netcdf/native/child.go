package native

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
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
	greeting = "flowtrace reads headers\n"
	// idleTime is how long a child waits for the next file of a series.
	idleTime = 500 * time.Millisecond
)

// patience is the processor time after which one call of a library counts as an endless loop.
const patience = 10 * time.Second

type request struct {
	Path     string
	Classic  bool
	Patience time.Duration
}

type reply struct {
	Catalog *Catalog
	Error   string
}

// inPlugin says that this package came with a plugin. The program that has loaded it would not serve as a child.
var inPlugin = bytes.Contains(debug.Stack(), []byte("\nplugin.open("))

func init() {
	if os.Getenv(childVariable) != "" {
		serve()
		os.Exit(0)
	}
}

// serve is the life of a child. It ends with its input.
func serve() {
	fmt.Print(greeting)
	requests, replies := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var r request
		if requests.Decode(&r) != nil {
			return
		}
		done := make(chan reply, 1)
		go func() {
			catalog, err := describe(r)
			if err != nil {
				done <- reply{Error: err.Error()}
				return
			}
			done <- reply{Catalog: catalog}
		}()
		if answer := await(done, r.Patience); replies.Encode(answer) != nil || answer.Error != "" {
			return
		}
	}
}

// await gives up on a library that computes without progress. Waiting for a slow disk does not count.
func await(done <-chan reply, patience time.Duration) reply {
	seen, since := progress.Load(), processorTime()
	for tick := time.Tick(patience / 10); ; {
		select {
		case answer := <-done:
			return answer
		case <-tick:
		}
		if now := progress.Load(); now != seen {
			seen, since = now, processorTime()
		} else if processorTime()-since > patience {
			return reply{Error: "its header is damaged: the library that reads it does not come to an end"}
		}
	}
}

// A child is a process that reads headers.
type child struct {
	command  *exec.Cmd
	library  string
	requests *gob.Encoder
	replies  *gob.Decoder
	retire   *time.Timer
}

var (
	// turn admits one header at a time, so that one child serves a whole series. It guards idle.
	turn = make(chan struct{}, 1)
	// idle is the child that waits for work, if any.
	idle *child
)

// describeApart has a header read by a child, where there can be one.
func describeApart(ctx context.Context, r request) (*Catalog, error) {
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	c, err := takeChild(ctx)
	if ctx.Err() != nil && err != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return describe(r)
	}
	keep := context.AfterFunc(ctx, c.kill)
	var answer reply
	if err = c.requests.Encode(r); err == nil {
		err = c.replies.Decode(&answer)
	}
	if keep() && err == nil && answer.Catalog != nil {
		idle, c.retire = c, time.AfterFunc(idleTime, c.end)
		return answer.Catalog, nil
	}
	c.end()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, errors.New("its header is damaged: the library that reads it crashed")
	}
	return nil, errors.New(answer.Error)
}

func takeChild(ctx context.Context) (*child, error) {
	if c := idle; c != nil && c.library == os.Getenv(LibraryVariable) && c.retire.Stop() {
		return c, nil
	}
	// Values will be wanted next, and loading takes as long here as in the child.
	go withLibrary(func() error { return nil }) //nolint:errcheck // the child reports the same error
	return startChild(ctx)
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
	output := bufio.NewReader(out)
	for line := ""; !strings.HasSuffix(line, greeting); {
		if line, err = output.ReadString('\n'); err != nil {
			c.end()
			return nil, err
		}
	}
	c.requests, c.replies = gob.NewEncoder(in), gob.NewDecoder(output)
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
