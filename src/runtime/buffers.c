// The arrays of a run. Each is an R vector from the start, so that a result needs no copy, and
// data cross to or from a device with memory of its own only when the other side wants them.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise()
#include <string.h>
#include <sys/mman.h>

#include "runtime/run.h"
#include "runtime/single.h"

Buffer *buffer_new(Run *run, Rep rep) {
  Buffer *buffer = NEW(run->arena, Buffer, 1);
  buffer->rep = rep;
  buffer->holds_floats = rep == REP_REALS && run->region->target.is_single;
  PUSH(run->arena, run->buffers, buffer);
  return buffer;
}

Buffer *buffer_of_words(Run *run) {
  Buffer *buffer = buffer_new(run, REP_REALS);
  buffer->holds_floats = false;
  return buffer;
}

// Two wrappers of the same memory would be undefined, so f(x, x) gets one buffer.
Buffer *buffer_for_input(Run *run, SEXP vector, Rep rep) {
  char *host = (char *)DATAPTR_RO(vector);
  for (int i = 0; i < run->buffers.count; i++)
    if (run->buffers.at[i]->host == host && run->buffers.at[i]->size == XLENGTH(vector))
      return run->buffers.at[i];
  Buffer *buffer = buffer_new(run, rep);
  buffer->vector = vector;
  buffer->host = host;
  buffer->size = XLENGTH(vector);
  buffer->device_is_stale = buffer->is_spoken_for = true;
  return buffer;
}

static size_t bytes_of(const Buffer *buffer) {
  return (size_t)buffer->size * element_bytes(buffer->rep);
}

// Faulting in a large result page by page can take longer than computing it.
static void ask_for_huge_pages(char *start, size_t bytes) {
#ifdef MADV_HUGEPAGE
  const size_t page = (size_t)1 << 21, lead = -(uintptr_t)start % page;
  if (bytes >= lead + page)
    (void)madvise(start + lead, (bytes - lead) / page * page, MADV_HUGEPAGE);
#else
  (void)start, (void)bytes;
#endif
}

typedef struct {
  SEXPTYPE type;
  R_xlen_t length;
} Request;

static SEXP allocate(void *data) {
  const Request *request = data;
  return Rf_allocVector(request->type, request->length);
}

static SEXP without_vector(SEXP condition, void *data) {
  (void)condition, (void)data;
  return R_NilValue;
}

// NULL if there is no room. R may well need less, so that is a reason to hand back, not an error.
// Catching the error takes too long to do for every vector.
static SEXP new_vector(Rep rep, int64_t length) {
  enum { SURELY_FITS = 1 << 26 };
  Request request = {rep == REP_REALS ? REALSXP : rep == REP_INTS ? INTSXP : LGLSXP, length};
  return length < SURELY_FITS ? allocate(&request)
                              : R_tryCatchError(allocate, &request, without_vector, NULL);
}

// Doubling keeps a vector that grows by one at a time linear.
void buffer_reserve(Run *run, Buffer *buffer, int64_t size) {
  if (size <= buffer->size || run->state != RUN_GOING) return;
  if (size < 2 * buffer->size) size = 2 * buffer->size;
  if (buffer->is_in_use) finish_launches(run);
  buffer_to_host(run, buffer);
  buffer_release(buffer);
  if (!buffer->holder) buffer->holder = arena_keep(run->arena, Rf_allocVector(VECSXP, 1));
  SEXP vector = new_vector(buffer->rep, size);
  if (vector == R_NilValue) {
    fail(run, "There is not enough memory for the temporary vectors of its kernels.");
    return;
  }
  char *host = buffer->rep == REP_REALS ? (char *)REAL(vector) : (char *)INTEGER(vector);
  ask_for_huge_pages(host, (size_t)size * element_bytes(buffer->rep));
  if (buffer->size) memcpy(host, buffer->host, bytes_of(buffer));
  buffer->device_is_stale = buffer->size > 0;
  buffer->vector = SET_VECTOR_ELT(buffer->holder, 0, vector);
  buffer->host = host;
  buffer->size = size;
}

static void fetch(Run *run, const Buffer *buffer, int64_t at, int64_t count) {
  size_t bytes = element_bytes(buffer->rep), offset = (size_t)at * bytes;
  device_did(
      run, buffer->holds_floats
               ? read_floats(buffer->memory, at, count, (double *)buffer->host + at)
               : memory_read(buffer->memory, offset, (size_t)count * bytes, buffer->host + offset));
}

static void send(Run *run, const Buffer *buffer, int64_t at, int64_t count) {
  size_t bytes = element_bytes(buffer->rep), offset = (size_t)at * bytes;
  device_did(run, buffer->holds_floats
                      ? write_floats(buffer->memory, at, count, (double *)buffer->host + at)
                      : memory_write(buffer->memory, offset, (size_t)count * bytes,
                                     buffer->host + offset));
}

void buffer_to_host(Run *run, Buffer *buffer) {
  if (buffer->is_being_written) finish_launches(run);
  if (buffer->host_is_stale && run->state == RUN_GOING) fetch(run, buffer, 0, buffer->size);
  buffer->host_is_stale = false;
}

// Even an empty buffer has an element on the device, which idle lanes read.
Memory *buffer_to_device(Run *run, Buffer *buffer) {
  Device *device = run->region->device;
  bool wraps = is_shared(run, buffer) && buffer->size > 0;
  size_t bytes = buffer->size ? bytes_of(buffer) / (buffer->holds_floats ? 2 : 1) : sizeof(double);
  if (!buffer->memory)
    buffer->memory = wraps ? memory_wrap(device, buffer->host, bytes) : memory_new(device, bytes);
  if (device_did(run, buffer->memory) && !wraps && buffer->device_is_stale)
    send(run, buffer, 0, buffer->size);
  buffer->device_is_stale = false;
  return buffer->memory;
}

void buffer_replace(Run *run, Buffer *buffer, const void *elements, int64_t count) {
  if (buffer->is_in_use) finish_launches(run);
  if (run->state != RUN_GOING || count == 0) return;
  memcpy(buffer->host, elements, (size_t)count * element_bytes(buffer->rep));
  buffer->host_is_stale = false;
  buffer->device_is_stale = count == buffer->size || !run->region->device || is_shared(run, buffer);
  if (!buffer->device_is_stale && buffer_to_device(run, buffer)) send(run, buffer, 0, count);
}

// A read that was moved above its bounds check may be outside, and then its value is not used.
Scalar buffer_read(Run *run, Buffer *buffer, int64_t at) {
  if (at < 0 || at >= buffer->size) return (Scalar){0};
  if (buffer->is_being_written) finish_launches(run);
  if (buffer->host_is_stale) fetch(run, buffer, at, 1);
  return buffer->rep == REP_REALS ? (Scalar){.real = ((double *)buffer->host)[at]}
                                  : (Scalar){((int *)buffer->host)[at]};
}

// The nest that records a tape has no checks. The one that plays it back will trap.
void buffer_write(Run *run, Buffer *buffer, int64_t at, Scalar value) {
  if (at < 0 || at >= buffer->size) return;
  if (buffer->is_in_use) finish_launches(run);
  if (buffer->rep == REP_REALS)
    ((double *)buffer->host)[at] = value.real;
  else
    ((int *)buffer->host)[at] = (int)value.integer;
  if (buffer->host_is_stale)
    send(run, buffer, at, 1);
  else
    buffer->device_is_stale = true;
}

void buffer_release(Buffer *buffer) {
  memory_release(buffer->memory);
  buffer->memory = NULL;
}
