package hostmem

import (
	"math"
	"testing"
	"testing/fstest"
)

func TestAvailableIsTheLeastThatAnyLimitLeaves(t *testing.T) {
	const meminfo, groups, v2, v1 = "proc/meminfo", "proc/self/cgroup", "sys/fs/cgroup/", "sys/fs/cgroup/memory/"
	const machine = "MemTotal:       9000 kB\nMemFree:        10 kB\nMemAvailable:    8000 kB\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  int64
	}{
		"nothing to read": {nil, math.MaxInt64},
		"the machine":     {map[string]string{meminfo: machine}, 8000 << 10},
		"no limit": {map[string]string{
			meminfo: machine, groups: "0::/a\n", v2 + "a/memory.max": "max\n", v2 + "a/memory.current": "5\n",
		}, 8000 << 10},
		"a container, whose file cache is free": {map[string]string{
			meminfo: machine, groups: "0::/\n", v2 + "memory.max": "1000\n", v2 + "memory.current": "700\n",
			v2 + "memory.stat": "anon 400\nfile 300\ninactive_file 200\nactive_file 100\n",
		}, 600},
		"a limit that only throttles": {map[string]string{
			groups: "0::/\n", v2 + "memory.max": "max\n", v2 + "memory.high": "900\n", v2 + "memory.current": "100\n",
		}, 800},
		"a limit on an ancestor": {map[string]string{
			meminfo: machine, groups: "0::/slurm/job:1/task\n", v2 + "slurm/job:1/task/memory.max": "5000\n",
			v2 + "slurm/job:1/memory.max": "2000\n", v2 + "slurm/job:1/memory.current": "500\n",
			v2 + "slurm/other/memory.max": "1\n",
		}, 1500},
		"version 1 beside version 2": {map[string]string{
			meminfo: machine, groups: "5:cpu,cpuacct:/small\n4:memory:/job\n0::/\n",
			v1 + "small/memory.limit_in_bytes": "1\n",
			v1 + "memory.limit_in_bytes":       "9223372036854771712\n", v1 + "job/memory.limit_in_bytes": "4000\n",
			v1 + "job/memory.usage_in_bytes": "3000\n",
			v1 + "job/memory.stat":           "active_file 1\ntotal_inactive_file 500\ntotal_active_file 250\n",
		}, 1750},
		"a group named as the host sees it": {
			map[string]string{groups: "4:memory:/docker/abc\n", v1 + "memory.limit_in_bytes": "300\n"}, 300,
		},
		"a group outside the namespace": {map[string]string{groups: "0::/../..\n", v2 + "memory.max": "300\n"}, 300},
		"damaged files": {
			map[string]string{meminfo: "MemAvailable: much\n", groups: "what\n\n0::/\n", v2 + "memory.max": ""},
			math.MaxInt64,
		},
	} {
		root := fstest.MapFS{}
		for path, text := range c.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := available(root); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
