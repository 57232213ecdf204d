// Conversions between doubles and floats that keep NA apart from NaN, as inst/opencl/types.cl does.
#include "runtime/single.h"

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

bool write_floats(Memory *memory, int64_t at, int64_t count, const double *from) {
  for (int64_t done = 0, n; done < count; done += n) {
    n = least(count - done, FLOATS_AT_ONCE);
    for (int64_t i = 0; i < n; i++) floats[i] = narrowed(from[done + i]);
    if (!memory_write(memory, (size_t)(at + done) * sizeof *floats, (size_t)n * sizeof *floats,
                      floats))
      return false;
  }
  return true;
}

bool read_floats(Memory *memory, int64_t at, int64_t count, double *to) {
  for (int64_t done = 0, n; done < count; done += n) {
    n = least(count - done, FLOATS_AT_ONCE);
    if (!memory_read(memory, (size_t)(at + done) * sizeof *floats, (size_t)n * sizeof *floats,
                     floats))
      return false;
    for (int64_t i = 0; i < n; i++) to[done + i] = widened(floats[i]);
  }
  return true;
}
