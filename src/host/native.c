// Fills in a template for each instruction, and has the system make the result executable.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS
#include "host/native.h"

#if defined(__x86_64__) && !defined(_WIN32)

#include <ctype.h>
#include <string.h>
#include <sys/mman.h>

#include "host/x86.h"

static const char *const templates[OPCODE_COUNT] = {X86_TEMPLATES};

bool can_be_native(HostOpcode opcode) { return templates[opcode]; }

// The code is assembled twice. The first time finds where everything is.
typedef struct {
  const HostCode *code;
  int *starts, *exits;  // by instruction
  unsigned char *bytes; // NULL the first time
  int size;
} Assembly;

static int32_t field(const Assembly *a, char letter, int number) {
  const HostInstruction *at = &a->code->instructions.at[number];
  const int width = sizeof(Scalar), next = a->size + (int)sizeof(int32_t);
  switch (letter) {
  case 'A': return at->a * width;
  case 'B': return at->b * width;
  case 'C': return at->c * width;
  case 'D': return at->d * width;
  case 'K': return at->d;
  case 'W': return at->b * (int)sizeof(Wide);
  case 'T': return a->starts[at->a] - next;
  case 'X': return a->exits[number] - next;
  default: return number;
  }
}

static int digit(char c) { return c <= '9' ? c - '0' : c - 'a' + 10; }

static void add_template(Assembly *a, const char *template, int number) {
  while (*template) {
    bool is_field = isupper((unsigned char)*template);
    int32_t value =
        is_field ? field(a, *template, number) : 16 * digit(template[0]) + digit(template[1]);
    int bytes = is_field ? sizeof value : 1;
    if (a->bytes) memcpy(a->bytes + a->size, &value, (size_t)bytes);
    a->size += bytes;
    template += is_field ? 1 : 2;
  }
}

// The mapping starts with its own size, for the finalizer.
enum { HEADER_BYTES = 16 };

static void assemble(Assembly *a) {
  const int count = a->code->instructions.count;
  a->size = HEADER_BYTES;
  for (int i = 0; i < count; i++) {
    const char *template = templates[a->code->instructions.at[i].opcode];
    a->starts[i] = a->size;
    add_template(a, template ? template : X86_RETURN, i);
  }
  for (int i = 0; i < count; i++) {
    const char *template = templates[a->code->instructions.at[i].opcode];
    a->exits[i] = a->size;
    if (template && strchr(template, 'X')) add_template(a, X86_RETURN, i);
  }
}

static void unmap(SEXP handle) {
  int *mapping = R_ExternalPtrAddr(handle);
  if (mapping) munmap(mapping, (size_t)*mapping);
}

// A system may forbid making memory executable.
static bool map_and_assemble(Arena *arena, Assembly *a) {
  SEXP handle = arena_keep(arena, R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
  R_RegisterCFinalizer(handle, unmap);
  int *mapping =
      mmap(NULL, (size_t)a->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return false;
  *mapping = a->size;
  R_SetExternalPtrAddr(handle, mapping);
  a->bytes = (unsigned char *)mapping;
  assemble(a);
  return mprotect(mapping, (size_t)a->size, PROT_READ | PROT_EXEC) == 0;
}

NativeEntry *const *translate_to_native(Arena *arena, const HostCode *code) {
  const int count = code->instructions.count;
  Assembly a = {code, NEW(arena, int, count), .exits = NEW(arena, int, count)};
  assemble(&a);
  if (!map_and_assemble(arena, &a)) return NULL;
  NativeEntry **entries = NEW(arena, NativeEntry *, count);
  for (int i = 0; i < count; i++) {
    const unsigned char *start = a.bytes + a.starts[i];
    memcpy(&entries[i], &start, sizeof start); // C has no cast from data to code
  }
  return entries;
}

#else

bool can_be_native(HostOpcode opcode) {
  (void)opcode;
  return false;
}

NativeEntry *const *translate_to_native(Arena *arena, const HostCode *code) {
  (void)arena, (void)code;
  return NULL;
}

#endif
