package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
)

// While the FIFO "stall" exists, rank 1 waits on it for seeds, and can be killed at leisure.
const stallingRank = `#!/bin/sh
if [ "${OMPI_COMM_WORLD_RANK:-$PMI_RANK}" = 1 ] && [ -p stall ]; then
	echo $$ > victim
	exec flowtrace -seeds stall "$@"
fi
exec flowtrace "$@"
`

func TestAJobUnderMPIResumesAfterARankIsKilled(t *testing.T) {
	if _, err := exec.LookPath("mpirun"); err != nil {
		t.Skip("there is no mpirun on the PATH; install Open MPI (Debian: openmpi-bin)")
	}
	w := newTestFolder(t)
	w.write("rank.sh", stallingRank)
	submit := func() *process {
		script := filepath.Join(testenv.Root(t), "examples", "cluster", "mpirun.sh")
		p := w.command(script, strings.Fields("3 merged.csv "+someLines)...)
		p.Env = append(p.Env, "FLOWTRACE="+w.path("rank.sh"),
			"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
			// Open MPI 4 and 5: more ranks than cores, no ssh, and loopback only.
			"OMPI_MCA_rmaps_base_oversubscribe=1", "OMPI_MCA_plm=isolated", "OMPI_MCA_oob_tcp_if_include=lo",
			"PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe", "PRTE_MCA_prte_if_include=lo")
		return p.start()
	}
	exists := func(name string) bool { _, err := os.Stat(w.path(name)); return err == nil }

	connect := w.fifo("stall")
	first := submit()
	connect()
	eventually(t, func() bool {
		return exists("merged.csv.shards-3/part0.npz") && exists("merged.csv.shards-3/part2.npz")
	})
	victim, err := strconv.Atoi(strings.TrimSpace(w.read("victim")))
	check(t, err)
	check(t, syscall.Kill(victim, syscall.SIGKILL))
	if first.status() == statusDone || exists("merged.csv") || exists("merged.csv.shards-3/part1.npz") {
		t.Fatalf("the job did not fail as it should:\n%s", &first.log)
	}

	check(t, os.Remove(w.path("stall")))
	second := submit()
	second.ends(statusDone)
	log := second.log.String()
	if strings.Count(log, "nothing to do") != 2 || !strings.Contains(log, "shard 1 of 3: ") {
		t.Errorf("want only shard 1 traced again, got:\n%s", log)
	}
	w.run(someLines + " -o single.csv")
	if w.read("merged.csv") != w.read("single.csv") {
		t.Error("the merged file differs from the single run's")
	}
}
