package shard

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
)

// A Place is one process's share of a job.
type Place struct {
	Index, Count int
	// LocalRank numbers the job's processes on one machine, from 0.
	LocalRank int
}

// FromEnv returns the place that a scheduler gave this process. Two levels combine: the task of a Slurm array or of
// an indexed Kubernetes job, and within that the rank from mpirun or srun. Pass os.Getenv.
func FromEnv(getenv func(string) string) (Place, error) {
	env := &environment{get: getenv}
	task := env.task()
	rank := env.rank(task != nil)
	switch {
	case env.err != nil:
		return Place{}, fmt.Errorf("cannot tell which shard this is: %w", env.err)
	case task == nil && rank == nil:
		return Place{}, errors.New(
			"cannot tell which shard this is: the process was not started by srun, a Slurm array, " +
				"mpirun or an indexed Kubernetes job; give the shard as i/n")
	}
	task, rank = cmp.Or(task, &Place{Count: 1}), cmp.Or(rank, &Place{Count: 1})
	place := Place{Index: task.Index*rank.Count + rank.Index, Count: task.Count * rank.Count, LocalRank: rank.LocalRank}
	return place, Job{Index: place.Index, Count: place.Count}.Validate()
}

// An environment keeps the first error of reading its variables.
type environment struct {
	get func(string) string
	err error
}

func (e *environment) fail(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf(format, args...)
	}
}

// first returns the first of these names that is set, or "".
func (e *environment) first(names ...string) string {
	for _, name := range names {
		if e.get(name) != "" {
			return name
		}
	}
	return ""
}

// number returns the value of the first of these variables that is set, or else fallback.
func (e *environment) number(fallback int, names ...string) int {
	name := e.first(names...)
	if name == "" {
		return fallback
	}
	value, err := strconv.ParseUint(e.get(name), 10, 31)
	if err != nil {
		e.fail("%s is %q, which is not a whole number from 0 up", name, e.get(name))
		return fallback
	}
	return int(value)
}

// A launcher names the variables that it gives each process.
type launcher struct {
	rank        string
	size, local []string
}

// MPI comes before Slurm: inside an allocation mpirun starts its daemons with srun, and their variables are inherited.
var (
	mpiLaunchers = []launcher{
		{"OMPI_COMM_WORLD_RANK", []string{"OMPI_COMM_WORLD_SIZE"}, []string{"OMPI_COMM_WORLD_LOCAL_RANK"}},
		{"MV2_COMM_WORLD_RANK", []string{"MV2_COMM_WORLD_SIZE"}, []string{"MV2_COMM_WORLD_LOCAL_RANK"}},
		// MPICH, Intel MPI, and srun --mpi=pmi2.
		{"PMI_RANK", []string{"PMI_SIZE"}, []string{"MPI_LOCALRANKID", "PMI_LOCAL_RANK", "SLURM_LOCALID"}},
	}
	srun = launcher{
		"SLURM_PROCID", []string{"SLURM_STEP_NUM_TASKS", "SLURM_NTASKS", "SLURM_NPROCS"}, []string{"SLURM_LOCALID"},
	}
	kubernetes = launcher{rank: "JOB_COMPLETION_INDEX", size: []string{"JOB_COMPLETIONS"}}
)

func (e *environment) place(l launcher) *Place {
	place := &Place{Index: e.number(0, l.rank), Count: e.number(0, l.size...), LocalRank: e.number(0, l.local...)}
	if size := e.first(l.size...); size == "" {
		e.fail("%s is set, but %s is not; set it to the number of shards, or give the shard as i/n", l.rank, l.size[0])
	} else if place.Index >= place.Count {
		e.fail("%s is %d, but %s is only %d", l.rank, place.Index, size, place.Count)
	}
	return place
}

// rank returns the place among the processes that were started together, or nil.
func (e *environment) rank(inTask bool) *Place {
	for _, l := range mpiLaunchers {
		if e.get(l.rank) != "" {
			return e.place(l)
		}
	}
	switch {
	case e.inAllocationShell() && inTask:
		return nil
	case e.inAllocationShell():
		// Slurm calls the script rank 0 of many, but nobody would trace the other shards.
		if tasks := e.number(1, "SLURM_NTASKS"); tasks > 1 {
			e.fail("this Slurm job has %d tasks, but the process was not started by srun or mpirun", tasks)
		}
		return &Place{Count: 1}
	case e.get(srun.rank) != "" && (!inTask || e.first(srun.size...) != ""):
		return e.place(srun)
	}
	return nil
}

// inAllocationShell reports whether this is a batch script or the shell of salloc, not a step that srun started.
func (e *environment) inAllocationShell() bool {
	const firstSpecialStep = 0xfffffff0 // the numbers of the batch, extern and interactive steps lie above
	if step := e.first("SLURM_STEP_ID", "SLURM_STEPID"); step != "" {
		number, err := strconv.ParseInt(e.get(step), 10, 64)
		return err != nil || number < 0 || number >= firstSpecialStep
	}
	return e.get("SLURM_JOB_NODELIST") != "" && e.get("SLURM_STEP_NUM_TASKS") == "" && e.number(0, srun.rank) == 0
}

// task returns the place among jobs that are scheduled one by one, or nil.
func (e *environment) task() *Place {
	if e.get("SLURM_ARRAY_TASK_ID") != "" {
		return e.arrayTask()
	}
	if e.get(kubernetes.rank) != "" {
		// An indexed job may be only the hosts for one mpirun, whose ranks then span all its pods.
		if e.first(kubernetes.size...) == "" && e.first("OMPI_COMM_WORLD_RANK", "PMI_RANK") != "" {
			return nil
		}
		return e.place(kubernetes)
	}
	return nil
}

func (e *environment) arrayTask() *Place {
	const prefix = "SLURM_ARRAY_TASK_"
	if e.first(prefix+"COUNT", prefix+"MAX") == "" {
		e.fail("%sID is set, but %[1]sCOUNT is not; give the shard as i/n", prefix)
		return &Place{}
	}
	id, least, step := e.number(0, prefix+"ID"), e.number(0, prefix+"MIN"), max(e.number(1, prefix+"STEP"), 1)
	count := e.number((e.number(0, prefix+"MAX")-least)/step+1, prefix+"COUNT")
	most := e.number(least+(count-1)*step, prefix+"MAX")
	switch {
	case count < 1 || (most-least)/step+1 != count:
		e.fail("the %d tasks of the Slurm array, from %d to %d, are not a range with step %d; give the shard as i/n",
			count, least, most, step)
	case id < least || id > most || (id-least)%step != 0:
		e.fail("%sID is %d, which is not in the array %d-%d:%d", prefix, id, least, most, step)
	}
	return &Place{Index: (id - least) / step, Count: count}
}
