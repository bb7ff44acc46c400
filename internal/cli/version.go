package cli

import (
	"fmt"
	"runtime"

	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/system/version"
	"github.com/flowtrace/flowtrace/kernels"
	"github.com/flowtrace/flowtrace/trace"
)

func versionText() string {
	var s spell.Sheet
	s.Addf("flowtrace", "%s (%s, %s/%s)", version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	paths := kernels.Paths()
	s.Addf("cpu", "vector path %s, %s", paths[len(paths)-1], spell.Counted(runtime.GOMAXPROCS(0), "thread"))
	gpus, err := trace.GPUs()
	if err != nil {
		s.Add("gpu", err.Error())
	}
	for device, name := range gpus {
		s.Add(fmt.Sprint("gpu ", device), name)
	}
	return s.String()
}
