// The kernel that makes what a map keeps of its lines. It is a unit of its own, so that other jobs do not compile it.

#include "pass.cuh"

// Ending has a twin in trace/internal/gpu/wholes.go.
struct Ending {
  End *ends;
  uint32_t *rows;
  Row row;
};

struct EndingLaunch {
  Pass pass;
  Ending ending;
  Job job;
};

// put_wholes follows the last pass. It counts its seeds.
KERNEL put_wholes(IN_PLACE EndingLaunch launch) {
  Pass &pass = (Pass &)launch.pass;
  Ending &ending = (Ending &)launch.ending;
  Job *job = (Job *)&launch.job;
  int64_t seed = thread();
  bool mine = 2 * seed < pass.lineCount;
  if (mine) {
    Wholes wholes{{ending.ends}, {{ending.rows}, ending.row.Words}};
    Payload backward = payloadOf(pass, job, 2 * seed), forward = payloadOf(pass, job, 2 * seed + 1);
    Job_PutWhole(job, &wholes, seed, &ending.row, Seeds_Point(pass.seeds, seed),
                 {&pass.lines[2 * seed], &backward}, {&pass.lines[2 * seed + 1], &forward});
  }
  reserve(&pass.counters->seeds, mine);
}
