// Command library does three jobs with flowtrace, from a module of its own:
// it traces a field from its own memory, streams the ends of ten million lines, and follows pathlines through files.
//
//	go run . [-backend auto|cpu|cuda] [-seeds N] [-o FOLDER] [SNAPSHOT...]
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"

	"github.com/flowtrace/flowtrace/trace"
)

func main() {
	log.SetFlags(0)
	var config trace.Config
	flag.TextVar(&config.Backend, "backend", trace.Auto, "where to trace: auto, cpu or cuda")
	seeds := flag.Int64("seeds", 10_000_000, "the number of ends to stream")
	folder := flag.String("o", "", "the `folder` for the files; by default a temporary one, which is removed")
	flag.Parse()
	if err := run(config, *seeds, *folder, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(config trace.Config, seeds int64, folder string, snapshots []string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if folder == "" {
		if folder, err = os.MkdirTemp("", "flowtrace-example"); err != nil {
			return err
		}
		defer os.RemoveAll(folder)
	}
	if err := traceOwnField(ctx, config); err != nil {
		return err
	}
	if err := streamEnds(ctx, config, seeds); err != nil {
		return err
	}
	return followPathlines(ctx, config, folder, snapshots)
}
