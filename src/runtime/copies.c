// Data cross to or from a device only when the other side wants them. In single precision they are
// converted on the way, keeping NA apart from NaN as inst/opencl/types.cl does.
#include "runtime/copies.h"

#include <math.h>
#include <string.h>

enum { NA_BITS = 0x7fc007a2, NA_PAYLOAD = 1954, FLOATS_AT_ONCE = 1 << 18 };

static uint32_t narrowed(double value) {
  float rounded = (float)value;
  uint32_t bits;
  memcpy(&bits, &rounded, sizeof bits);
  return isnan(value) && R_IsNA(value) ? NA_BITS : bits;
}

static double widened(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return isnan(value) && (bits & 0xffff) == NA_PAYLOAD ? NA_REAL : value;
}

int64_t word_from_scalar(const Target *target, Rep rep, Scalar value) {
  return target->is_single && rep == REP_REAL ? narrowed(value.real) : value.integer;
}

Scalar scalar_from_word(const Target *target, Rep rep, int64_t word) {
  return target->is_single && rep == REP_REAL ? (Scalar){.real = widened((uint32_t)word)}
                                              : (Scalar){word};
}

static uint32_t floats[FLOATS_AT_ONCE];

static bool write_floats(Memory *memory, int64_t at, int64_t count, const double *from) {
  for (int64_t done = 0, n; done < count; done += n) {
    n = least(count - done, FLOATS_AT_ONCE);
    for (int64_t i = 0; i < n; i++) floats[i] = narrowed(from[done + i]);
    if (!memory_write(memory, (size_t)(at + done) * sizeof *floats, (size_t)n * sizeof *floats,
                      floats))
      return false;
  }
  return true;
}

static bool read_floats(Memory *memory, int64_t at, int64_t count, double *to) {
  for (int64_t done = 0, n; done < count; done += n) {
    n = least(count - done, FLOATS_AT_ONCE);
    if (!memory_read(memory, (size_t)(at + done) * sizeof *floats, (size_t)n * sizeof *floats,
                     floats))
      return false;
    for (int64_t i = 0; i < n; i++) to[done + i] = widened(floats[i]);
  }
  return true;
}

bool fetch_elements(const Copies *c, int64_t at, int64_t count) {
  size_t bytes = element_bytes(c->rep), offset = (size_t)at * bytes;
  return c->holds_floats ? read_floats(c->memory, at, count, (double *)c->host + at)
                         : memory_read(c->memory, offset, (size_t)count * bytes, c->host + offset);
}

bool send_elements(const Copies *c, int64_t at, int64_t count) {
  size_t bytes = element_bytes(c->rep), offset = (size_t)at * bytes;
  return c->holds_floats ? write_floats(c->memory, at, count, (double *)c->host + at)
                         : memory_write(c->memory, offset, (size_t)count * bytes, c->host + offset);
}

bool refresh_host(Copies *c) {
  if (c->host_is_stale && !fetch_elements(c, 0, c->size)) return false;
  c->host_is_stale = false;
  return true;
}

void release_device_copy(Copies *c) {
  memory_release(c->memory);
  c->memory = NULL;
}

// Even an empty vector has an element on the device, which idle lanes read.
static Memory *new_device_copy(const Copies *c) {
  size_t bytes = (size_t)c->size * (c->holds_floats ? sizeof(float) : element_bytes(c->rep));
  return c->is_shared ? memory_wrap(c->device, c->host, bytes)
                      : memory_new(c->device, bytes ? bytes : sizeof(double));
}

Memory *refresh_device(Copies *c, Device *device, bool shares_memory, bool as_floats) {
  as_floats &= c->rep == REP_REALS;
  shares_memory &= !as_floats && c->size > 0;
  if (c->memory && (c->device != device || memory_is_lost(c->memory) ||
                    c->holds_floats != as_floats || c->is_shared != shares_memory)) {
    if (!refresh_host(c)) return NULL;
    release_device_copy(c);
    c->device_is_stale = true;
  }
  c->device = device;
  c->holds_floats = as_floats;
  c->is_shared = shares_memory;
  if (!c->memory) c->memory = new_device_copy(c);
  if (!c->memory || (c->device_is_stale && !c->is_shared && !send_elements(c, 0, c->size)))
    return NULL;
  c->device_is_stale = false;
  return c->memory;
}
