// The kernels that depend on a job's features. The arithmetic is in step.cuh.

#include "pass.cuh"

#ifndef ROUNDLESS
#define ROUNDLESS Job_Uses(job, Roundless)
#endif

// These kernels have one parameter. It is read where it lies, in constant memory.
struct Launch {
  Pass pass;
  Job job;
};

#define LINE_KERNEL(name)                                                                          \
  INLINE void name##_lines(Pass &pass, Job *job);                                                  \
  KERNEL name(IN_PLACE Launch launch) { name##_lines((Pass &)launch.pass, (Job *)&launch.job); } \
  INLINE void name##_lines(Pass &pass, Job *job)

INLINE Tape tapeOf(Pass &pass) { return Tape{{pass.tape}, pass.stride}; }

INLINE int64_t placeOf(Pass &pass, Job *job, uint32_t number) { return Job_Uses(job, Keeps) ? pass.places[number] : 0; }

INLINE void storePayload(Pass &pass, Job *job, uint32_t number, Payload *payload) {
  if (Job_Uses(job, Payloads)) pass.payloads[number] = *payload;
}

// drawTicket enters the line at this index of the queue for the next pass, if it still runs.
INLINE void drawTicket(Pass &pass, int64_t index, Line *line) {
  Ticket ticket{noKey, 0};
  if (line->State.Stop == Running) {
    ticket.key = Curve_Key(pass.curve, line->State.At.Cell);
    ticket.rank = atomicAdd(&pass.bins[ticket.key], 1u);
  }
  pass.tickets[index] = ticket;
}

// storeLine writes the lines of a block through shared memory, in order.
// Each thread for itself would touch every sector four times.
INLINE void storeLine(Pass &pass, Line *line) {
#ifdef __CUDACC__
  constexpr int words = sizeof(Line) / sizeof(uint64_t);
  __shared__ Line staged[blockThreads];
  staged[threadIdx.x] = *line;
  __syncthreads();
  int64_t first = thread() - threadIdx.x;
  for (int i = threadIdx.x; i < go_min<int64_t>(pass.count - first, blockThreads) * words; i += blockThreads) {
    ((uint64_t *)&pass.lines[first])[i] = ((uint64_t *)staged)[i];
  }
#else
  if (thread() < pass.count) pass.lines[thread()] = *line;
#endif
}

// begin starts or resumes each line, and keeps its first point.
LINE_KERNEL(begin) {
  int64_t number = go_min(thread(), pass.count - 1);
  Line line = pass.seeds != nullptr ? Job_Start(job, pass.seeds, pass.first + number) : pass.lines[number];
  if (pass.seeds != nullptr) storeLine(pass, &line);
  if (number != thread()) return;
  if (Job_Uses(job, Keeps)) {
    Tape tape = tapeOf(pass);
    Job_Keep(job, &line, &tape, pass.places[number]);
  }
  pass.queue[number] = uint32_t(number);
  drawTicket(pass, number, &line);
}

// stuck marks a parked line that made no common step.
constexpr uint32_t stuck = 1u << 31;

// runCommon gives the line at this index of the queue its common steps.
// If it then needs a careful one, it returns its entry among the parked.
INLINE uint32_t runCommon(Pass &pass, Job *job, int64_t index) {
  uint32_t number = pass.queue[index];
  Line line = pass.lines[number];
  line.State.Stop = Running;  // as it is, but the compiler cannot know
  Payload payload = payloadOf(pass, job, number);
  Tape tape = tapeOf(pass);
  int64_t place = placeOf(pass, job, number);
  bool parks = ROUNDLESS ? Job_RunCommon(job, &line, &payload, &tape, place, pass.rounds) > 0
                         : Job_RunRounds(job, &line, &tape, place, pass.rounds, pass.parts);
  bool moved = line.Steps != pass.lines[number].Steps;
  storeChanges(job, &pass.lines[number], &line);  // so the rest of a line takes no registers
  storePayload(pass, job, number, &payload);
  if (parks) return uint32_t(index) | (moved ? 0 : stuck);
  drawTicket(pass, index, &line);
  return noKey;
}

// common_steps gives each queued line its common steps. Where the host launches fewer threads than lines,
// to bound those in flight, each warp takes the next as it becomes free.
LINE_KERNEL(common_steps) {
  int64_t end = go_min(pass.to, queued(pass));
  for (int64_t index = pass.from + thread(); index - lane() < end;) {
    uint32_t entry = index < end ? runCommon(pass, job, index) : noKey;
    uint64_t place = pass.from + reserve(&pass.counters->parked[pass.part], entry != noKey);
    if (entry != noKey) pass.parked[place] = entry;
    index = pass.from + threads();
    if (index >= end) return;
    index += reserve(&pass.counters->taken[pass.part], 1);
  }
}

// careful_steps gives each parked line careful steps. Most end within two. One that is stuck, as beside missing
// nodes, gets more, or it would take a pass for every few steps.
LINE_KERNEL(careful_steps) {
  for (int64_t i = pass.from + thread(); i < pass.from + int64_t(pass.counters->parked[pass.part]); i += threads()) {
    uint32_t index = pass.parked[i] & ~stuck, number = pass.queue[index];
    Line line = pass.lines[number];
    Payload payload = payloadOf(pass, job, number);
    Tape tape = tapeOf(pass);
    int32_t tries = pass.parked[i] & stuck ? pass.carefulTries : 2;
    for (; tries > 0 && line.State.Stop == Running; tries--) {
      Job_RunCareful(job, &line, &payload, &tape, placeOf(pass, job, number));
    }
    pass.lines[number] = line;
    storePayload(pass, job, number, &payload);
    drawTicket(pass, index, &line);
  }
}

// tally counts the lines that have ended or wait, and their points, once none runs.
// It comes every few passes, which is often enough to keep the sums of a density from overflowing.
LINE_KERNEL(tally) {
  for (int64_t i = thread(); Job_Uses(job, Deposits) && i < job->Density.Sums.length / 2; i += threads()) {
    Density_carry(&job->Density, i);
  }
  if (pass.counters->running != 0) return;
  uint64_t ended = 0, slots = 0;
  for (int64_t i = thread(); i < pass.lineCount; i += threads()) {
    ended += pass.lines[i].State.Stop != Running;
    slots += Job_Slot(job, &pass.lines[i]);
  }
  reserve(&pass.counters->ended, ended);
  reserve(&pass.counters->slotsSum, slots);
}
