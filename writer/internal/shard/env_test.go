package shard

import (
	"fmt"
	"strings"
	"testing"
)

func TestFromEnv(t *testing.T) {
	const (
		script = "SLURM_JOB_NODELIST=n[1-2] SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_NTASKS=8 "
		step   = script + "SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=3 SLURM_LOCALID=1 "
		array  = "@ID=20 @MIN=10 @MAX=30 @STEP=5 @COUNT=5 "
		ompi   = "OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=6 OMPI_COMM_WORLD_LOCAL_RANK=2 "
		mpich  = "PMI_RANK=5 PMI_SIZE=6 MPI_LOCALRANKID=2 "
	)
	for variables, want := range map[string]string{
		"SLURM_PROCID=0 SLURM_NTASKS=3":        "0/3 local 0",
		step:                                   "3/4 local 1",
		step + "PMI_RANK=3 PMI_SIZE=4":         "3/4 local 1",
		script + "SLURM_NTASKS=1":              "0/1 local 0",
		script + array:                         "2/5 local 0",
		step + array:                           "11/20 local 1",
		step + array + ompi:                    "17/30 local 2",
		"@ID=1 @MIN=1 @MAX=4":                  "0/4 local 0",
		"@ID=2 @COUNT=3 SLURM_PROCID=0":        "2/3 local 0",
		"@ID=6 @MIN=0 @MAX=7 @STEP=3 @COUNT=3": "2/3 local 0",
		ompi:                                   "5/6 local 2",
		mpich:                                  "5/6 local 2",
		script + ompi:                          "5/6 local 2",
		step + mpich:                           "5/6 local 2",
		"JOB_COMPLETION_INDEX=3 JOB_COMPLETIONS=9": "3/9 local 0",
		"JOB_COMPLETION_INDEX=3 " + ompi:           "5/6 local 2",

		"":                                  "not started by srun, a Slurm array",
		script:                              "8 tasks, but the process was not started by srun",
		step + "SLURM_STEP_ID=4294967290":   "not started by srun",
		"JOB_COMPLETION_INDEX=3":            "JOB_COMPLETIONS is not",
		"PMI_RANK=6 PMI_SIZE=6":             "PMI_RANK is 6, but PMI_SIZE is only 6",
		"PMI_RANK=-1 PMI_SIZE=6":            `PMI_RANK is "-1"`,
		"PMI_RANK=1 PMI_SIZE=2000000000":    "1 to 16777216 shards",
		"@ID=1":                             "SLURM_ARRAY_TASK_COUNT is not",
		"@ID=5 @MIN=1 @MAX=7 @COUNT=3":      "not a range",
		"@ID=3 @COUNT=3":                    "not in the array 0-2:1",
		array + "SLURM_ARRAY_TASK_ID=21":    "not in the array 10-30:5",
		array + "SLURM_ARRAY_TASK_STEP=two": `"two"`,
	} {
		env := map[string]string{}
		for variable := range strings.FieldsSeq(strings.ReplaceAll(variables, "@", "SLURM_ARRAY_TASK_")) {
			name, value, _ := strings.Cut(variable, "=")
			env[name] = value
		}
		place, err := FromEnv(func(name string) string { return env[name] })
		got := fmt.Sprintf("%d/%d local %d", place.Index, place.Count, place.LocalRank)
		if got != want && (err == nil || !strings.Contains(err.Error(), want)) || got == want && err != nil {
			t.Errorf("%s\ngot %s and the error %v, want %s", variables, got, err, want)
		}
	}
}

func FuzzFromEnv(f *testing.F) {
	f.Add("SLURM_ARRAY_TASK_ID=4 SLURM_ARRAY_TASK_MIN=2 SLURM_ARRAY_TASK_MAX=6 SLURM_ARRAY_TASK_STEP=2 " +
		"SLURM_PROCID=1 SLURM_NTASKS=2 SLURM_STEP_ID=0")
	f.Add("JOB_COMPLETION_INDEX=1 JOB_COMPLETIONS=3 " +
		"OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=4 OMPI_COMM_WORLD_LOCAL_RANK=0")
	f.Fuzz(func(t *testing.T, text string) {
		variables := map[string]string{}
		for pair := range strings.FieldsSeq(text) {
			name, value, _ := strings.Cut(pair, "=")
			variables[name] = value
		}
		place, err := FromEnv(func(name string) string { return variables[name] })
		if err == nil &&
			(place.Index < 0 || place.Index >= place.Count || place.Count > MaxCount || place.LocalRank < 0) {
			t.Errorf("got %+v", place)
		}
	})
}
