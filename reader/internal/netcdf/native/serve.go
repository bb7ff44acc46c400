package native

import (
	"encoding/gob"
	"fmt"
	"os"
	"sync/atomic"
	"time"
)

// patience is the processor time after which one call of a library counts as an endless loop.
// Sound files need seconds to open a virtual dataset of many parts, or thousands of NetCDF variables.
const patience = 10 * time.Second

var (
	// progress counts the steps taken through headers, so that an endless loop can be told from a long header.
	progress atomic.Int64
	// brief is set during a call that has little to do in any sound file. It gets a fifth of the patience.
	brief atomic.Bool
)

// A reply that has no error is followed by the bytes of the values asked for.
type reply struct {
	Catalog *Catalog
	Error   string
}

func init() {
	if os.Getenv(childVariable) != "" {
		serve()
		os.Exit(0)
	}
}

// serve is the life of a child. It ends with its input, or with an error.
func serve() {
	fmt.Print(greeting)
	requests, replies := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var r request
		if requests.Decode(&r) != nil {
			return
		}
		values, done := make([]byte, r.Bytes), make(chan reply, 1)
		go func() {
			catalog, err := r.perform(values)
			if err != nil {
				done <- reply{Error: err.Error()}
				return
			}
			done <- reply{Catalog: catalog}
		}()
		if answer := await(done, r.Patience); replies.Encode(answer) != nil || answer.Error != "" {
			return
		}
		if _, err := os.Stdout.Write(values); err != nil {
			return
		}
	}
}

// await gives up on a library that computes without progress. Waiting for a slow disk does not count.
func await(done <-chan reply, patience time.Duration) reply {
	seen, since := progress.Load(), processorTime()
	for tick := time.Tick(patience / 50); ; {
		select {
		case answer := <-done:
			return answer
		case <-tick:
		}
		limit := patience
		if brief.Load() {
			limit /= 5
		}
		if now := progress.Load(); now != seen {
			seen, since = now, processorTime()
		} else if processorTime()-since > limit {
			return reply{Error: "the file is damaged: the library that reads it does not come to an end"}
		}
	}
}
