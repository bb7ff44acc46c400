#!/bin/bash
# Traces one job in RANKS shards under mpirun (Open MPI or MPICH), then merges them.
#
#   ./mpirun.sh 8 ends.npz -seeds random:1e8 -last volume.raw
#
# The arguments after the result go to flowtrace. Options for mpirun itself go in MPIRUN_FLAGS, as in
# MPIRUN_FLAGS='--hostfile hosts'. Start one rank per GPU: each takes the card of its rank on its machine.
# Without GPUs, start one rank per machine. After a failure, run the same line again: finished shards are kept.
set -euo pipefail

usage='usage: mpirun.sh RANKS RESULT [FLAG...] VOLUME...'
ranks=${1:?$usage}
result=${2:?$usage}
shift 2
flowtrace=${FLOWTRACE:-flowtrace}
shards=$result.shards-$ranks # every machine must see this folder
read -ra mpirun_flags <<<"--bind-to none ${MPIRUN_FLAGS:-}" # a rank bound to one core would trace on that alone

mkdir -p "$shards"
mpirun -n "$ranks" "${mpirun_flags[@]}" "$flowtrace" -shard auto -resume -o "$shards/part{shard}.npz" "$@"
"$flowtrace" merge -o "$result" "$shards"/part*.npz
rm -r -- "$shards"
