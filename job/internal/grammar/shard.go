package grammar

import (
	"errors"
	"strings"

	"github.com/flowtrace/flowtrace/internal/system/parse"
	"github.com/flowtrace/flowtrace/trace"
	"github.com/flowtrace/flowtrace/writer"
)

// A Rank is this process's part in a job. The zero Rank is the whole job.
type Rank struct {
	trace.Shard
	// Local is the rank among the processes on this machine.
	Local int
	// Scheduled says that a scheduler gave the numbers.
	Scheduled bool
}

// Shard takes i/n, or auto.
func Shard(text string) (Rank, error) {
	scheduled, local, err := writer.ShardFromEnv()
	if text == "auto" {
		return Rank{trace.Shard{Index: scheduled.Index, Count: scheduled.Count}, local, true}, err
	}
	numbers, err := parse.Each(strings.Replace(text, "/", ",", 1), parse.Whole(0, writer.MaxShards))
	switch {
	case !strings.Contains(text, "/") || err == nil && len(numbers) != 2:
		return Rank{}, errors.New("give i/n, as in 0/4, or auto")
	case err != nil:
		return Rank{}, err
	case numbers[0] >= numbers[1]:
		return Rank{}, errors.New("shards count from 0, so i must be less than n")
	}
	return Rank{Shard: trace.Shard{Index: numbers[0], Count: numbers[1]}, Local: local}, nil
}
