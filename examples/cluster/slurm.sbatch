#!/bin/bash
# Traces one job in as many shards as Slurm gives it tasks, then merges them.
#
#   sbatch --nodes=2 --ntasks-per-node=4 --gpus-per-node=4 slurm.sbatch ends.npz -seeds random:1e8 -last volume.raw
#
# The first argument is the result, and the rest goes to flowtrace. Ask for one task per GPU: each takes the card
# of its rank on its node. Without GPUs, ask for --ntasks-per-node=1 and --cpus-per-task with all of a node's cores.
# If the job is requeued, or submitted again with as many tasks, only the unfinished shards are traced.
#
#SBATCH --job-name=flowtrace
#SBATCH --time=01:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

result=${1:?usage: sbatch slurm.sbatch RESULT [FLAG...] VOLUME...}
shift
flowtrace=${FLOWTRACE:-flowtrace}
shards=$result.shards-${SLURM_NTASKS:-1} # every node must see this folder

mkdir -p "$shards"
# Some versions of srun do not inherit --cpus-per-task. Other tasks go on if one fails, so that their shards are kept.
srun --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" --kill-on-bad-exit=0 \
  "$flowtrace" -shard auto -resume -o "$shards/part{shard}.npz" "$@"
"$flowtrace" merge -o "$result" "$shards"/part*.npz
rm -r -- "$shards"
