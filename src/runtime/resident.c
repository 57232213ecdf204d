// gpuArray(): an ALTREP vector that is a plain vector, which nothing else refers to, together with
// that vector's copy on a device. Whoever asks to write to it makes the device's copy stale.
#include "runtime/resident.h"

#include <string.h>

#include <R_ext/Altrep.h>

#include "runtime/storage.h"

static R_altrep_class_t logical_class, integer_class, double_class;

static R_altrep_class_t class_for(SEXP vector) {
  return TYPEOF(vector) == REALSXP  ? double_class
         : TYPEOF(vector) == INTSXP ? integer_class
                                    : logical_class;
}

static bool is_resident(SEXP vector) {
  return ALTREP(vector) && R_altrep_inherits(vector, class_for(vector));
}

Copies *copies_of(SEXP resident) { return R_ExternalPtrAddr(R_altrep_data1(resident)); }

// Tells without fetching the elements.
static bool has_elements_of(SEXP vector, Copies *copies) {
  const bool is_stale = copies->host_is_stale;
  copies->host_is_stale = false;
  const bool has_them = XLENGTH(vector) == copies->size && DATAPTR_OR_NULL(vector) == copies->host;
  copies->host_is_stale = is_stale;
  return has_them;
}

// To set an attribute of a long vector that is shared, R wraps it in an ALTREP vector of its own.
Copies *find_copies(SEXP vector) {
  SEXP inner = vector;
  while (ALTREP(inner) && !is_resident(inner) && TYPEOF(R_altrep_data1(inner)) == TYPEOF(vector))
    inner = R_altrep_data1(inner);
  if (!is_resident(inner)) return NULL;
  return inner == vector || has_elements_of(vector, copies_of(inner)) ? copies_of(inner) : NULL;
}

static void release(SEXP handle) { release_device_copy(R_ExternalPtrAddr(handle)); }

// The handle keeps the plain vector, which a device may be working on, until it is finalized.
SEXP new_resident(SEXP plain, const Copies *copies) {
  SEXP bytes = PROTECT(Rf_allocVector(RAWSXP, sizeof *copies));
  SEXP handle = PROTECT(R_MakeExternalPtr(RAW(bytes), plain, bytes));
  *(Copies *)RAW(bytes) = (Copies){0};
  R_RegisterCFinalizer(handle, release);
  SEXP resident = R_new_altrep(class_for(plain), handle, R_NilValue);
  *copies_of(resident) = *copies;
  UNPROTECT(2);
  return resident;
}

SEXP take_plain(SEXP resident) {
  SEXP handle = R_altrep_data1(resident), plain = R_ExternalPtrTag(handle);
  SHALLOW_DUPLICATE_ATTRIB(plain, resident);
  release(handle);
  return plain;
}

SEXP ffi_resident(SEXP x, SEXP must_be_new) {
  if (find_copies(x) && !Rf_asLogical(must_be_new)) return x;
  SEXP plain = PROTECT(Rf_allocVector((SEXPTYPE)TYPEOF(x), XLENGTH(x)));
  Rep rep = rep_of_vector(x);
  char *host = writable_bytes(plain);
  if (XLENGTH(x)) memcpy(host, DATAPTR_RO(x), (size_t)XLENGTH(x) * element_bytes(rep));
  SEXP resident =
      PROTECT(new_resident(plain, &(Copies){rep, host, XLENGTH(x), .device_is_stale = true}));
  SHALLOW_DUPLICATE_ATTRIB(resident, x);
  UNPROTECT(2);
  return resident;
}

static R_xlen_t length(SEXP resident) { return copies_of(resident)->size; }

static void *contents(SEXP resident, Rboolean is_writable) {
  Copies *copies = copies_of(resident);
  if (!refresh_host(copies)) Rf_error("A gpuArray cannot be read. %s", device_fault());
  copies->device_is_stale |= is_writable;
  return copies->host;
}

static const void *readable(SEXP resident) { return contents(resident, FALSE); }
static double double_at(SEXP resident, R_xlen_t i) {
  return ((const double *)readable(resident))[i];
}
static int integer_at(SEXP resident, R_xlen_t i) { return ((const int *)readable(resident))[i]; }

// R's own method would ask to write to the original.
static SEXP duplicate(SEXP resident, Rboolean is_deep) {
  (void)is_deep;
  return ffi_resident(resident, Rf_ScalarLogical(true));
}

static R_altrep_class_t with_methods(R_altrep_class_t class) {
  R_set_altrep_Length_method(class, length);
  R_set_altrep_Duplicate_method(class, duplicate);
  R_set_altvec_Dataptr_method(class, contents);
  R_set_altvec_Dataptr_or_null_method(class, readable);
  return class;
}

void register_resident_classes(DllInfo *dll) {
  logical_class = with_methods(R_make_altlogical_class("gpuArray_logical", "gpucompile", dll));
  integer_class = with_methods(R_make_altinteger_class("gpuArray_integer", "gpucompile", dll));
  double_class = with_methods(R_make_altreal_class("gpuArray_double", "gpucompile", dll));
  R_set_altlogical_Elt_method(logical_class, integer_at);
  R_set_altinteger_Elt_method(integer_class, integer_at);
  R_set_altreal_Elt_method(double_class, double_at);
}
