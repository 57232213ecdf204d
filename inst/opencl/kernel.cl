// What every kernel shares with the host: some words of the run's status and its own frame, as in
// src/emit/emit.h. A kernel has a label, `stopped`, to leave by, since it may owe its group a
// barrier.

#pragma OPENCL FP_CONTRACT OFF

enum { STATUS_TRAP = 0, STATUS_WANTED = 1, STATUS_BEHIND = 3, STATUS_TICKET = 8, FRAME_TURN = 0 };
enum { STATUS_QUEUES = 16, MOST_QUEUES = 16, WORDS_IN_LINE = 8 };

// Marks the function that does a kernel's work on a processor. PoCL 3 compiles three copies of what
// is inlined into a kernel, and other drivers are quicker to build it inlined.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define WORK static __attribute__((noinline))
#else
#define WORK static inline __attribute__((always_inline))
#endif

#define STATUS_WORD(word) ((volatile __global uint *)(status + (word)))

// A kernel may be queued behind one that trapped. Launches take turns at two words, so that none
// reads the word that it writes.
#define STOP_NEXT_LAUNCH() atomic_or(STATUS_WORD(STATUS_BEHIND + !frame[FRAME_TURN]), 1)
#define PASS_ON_ANY_TRAP()                                                                         \
  (*STATUS_WORD(STATUS_BEHIND + frame[FRAME_TURN]) ? STOP_NEXT_LAUNCH() : 0)
#define LEAVE_IF_BEHIND_A_TRAP()                                                                   \
  if (UNLIKELY(*STATUS_WORD(STATUS_BEHIND + frame[FRAME_TURN]))) {                                 \
    STOP_NEXT_LAUNCH();                                                                            \
    goto stopped;                                                                                  \
  }

#ifdef __clang__
#define UNLIKELY(condition) __builtin_expect(condition, 0)
#else
#define UNLIKELY(condition) (condition)
#endif

// A work-item notes its trap in a variable, `trap`, and reports it where it stops. A report at each
// check would cost a large kernel a hundred registers on a card. The first report stands.
typedef struct {
  uint number;
  long wanted; // the size that a buffer turned out to need
} Trap;

#define TRAP(its_number, its_wanted)                                                               \
  do {                                                                                             \
    trap.number = its_number;                                                                      \
    trap.wanted = its_wanted;                                                                      \
    goto stopped;                                                                                  \
  } while (0)

#define STOPPED()                                                                                  \
  stopped:                                                                                         \
  if (UNLIKELY(trap.number != 0)) {                                                                \
    if (atomic_cmpxchg(STATUS_WORD(STATUS_TRAP), 0, trap.number) == 0)                             \
      status[STATUS_WANTED] = trap.wanted;                                                         \
    STOP_NEXT_LAUNCH();                                                                            \
  }                                                                                                \
  trap.number = 0

#define TRAP_IF(condition, number)                                                                 \
  if (UNLIKELY(condition)) TRAP(number, 0)

// An iteration that R would never have reached may not end, so loops watch for traps elsewhere.
// The host stops a kernel the same way.
#define LEAVE_IF_STOPPED()                                                                         \
  if (UNLIKELY(*STATUS_WORD(STATUS_TRAP) != 0)) goto stopped

// Ends a loop that has run its last strip or has broken out of one (src/emit/loops.c).
#define END_STRIP(index, to)                                                                       \
  if (!UNLIKELY(index >= strip_end && index < (to))) break;                                        \
  LEAVE_IF_STOPPED()

// On a GPU that word is far away, so it is read only now and then.
#define BURN_FUEL(number)                                                                          \
  if (UNLIKELY(--fuel % 1024 == 0)) {                                                              \
    if (atomic_or(STATUS_WORD(STATUS_TRAP), 0)) goto stopped;                                      \
    TRAP_IF(fuel == 0, number);                                                                    \
  }

// Affinity scheduling: the chunks are dealt into a queue for each thread, which empties its own and
// then helps with the others. So in a time loop a thread keeps to the data that its cache has.
typedef struct {
  uint next, end; // the chunks that it has claimed
  uint queue, queues, queues_left;
} Claim;

// Any thread may get any work-item, so a thread is known by where its stack is.
static inline Claim start_claims(__global long *status, uint item, uint items) {
  enum { NEAR = 8 }; // half a megabyte
  const uint queues = min((int)items, (int)MOST_QUEUES), self = (size_t)&item >> 16 | 1;
  Claim claim = {0, 0, item % queues, queues, queues};
  for (uint queue = 0; queue < queues; queue++) {
    volatile __global uint *word = STATUS_WORD(STATUS_QUEUES) + queue;
    const uint owner = *word ? *word : atomic_cmpxchg(word, 0, self);
    if (owner && owner - self + NEAR > 2 * NEAR) continue;
    claim.queue = queue;
    break;
  }
  return claim;
}

