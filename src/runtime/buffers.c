// The arrays of a run. Each is an R vector from the start, so that a result needs no copy. The
// host waits for a queued kernel only if it wants an array that the kernel has.
//
// An array that would have to be copied from an input starts as a view of it, or on loan from it.
// It gets elements of its own only once the host has used a good part, or a kernel wants it.
#include <string.h>

#include "ir/pages.h"
#include "runtime/loans.h"
#include "runtime/resident.h"
#include "runtime/storage.h"
#include "runtime/views.h"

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

static Buffer *buffer_for_view(Run *run, const View *view, Rep rep) {
  Buffer *buffer = buffer_new(run, rep);
  buffer->view = NEW(run->arena, View, 1);
  *buffer->view = *view;
  buffer->own.size = view->size;
  buffer->is_spoken_for = true;
  return buffer;
}

// Two wrappers of the same memory would be undefined, so f(x, x) gets one buffer.
Buffer *buffer_for_input(Run *run, const View *view, Rep rep) {
  if (has(view->node, VIEWS)) return buffer_for_view(run, view, rep);
  SEXP vector = view->object;
  Copies *kept = find_copies(vector);
  char *host = kept ? kept->host : (char *)DATAPTR_OR_NULL(vector);
  if (!host) return buffer_for_view(run, view, rep);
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

// With room for `size` elements, and those that it had. False if there is no memory.
static bool move_to_new_vector(Run *run, Buffer *buffer, int64_t size) {
  Copies *data = buffer->data;
  buffer_release(buffer);
  buffer->readable = buffer->writable = 0;
  if (!buffer->holder) buffer->holder = arena_keep(run->arena, Rf_allocVector(VECSXP, 1));
  SEXP vector = new_vector(data->rep, size);
  if (vector == R_NilValue) {
    fail(run, "There is not enough memory for the temporary vectors of its kernels.");
    return false;
  }
  char *host = writable_bytes(vector);
  ask_for_huge_pages(host, (size_t)size * element_bytes(data->rep));
  if (data->host) memcpy(host, data->host, (size_t)data->size * element_bytes(data->rep));
  buffer->vector = SET_VECTOR_ELT(buffer->holder, 0, vector);
  buffer->loan = NULL;
  *data = (Copies){data->rep, host, size, .device_is_stale = data->size > 0};
  return true;
}

// Doubling keeps a vector that grows by one at a time linear.
void buffer_reserve(Run *run, Buffer *buffer, int64_t size) {
  Copies *data = buffer->data;
  if (size <= data->size || run->state != RUN_GOING) return;
  if (buffer->is_in_use) finish_launches(run);
  if (!buffer->loan) buffer_to_host(run, buffer);
  move_to_new_vector(run, buffer, most(size, 2 * data->size));
}

void buffer_fill(Run *run, Buffer *buffer, View *view) {
  if (buffer->is_in_use) finish_launches(run);
  buffer->data->host_is_stale = false;
  buffer_reserve(run, buffer, view->size);
  if (run->state != RUN_GOING || view->size == 0) return;
  spell_out(run, view, buffer->data->rep, buffer->data->host);
  buffer->data->device_is_stale = buffer->is_spoken_for = true;
}

void buffer_borrow(Run *run, Buffer *buffer, const Buffer *input) {
  if (input->is_in_use) finish_launches(run);
  const Copies *data = input->data;
  buffer->vector = input->vector;
  buffer->own = (Copies){data->rep, data->host, data->size, .device_is_stale = true};
  buffer->loan = new_loan(run, data->rep, data->host);
}

bool buffer_copy(Run *run, Buffer *buffer, const Buffer *input) {
  if (input->view || input->data != &input->own) return false;
  buffer_reserve(run, buffer, input->data->size);
  buffer_replace(run, buffer, input->data->host, input->data->size);
  return true;
}

void buffer_make_plain(Run *run, Buffer *buffer) {
  if (!(buffer->view || buffer->loan) || run->state != RUN_GOING ||
      !move_to_new_vector(run, buffer, buffer->data->size))
    return;
  if (buffer->view) spell_out(run, buffer->view, buffer->data->rep, buffer->data->host);
  buffer->view = NULL;
}

// Reading from a view, or logging a change, costs about as much as copying this many elements. So
// a copy that is made once that has been spent at most doubles the cost. A string is as slow to
// code either way.
static bool is_worth_copying(const Buffer *buffer, int64_t slow_accesses) {
  enum { ELEMENTS_PER_ACCESS = 8, FREE_ACCESSES = 2 };
  bool is_text = buffer->view && buffer->view->node->op == OP_CODES;
  return (slow_accesses - FREE_ACCESSES) * (is_text ? 1 : ELEMENTS_PER_ACCESS) > buffer->data->size;
}

void buffer_to_host(Run *run, Buffer *buffer) {
  buffer_make_plain(run, buffer);
  if (buffer->is_being_written) finish_launches(run);
  if (run->state == RUN_GOING) device_did(run, refresh_host(buffer->data));
}

Memory *buffer_to_device(Run *run, Buffer *buffer) {
  const Region *region = run->region;
  buffer_make_plain(run, buffer);
  if (buffer->view || buffer->loan) return NULL;
  buffer->readable = buffer->writable = 0;
  Memory *memory = refresh_device(buffer->data, region->device, region->shares_memory,
                                  region->target.is_single && !buffer->holds_words);
  device_did(run, memory);
  return memory;
}

static double seconds_per_copy(const Buffer *buffer) {
  const double plain = 1.5e-9, worked_out = 10e-9, coded = 60e-9;
  if (!buffer->view) return buffer->loan ? plain : 0;
  const Node *node = buffer->view->node;
  const bool is_bulk = node->op == OP_CELLS && TYPEOF(buffer->view->object) == VECSXP;
  return node->op == OP_CODES ? coded : has(node, VIEWS) && !is_bulk ? worked_out : plain;
}

double seconds_to_send(const Run *run, const Buffer *buffer) {
  const double per_byte = 0.1e-9;
  const Copies *data = buffer->data;
  bool crosses = !run->region->shares_memory && (data->device_is_stale || buffer->view);
  double crossing = crosses ? per_byte * (double)element_bytes(data->rep) : 0;
  return (seconds_per_copy(buffer) + crossing) * (double)data->size;
}

void buffer_replace(Run *run, Buffer *buffer, const void *elements, int64_t count) {
  Copies *data = buffer->data;
  if (buffer->is_in_use) finish_launches(run);
  buffer_make_plain(run, buffer);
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
  if (buffer->view && is_worth_copying(buffer, ++buffer->view_reads))
    buffer_make_plain(run, buffer);
  if (buffer->view) return view_at(run, buffer->view, at, element_rep(data->rep));
  if (buffer->is_being_written) finish_launches(run);
  if (data->host_is_stale)
    device_did(run, fetch_elements(data, at, 1));
  else
    buffer->readable = put_at_hand(buffer);
  return get_element(data->host, data->rep, at);
}

void buffer_write(Run *run, Buffer *buffer, int64_t at, Scalar value) {
  Copies *data = buffer->data;
  if (at < 0 || at >= data->size) return;
  if (buffer->loan && is_worth_copying(buffer, 2 * (int64_t)buffer->loan->changes.count))
    buffer_make_plain(run, buffer);
  if (buffer->loan) {
    change_element(run, buffer->loan, at, value);
    return;
  }
  if (buffer->is_in_use) finish_launches(run);
  put_element(data->host, data->rep, at, value);
  if (data->host_is_stale) {
    device_did(run, send_elements(data, at, 1));
  } else {
    data->device_is_stale = true;
    buffer->writable = put_at_hand(buffer);
  }
}

SEXP buffer_as_result(Run *run, Buffer *buffer) {
  buffer->is_spoken_for = true;
  if (buffer->loan) {
    buffer->loan->is_result = true;
    return buffer->vector;
  }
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
