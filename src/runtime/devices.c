// Hands the drivers their settings, and copies what they say about their devices into R vectors.
#include "runtime/devices.h"

#include <stdio.h>

#include "bytecode/callback.h"
#include "device/device.h"

typedef enum {
  COLUMN_NAME,
  COLUMN_TYPE,
  COLUMN_DOUBLES,
  COLUMN_UNITS,
  COLUMN_MEMORY,
  COLUMN_LARGEST_BUFFER,
  COLUMN_PLATFORM,
  COLUMN_DRIVER,
  COLUMN_COUNT
} Column;

static const struct {
  const char *name;
  SEXPTYPE type;
} columns[COLUMN_COUNT] = {
    [COLUMN_NAME] = {"name", STRSXP},         [COLUMN_TYPE] = {"type", STRSXP},
    [COLUMN_DOUBLES] = {"doubles", LGLSXP},   [COLUMN_UNITS] = {"units", INTSXP},
    [COLUMN_MEMORY] = {"memory", REALSXP},    [COLUMN_LARGEST_BUFFER] = {"largest_buffer", REALSXP},
    [COLUMN_PLATFORM] = {"platform", STRSXP}, [COLUMN_DRIVER] = {"driver", STRSXP},
};

static const char *const kind_names[] = {
    [DEVICE_CPU] = "cpu", [DEVICE_GPU] = "gpu", [DEVICE_OTHER] = "other"};

static void set_text(SEXP table, Column column, int row, const char *text) {
  SET_STRING_ELT(VECTOR_ELT(table, column), row, Rf_mkChar(text));
}

static void fill_row(SEXP table, int row, const DeviceInfo *info) {
  set_text(table, COLUMN_NAME, row, info->name);
  set_text(table, COLUMN_TYPE, row, kind_names[info->kind]);
  LOGICAL(VECTOR_ELT(table, COLUMN_DOUBLES))[row] = info->has_doubles;
  INTEGER(VECTOR_ELT(table, COLUMN_UNITS))[row] = info->compute_units;
  REAL(VECTOR_ELT(table, COLUMN_MEMORY))[row] = (double)info->memory_bytes;
  REAL(VECTOR_ELT(table, COLUMN_LARGEST_BUFFER))[row] = (double)info->largest_buffer;
  set_text(table, COLUMN_PLATFORM, row, info->platform);
  set_text(table, COLUMN_DRIVER, row, info->driver);
}

static void copy_path(char *to, SEXP path) {
  snprintf(to, PATH_BYTES, "%s", Rf_translateChar(STRING_ELT(path, 0)));
}

SEXP ffi_configure(SEXP values) {
  copy_path(settings.builder, member(values, "builder"));
  copy_path(settings.cache, member(values, "cache"));
  copy_path(settings.rates, member(values, "rates"));
  settings.threads = Rf_asInteger(member(values, "threads"));
  settings.may_pin = Rf_asLogical(member(values, "may_pin"));
  settings.default_threads = Rf_asInteger(member(values, "default_threads"));
  return R_NilValue;
}

SEXP ffi_allowed_cores(void) { return Rf_ScalarInteger(allowed_cores()); }

SEXP ffi_stop_builder(void) {
  stop_builder();
  return R_NilValue;
}

SEXP ffi_devices(void) {
  int count = device_count();
  SEXP table = PROTECT(Rf_allocVector(VECSXP, COLUMN_COUNT));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, COLUMN_COUNT));
  for (int column = 0; column < COLUMN_COUNT; column++) {
    SET_VECTOR_ELT(table, column, Rf_allocVector(columns[column].type, count));
    SET_STRING_ELT(names, column, Rf_mkChar(columns[column].name));
  }
  Rf_setAttrib(table, R_NamesSymbol, names);
  for (int row = 0; row < count; row++) fill_row(table, row, device_info(row));
  UNPROTECT(2);
  return table;
}

SEXP ffi_load_fault(SEXP library) {
  const char *fault = driver_load_fault(Rf_translateChar(STRING_ELT(library, 0)));
  return fault ? Rf_mkString(fault) : R_NilValue;
}

SEXP ffi_traffic(void) {
  const char *names[] = {"bytes_written", "bytes_read", "launches", "waits", "builds", ""};
  SEXP counts = Rf_mkNamed(REALSXP, names);
  const double values[] = {traffic.bytes_written, traffic.bytes_read, traffic.launches,
                           traffic.waits, traffic.builds};
  for (int i = 0; i < LENGTH(counts); i++) REAL(counts)[i] = values[i];
  return counts;
}