// A thread takes less of what is left each time, so that it has long stretches of memory to itself
// and yet all end together. Tickets run on from one launch to the next, so that the host need not
// reset them.
static inline bool claim_chunks(__global long *status, Claim *claim, uint first_ticket,
                                uint chunks) {
  while (claim->queues_left) {
    volatile __global uint *word = STATUS_WORD(STATUS_QUEUES + (1 + claim->queue) * WORDS_IN_LINE);
    const uint ticket = *word, end = (ulong)chunks * (claim->queue + 1) / claim->queues;
    const uint start = (ulong)chunks * claim->queue / claim->queues, taken = ticket - first_ticket;
    claim->next = start < taken && taken <= end ? taken : start; // any other is an earlier launch's
    claim->end = claim->next + (end - claim->next + 2) / 3;
    if (claim->next == end) {
      claim->queue = (claim->queue + 1) % claim->queues;
      claim->queues_left--;
    } else if (atomic_cmpxchg(word, ticket, first_ticket + claim->end) == ticket) {
      atomic_add(STATUS_WORD(STATUS_TICKET), claim->end - claim->next);
      return true;
    }
  }
  return false;
}

#define SWAP(type, a, b)                                                                           \
  do {                                                                                             \
    __global type *spare = a;                                                                      \
    a = b;                                                                                         \
    b = spare;                                                                                     \
  } while (0)

// The buffers that a GPU's work-items have to themselves: where one starts, and its elements.
#define INTERLEAVED(type, offset)                                                                  \
  ((__global type *)(scratch + (offset)*get_global_size(0)) + get_global_id(0))
#define OWN(index) ((index) * (long)get_global_size(0))

// A work-group keeps the first `room` bins of a tally in local memory (src/emit/tally.c).
#define EACH_LOCAL_BIN(table, room)                                                                \
  for (int bin = get_local_id(0); bin < room && bin < table##_size; bin += get_local_size(0))
#define OPEN_BINS(table, room)                                                                     \
  __local int table##_bins[room];                                                                  \
  EACH_LOCAL_BIN(table, room) table##_bins[bin] = 0
#define TALLY(table, room, bin, term)                                                              \
  ((bin) < room ? atomic_add(table##_bins + (bin), term) : atomic_add(table + (bin), term))
#define FLUSH_BINS(table, room)                                                                    \
  EACH_LOCAL_BIN(table, room) if (table##_bins[bin]) atomic_add(table + bin, table##_bins[bin])

// Where Clang tracks the lifetimes of variables, it gives `goto stopped` a way past the barriers,
// which is never taken but makes PoCL miscompile. It tracks none in a function with a computed
// jump.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define FORGO_LIFETIMES()                                                                          \
  started:                                                                                         \
  if (0) goto *&&started
#else
#define FORGO_LIFETIMES()
#endif

// A work-group that shares tiles works in stretches between its barriers (src/emit/tiles.c). Each
// has its own label for `stopped`, and a work-item that leaves by one skips all the later ones.
#define BEGIN_STRETCH()                                                                            \
  if (!is_running) goto stopped;                                                                   \
  is_running = false
#define END_STRETCH()                                                                              \
  is_running = true;                                                                               \
  STOPPED();                                                                                       \
  barrier(CLK_LOCAL_MEM_FENCE)

// The index is a long as all integers are, but is counted in 32 bits.
#define SHORT_FOR(index, from, to)                                                                 \
  for (long index = (from); (int)index < (int)(to); index = (int)index + 1)

// A plane's work-group takes rectangles, from a first column on (src/emit/plane.c).
#define PLACE_IN_RECTANGLE()                                                                       \
  const int group_rows = get_local_size(0), group_columns = get_local_size(1);                     \
  const int own_row = get_local_id(0), own_column = get_local_id(1);                               \
  const int item = own_row + group_rows * own_column, items = group_rows * group_columns
#define EACH_RECTANGLE(first_column)                                                               \
  for (long left = (first_column) + get_group_id(1) * group_columns; left * rows < last;           \
       left += get_global_size(1))                                                                 \
    for (long top = get_group_id(0) * group_rows; top < rows; top += get_global_size(0))

#define ROW_FITS(width, room) (0 < (width) && (width) <= room)
#define ROWS_THAT_FIT(width, room) (room / (ROW_FITS(width, room) ? (int)(width) : 1))
