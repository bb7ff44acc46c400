// Loadbench loads a volume once, and prints the seconds that took and the bytes by which the process's
// peak memory grew. compare.py runs it beside each format's usual reader. It needs Linux.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/flowtrace/flowtrace/flow"
	"github.com/flowtrace/flowtrace/reader"
)

func main() {
	ctx, before, start := context.Background(), peakBytes(), time.Now()
	volume, err := reader.Open(ctx, reader.Options{}, os.Args[1:]...)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := flow.Load(ctx, volume, 0); err != nil {
		log.Fatal(err)
	}
	fmt.Println(time.Since(start).Seconds(), peakBytes()-before)
}

func peakBytes() int64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int64
	if _, err := fmt.Sscan(rest, &kilobytes); err != nil {
		log.Fatal("the peak memory cannot be read from /proc: ", err)
	}
	return kilobytes << 10
}
