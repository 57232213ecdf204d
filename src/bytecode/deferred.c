// Reads the pieces of code that R compiles only when they are reached (R/deferred.R).
#include "bytecode/reader.h"

Value read_unused(Reader *r, const Code *code) {
  enum { POP_LDNULL_RETURN = 3 };
  if (!code) return refuse(r, "R cannot compile it to bytecode that can be read");
  return read_range(r, code, CODE_START, code->end - POP_LDNULL_RETURN);
}

Value read_deferred(Reader *r, SEXP deferral) {
  SEXP holder = VECTOR_ELT(deferral, 0);
  const Code *code = map_get(&r->deferred, address_key(holder));
  if (!code) {
    code = decode(r->arena, member(CALL_PACKAGE("define_unused", holder), "code"));
    map_put(r->arena, &r->deferred, address_key(holder), (void *)code);
  }
  return read_unused(r, code);
}
