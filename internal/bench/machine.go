package bench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/flowtrace/flowtrace/internal/system/spell"
	"github.com/flowtrace/flowtrace/internal/tuning"
	"github.com/flowtrace/flowtrace/kernels"
	"github.com/flowtrace/flowtrace/trace"
)

// A Machine is what the figures were measured on.
type Machine struct {
	CPU string `json:"cpu"`
	// Cores counts physical cores, where the system tells.
	Cores   int      `json:"cores,omitempty"`
	Threads int      `json:"threads"`
	Paths   []string `json:"paths"`
	GPU     string   `json:"gpu,omitempty"`
	// NoGPU says why there are no rows for a GPU.
	NoGPU string `json:"no_gpu,omitempty"`
	// Driver is the time it took to load CUDA's driver. A process pays it once, so it is added to every start-up.
	Driver float64 `json:"driver_seconds,omitempty"`
}

// inspectMachine fails only if the plan insists on a GPU and there is none.
func inspectMachine(ctx context.Context, plan Plan) (Machine, error) {
	info, _ := os.ReadFile("/proc/cpuinfo") // other systems go without a name
	name, cores := parseCPUInfo(string(info))
	m := Machine{CPU: cmp.Or(name, runtime.GOARCH), Cores: cores, Threads: plan.Threads, Paths: kernels.Paths()}
	if plan.Backend == trace.CPU {
		m.NoGPU = "-backend cpu was given"
		return m, nil
	}
	start := time.Now()
	gpu, err := gpuName(ctx, plan.Device)
	if err == nil {
		m.GPU, m.Driver = gpu, time.Since(start).Seconds()
	} else if m.NoGPU = err.Error(); plan.Backend == trace.CUDA {
		return m, err
	}
	return m, nil
}

func gpuName(ctx context.Context, number int) (string, error) {
	if open := tuning.From(ctx).Open; open != nil {
		device, err := open()
		if err != nil {
			return "", err
		}
		defer device.Close()
		return device.Name(), nil
	}
	names, err := trace.GPUs()
	if err != nil {
		return "", err
	}
	if number >= len(names) {
		return "", fmt.Errorf("%w: there is no device %d among %d, which count from 0",
			trace.ErrNoGPU, number, len(names))
	}
	return names[number], nil
}

func parseCPUInfo(info string) (name string, cores int) {
	var socket string
	seen := map[[2]string]bool{}
	for line := range strings.Lines(info) {
		key, value, _ := strings.Cut(line, ":")
		switch value = strings.TrimSpace(value); strings.TrimSpace(key) {
		case "model name":
			name = value
		case "physical id":
			socket = value
		case "core id":
			seen[[2]string{socket, value}] = true
		}
	}
	return name, len(seen)
}

func (m Machine) print(out *printer) {
	name := m.CPU
	if m.Cores > 0 {
		name += ", " + spell.Counted(m.Cores, "core")
	}
	out.labelled("cpu", "%s; %s; paths: %s", name, spell.Counted(m.Threads, "thread"), strings.Join(m.Paths, ", "))
	out.labelled("gpu", "%s", cmp.Or(m.GPU, "no rows: "+m.NoGPU))
}
