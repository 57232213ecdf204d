// The arrays of a run. Each is an R vector from the start, so that a result needs no copy. The
// host waits for a queued kernel only if it wants an array that the kernel has.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise()
#include <string.h>
#ifndef _WIN32
#include <sys/mman.h>
#endif

#include "runtime/resident.h"
#include "runtime/run.h"
#include "runtime/storage.h"

Buffer *buffer_new(Run *run, Rep rep) {
  Buffer *buffer = NEW(run->arena, Buffer, 1);
  buffer->own.rep = rep;
  buffer->data = &buffer->own;
  PUSH(run->arena, run->buffers, buffer);
  return buffer;
}

Buffer *buffer_of_words(Run *run) {
  Buffer *buffer = buffer_new(run, REP_REALS);
  buffer->holds_words = true;
  return buffer;
}

// Two wrappers of the same memory would be undefined, so f(x, x) gets one buffer.
Buffer *buffer_for_input(Run *run, SEXP vector, Rep rep) {
  Copies *kept = is_resident(vector) ? copies_of(vector) : NULL;
  char *host = kept ? kept->host : (char *)DATAPTR_RO(vector);
  for (int i = 0; i < run->buffers.count; i++)
    if (run->buffers.at[i]->data->host == host && run->buffers.at[i]->data->size == XLENGTH(vector))
      return run->buffers.at[i];
  Buffer *buffer = buffer_new(run, rep);
  buffer->vector = vector;
  buffer->own = (Copies){rep, host, XLENGTH(vector), .device_is_stale = true};
  buffer->is_spoken_for = true;
  if (kept) buffer->data = kept;
  run->has_resident_input |= kept != NULL;
  return buffer;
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

// R's NULL if there is no room. R may well need less, so that is a reason to hand back, not an
// error. Catching the error takes too long to do for every vector.
static SEXP new_vector(Rep rep, int64_t length) {
  enum { SURELY_FITS = 1 << 26 };
  Request request = {storage_of(rep), length};
  return length < SURELY_FITS ? allocate(&request)
                              : R_tryCatchError(allocate, &request, without_vector, NULL);
}

// Doubling keeps a vector that grows by one at a time linear.
void buffer_reserve(Run *run, Buffer *buffer, int64_t size) {
  Copies *data = buffer->data;
  if (size <= data->size || run->state != RUN_GOING) return;
  if (size < 2 * data->size) size = 2 * data->size;
  if (buffer->is_in_use) finish_launches(run);
  buffer->readable = buffer->writable = 0;
  buffer_to_host(run, buffer);
  buffer_release(buffer);
  if (!buffer->holder) buffer->holder = arena_keep(run->arena, Rf_allocVector(VECSXP, 1));
  SEXP vector = new_vector(data->rep, size);
  if (vector == R_NilValue) {
    fail(run, "There is not enough memory for the temporary vectors of its kernels.");
    return;
  }
  char *host = writable_bytes(vector);
  ask_for_huge_pages(host, (size_t)size * element_bytes(data->rep));
  if (data->size) memcpy(host, data->host, (size_t)data->size * element_bytes(data->rep));
  buffer->vector = SET_VECTOR_ELT(buffer->holder, 0, vector);
  *data = (Copies){data->rep, host, size, .device_is_stale = data->size > 0};
}

void buffer_to_host(Run *run, Buffer *buffer) {
  if (buffer->is_being_written) finish_launches(run);
  if (run->state == RUN_GOING) device_did(run, refresh_host(buffer->data));
}

Memory *buffer_to_device(Run *run, Buffer *buffer) {
  const Region *region = run->region;
  buffer->readable = buffer->writable = 0;
  Memory *memory = refresh_device(buffer->data, region->device, region->shares_memory,
                                  region->target.is_single && !buffer->holds_words);
  device_did(run, memory);
  return memory;
}

void buffer_replace(Run *run, Buffer *buffer, const void *elements, int64_t count) {
  Copies *data = buffer->data;
  if (buffer->is_in_use) finish_launches(run);
  if (run->state != RUN_GOING || count == 0) return;
  memcpy(data->host, elements, (size_t)count * element_bytes(data->rep));
  data->host_is_stale = false;
  data->device_is_stale = count == data->size || !run->region->device;
  if (!data->device_is_stale && buffer_to_device(run, buffer) && !data->is_shared)
    device_did(run, send_elements(data, 0, count));
}

static int64_t put_at_hand(Buffer *buffer) {
  buffer->ints = (int *)buffer->data->host;
  return buffer->data->size;
}

// The subscript may be outside, since the host runs ahead of the checks in queued kernels.
Scalar buffer_read(Run *run, Buffer *buffer, int64_t at) {
  const Copies *data = buffer->data;
  if (at < 0 || at >= data->size) return (Scalar){0};
  if (buffer->is_being_written) finish_launches(run);
  if (data->host_is_stale)
    device_did(run, fetch_elements(data, at, 1));
  else
    buffer->readable = put_at_hand(buffer);
  return data->rep == REP_REALS ? (Scalar){.real = ((double *)data->host)[at]}
                                : (Scalar){((int *)data->host)[at]};
}

void buffer_write(Run *run, Buffer *buffer, int64_t at, Scalar value) {
  Copies *data = buffer->data;
  if (at < 0 || at >= data->size) return;
  if (buffer->is_in_use) finish_launches(run);
  if (data->rep == REP_REALS)
    ((double *)data->host)[at] = value.real;
  else
    ((int *)data->host)[at] = (int)value.integer;
  if (data->host_is_stale) {
    device_did(run, send_elements(data, at, 1));
  } else {
    data->device_is_stale = true;
    buffer->writable = put_at_hand(buffer);
  }
}

SEXP buffer_as_result(Run *run, Buffer *buffer) {
  buffer->is_spoken_for = true;
  if (!run->has_resident_input || !buffer->data->host_is_stale) {
    buffer_to_host(run, buffer);
    return arena_keep(run->arena, buffer->vector);
  }
  SEXP resident = new_resident(buffer->vector, &buffer->own);
  buffer->own.memory = NULL;
  buffer->data = copies_of(resident);
  return arena_keep(run->arena, resident);
}

void buffer_release(Buffer *buffer) { release_device_copy(&buffer->own); }
