// Lets the threads of a processor help a serial kernel with its parallel loops (src/emit/team.c).
//
// The first work-item to arrive leads: it runs the kernel, and opens a job for each such loop. The
// others spin until there is a job to join. The leader waits only for those that have joined, and
// takes any parts that are left, so it does not matter when the driver starts the others, if at
// all.

// Words of the status. Each member of the team also has the second word of a queue's line.
enum { STATUS_GATE = STATUS_TICKET + 1, STATUS_ARRIVALS, STATUS_DEPARTURES };
// The gate counts the jobs above its flags, and below them the helpers that are in this one.
enum { GATE_HELPERS = 0x3fff, GATE_OPEN = 0x4000, GATE_DISMISSED = 0x8000, GATE_JOB = 0x10000 };
enum { PARTS_IN_QUEUE = 4 };

#if defined(__clang__) && !defined(__SPIR__)
#define FENCE() __sync_synchronize()
#else
#define FENCE() mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif

// On a busy machine, the thread that is waited for may need this one's core. OpenCL has no way to
// give that up, so where the system is known it is asked directly.
static inline void wait_a_moment(uint spins) {
#if defined(__clang__) && defined(__x86_64__) && defined(__linux__)
  enum { SCHED_YIELD = 24, SPINS_PER_YIELD = 128 };
  long call = SCHED_YIELD;
  __builtin_ia32_pause();
  if (spins % SPINS_PER_YIELD == 0) __asm__ volatile("syscall" : "+a"(call)::"rcx", "r11");
#endif
}

typedef struct {
  uint place, size, queues; // the leader's place is 0
  uint gate;                // as it was for the last job that this member was in
} Team;

#define QUEUE_WORD(queue) STATUS_WORD(STATUS_QUEUES + (1 + (queue)) * WORDS_IN_LINE + 1)

static inline Team join_team(__global long *status, uint size) {
  const uint place = size > 1 ? atomic_add(STATUS_WORD(STATUS_ARRIVALS), 1) : 0;
  return (Team){place, size, min((int)size, (int)MOST_QUEUES), 0};
}

// The last to leave clears the words for the next launch.
static inline void leave_team(__global long *status, const Team *team) {
  if (team->size == 1) return;
  if (!team->place) atomic_or(STATUS_WORD(STATUS_GATE), GATE_DISMISSED);
  if (atomic_add(STATUS_WORD(STATUS_DEPARTURES), 1) < team->size - 1) return;
  *STATUS_WORD(STATUS_GATE) = *STATUS_WORD(STATUS_ARRIVALS) = *STATUS_WORD(STATUS_DEPARTURES) = 0;
  for (uint queue = 0; queue < team->queues; queue++) *QUEUE_WORD(queue) = 0;
}

static inline void open_job(__global long *status, Team *team) {
  team->gate += GATE_JOB;
  FENCE();
  *STATUS_WORD(STATUS_GATE) = team->gate | GATE_OPEN;
}

static inline void close_job(__global long *status) {
  atomic_add(STATUS_WORD(STATUS_GATE), -GATE_OPEN);
  for (uint spins = 1; *STATUS_WORD(STATUS_GATE) & GATE_HELPERS; spins++) wait_a_moment(spins);
  FENCE();
}

// False once the leader has ended, or has had no job for about a tenth of a second.
static inline bool join_job(__global long *status, Team *team) {
  enum { PATIENCE = 1 << 22 };
  for (uint spins = 1; spins < PATIENCE; spins++) {
    const uint gate = *STATUS_WORD(STATUS_GATE), job = gate & -GATE_JOB;
    if (gate & GATE_DISMISSED) break;
    if (gate & GATE_OPEN && job != team->gate &&
        atomic_cmpxchg(STATUS_WORD(STATUS_GATE), gate, gate + 1) == gate) {
      team->gate = job;
      FENCE();
      return true;
    }
    wait_a_moment(spins);
  }
  return false;
}

static inline void leave_job(__global long *status) {
  FENCE();
  atomic_add(STATUS_WORD(STATUS_GATE), -1);
}

// Some iterations of a job. A member empties its own queue first, and so keeps to the data that its
// cache has.
typedef struct {
  long from, to;
  uint queues_done;
} Part;

// A queue's word counts its parts through all the jobs, in the bits that the gate counts those in.
// A part starts at a multiple of `unit`.
static inline bool claim_part(__global long *status, const Team *team, long count, long unit,
                              Part *part) {
  const ulong units = (count + unit - 1) / unit, parts = team->queues * PARTS_IN_QUEUE;
  const uint step = GATE_JOB / PARTS_IN_QUEUE, first = team->gate - GATE_JOB;
  while (part->queues_done < team->queues) {
    const uint queue = (team->place + part->queues_done) % team->queues;
    const uint word = *QUEUE_WORD(queue), taken = (word - first) / step;
    if (taken == PARTS_IN_QUEUE) {
      part->queues_done++;
    } else if (atomic_cmpxchg(QUEUE_WORD(queue), word, word + step) == word) {
      const ulong number = queue * PARTS_IN_QUEUE + taken;
      part->from = units * number / parts * unit;
      part->to = min((long)(units * (number + 1) / parts * unit), count);
      if (part->from < part->to) return true;
    }
  }
  return false;
}
