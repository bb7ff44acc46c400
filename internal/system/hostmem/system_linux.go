package hostmem

import (
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Available returns the bytes that the process can still take: the least that the machine,
// its control groups and its limit on address space allow.
func Available() int64 {
	root := os.DirFS("/")
	free := available(root)
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) == nil && limit.Cur < math.MaxInt64 {
		mapped, _ := number(root, "proc/self/status", "VmSize:")
		free = min(free, int64(limit.Cur)-mapped<<10)
	}
	return max(free, 0)
}

func available(root fs.FS) int64 {
	free := int64(math.MaxInt64)
	if kilobytes, ok := number(root, "proc/meminfo", "MemAvailable:"); ok {
		free = kilobytes << 10
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		switch parts := strings.SplitN(strings.TrimSpace(line), ":", 3); {
		case len(parts) < 3:
		case parts[1] == "":
			free = min(free, cgroupV2.headroom(root, parts[2]))
		case strings.Contains(parts[1], "memory"):
			free = min(free, cgroupV1.headroom(root, parts[2]))
		}
	}
	return free
}

// cgroupFiles names where one version of control groups keeps its figures.
type cgroupFiles struct {
	mount  string
	limits []string // past memory.high a process is not killed, but hardly moves
	usage  string
	cache  [2]string // lines of memory.stat that count file cache, which the kernel gives back
}

var (
	cgroupV1 = cgroupFiles{
		"sys/fs/cgroup/memory", []string{"memory.limit_in_bytes"}, "memory.usage_in_bytes",
		[2]string{"total_active_file", "total_inactive_file"},
	}
	cgroupV2 = cgroupFiles{
		"sys/fs/cgroup", []string{"memory.max", "memory.high"}, "memory.current",
		[2]string{"active_file", "inactive_file"},
	}
)

// headroom walks up from group, since Slurm and Kubernetes set the limit on an ancestor.
func (c cgroupFiles) headroom(root fs.FS, group string) int64 {
	free := int64(math.MaxInt64)
	for group = path.Join("/", group); ; group = path.Dir(group) {
		folder := path.Join(c.mount, group)
		for _, name := range c.limits {
			limit, ok := number(root, path.Join(folder, name), "")
			if !ok {
				continue
			}
			used, _ := number(root, path.Join(folder, c.usage), "")
			for _, key := range c.cache {
				cached, _ := number(root, path.Join(folder, "memory.stat"), key)
				used -= cached
			}
			free = min(free, limit-max(used, 0))
		}
		if group == "/" {
			return free
		}
	}
}

// number reads the integer that follows key at the start of a line.
func number(root fs.FS, name, key string) (int64, bool) {
	text, _ := fs.ReadFile(root, name)
	for line := range strings.Lines(string(text)) {
		if rest, found := strings.CutPrefix(line, key); found {
			word, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			value, err := strconv.ParseInt(word, 10, 64)
			return value, err == nil
		}
	}
	return 0, false
}

// AdviseHugePages asks for them for large memory, from the start of its first page on.
func AdviseHugePages(memory []byte) {
	if len(memory) >= 4<<20 {
		start := uintptr(unsafe.Pointer(&memory[0]))
		before := start % uintptr(os.Getpagesize())
		// Only advice: all works without it.
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, start-before, before+uintptr(len(memory)), unix.MADV_HUGEPAGE)
	}
}
