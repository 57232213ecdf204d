// R saves what an external pointer protects, but not the value of a weak reference.
#include "runtime/handle.h"

// A weak reference would copy any value but another pointer or an environment.
SEXP owning_pointer(void *data, SEXP owner) {
  SEXP handle = PROTECT(R_MakeExternalPtr(data, R_NilValue, R_NilValue)),
       holder = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, owner));
  R_SetExternalPtrProtected(handle, R_MakeWeakRef(handle, holder, R_NilValue, FALSE));
  UNPROTECT(2);
  return handle;
}
