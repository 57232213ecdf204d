// Does short fills and copies on the host. Most regions start with one, as for `numeric(n)`, and a
// driver takes a tenth of a second to ready even such a kernel for its first launch.
#include <string.h>

#include "ir/tokens.h"
#include "runtime/run.h"

// The write of a loop that only gives each element a value from outside, or that of another buffer.
static const Node *plain_write(const Node *loop) {
  const Node *index = index_of(loop), *write = loop->blocks[0]->last;
  if (!(loop->flags & FLAG_GRID) || write->op != OP_WRITE || arg(write, 1) != index ||
      is_speculated(write))
    return NULL;
  const Node *value = arg(write, 2);
  if (write->prev == index) return value == index ? NULL : write;
  bool copies = value->op == OP_READ && value->prev == index && value->next == write &&
                arg(value, 1) == index && !is_speculated(value);
  return copies ? write : NULL;
}

static void fill(Copies *data, int64_t count, Scalar value) {
  if (data->rep == REP_REALS)
    for (int64_t i = 0; i < count; i++) ((double *)data->host)[i] = value.real;
  else
    for (int64_t i = 0; i < count; i++) ((int *)data->host)[i] = (int)value.integer;
}

bool fills_on_host(Run *run, const Node *loop) {
  enum { MAX_COUNT = 1 << 16 };
  const Region *region = run->region;
  int64_t count = integer_of(run, arg(loop, 0));
  const Node *write = plain_write(loop);
  if (run->always_offloads || !region->shares_memory || region->target.is_single ||
      enclosing_loop(loop) || count <= 0 || count > MAX_COUNT || !write)
    return false;
  const Node *value = arg(write, 2);
  Buffer *to = buffer_of(run, arg(write, 0)),
         *from = is_within(value, loop) ? buffer_of(run, arg(value, 0)) : NULL;
  // A kernel that is queued may have either, or a trap that the sizes rest on.
  if (run->queued.count || to->data->host_is_stale || (from && from->data->host_is_stale))
    return false;
  if (from)
    memmove(to->data->host, from->data->host, (size_t)count * element_bytes(to->data->rep));
  else
    fill(to->data, count, scalar_of(run, value));
  to->data->device_is_stale = true;
  return true;
}
