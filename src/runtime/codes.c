// Gives the strings of a run their codes, as they are met. R keeps one copy of each string in each
// encoding, so a hash table of addresses finds those that have been met before.
#include "runtime/objects.h"

typedef struct {
  SEXP string;
  int code; // the number, from 1, of the first entry with the same text
} Entry;

struct Codes {
  LIST_OF(Entry) entries;
  int *table; // numbers of entries, or 0
  int64_t capacity;
  int letters[UCHAR_MAX + 1]; // the codes of strings of one byte, or 0
};

static int *place_for(const Codes *codes, SEXP string) {
  const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  uint64_t mask = (uint64_t)codes->capacity - 1, at = (uintptr_t)string * golden_ratio >> 32 & mask;
  while (codes->table[at] && codes->entries.at[codes->table[at] - 1].string != string)
    at = (at + 1) & mask;
  return &codes->table[at];
}

static int known_code(const Codes *codes, SEXP string) {
  int number = codes->capacity ? *place_for(codes, string) : 0;
  return number ? codes->entries.at[number - 1].code : 0;
}

static void enlarge(Run *run, Codes *codes) {
  enum { FIRST_CAPACITY = 16, GROWTH = 8 };
  codes->capacity = most(GROWTH * codes->capacity, FIRST_CAPACITY);
  codes->table = NEW(run->arena, int, codes->capacity);
  for (int i = 0; i < codes->entries.count; i++)
    *place_for(codes, codes->entries.at[i].string) = i + 1;
}

// With no code given, it gets a new one.
static int add_entry(Run *run, Codes *codes, SEXP string, int code) {
  if (2 * (int64_t)codes->entries.count >= codes->capacity) enlarge(run, codes);
  if (!code) code = codes->entries.count + 1;
  PUSH(run->arena, codes->entries, (Entry){string, code});
  *place_for(codes, string) = codes->entries.count;
  return code;
}

// The copy that stands for the string in every encoding.
static SEXP in_utf8(Run *run, SEXP string) {
  const char *text = CHAR(string);
  while (*text && !(*text & 0x80)) text++;
  if (!*text || Rf_getCharCE(string) == CE_BYTES || Rf_getCharCE(string) == CE_UTF8) return string;
  const void *mark = vmaxget();
  SEXP copy = arena_keep(run->arena, Rf_mkCharCE(Rf_translateCharUTF8(string), CE_UTF8));
  vmaxset(mark);
  return copy;
}

static int new_code(Run *run, Codes *codes, SEXP string) {
  SEXP copy = in_utf8(run, string);
  if (copy == string) return add_entry(run, codes, string, 0);
  int shared = known_code(codes, copy), code = add_entry(run, codes, string, shared);
  return shared ? code : add_entry(run, codes, copy, code);
}

int code_at(Run *run, SEXP strings, int64_t at) {
  if (!run->codes) run->codes = NEW(run->arena, Codes, 1);
  SEXP string = STRING_ELT(strings, at);
  int code = string == NA_STRING ? NA_INTEGER : known_code(run->codes, string);
  if (code) return code;
  // The result of a call does not last, and ALTREP may not hold on to its strings.
  if (run->kept || ALTREP(strings)) arena_keep(run->arena, string);
  return new_code(run, run->codes, string);
}

int code_of_letter(Run *run, char letter) {
  if (!run->codes) run->codes = NEW(run->arena, Codes, 1);
  int *code = &run->codes->letters[(unsigned char)letter];
  if (!*code) *code = code_at(run, arena_keep(run->arena, Rf_mkString((char[]){letter, 0})), 0);
  return *code;
}

SEXP string_with(const Run *run, int code) {
  bool is_known = run->codes && code >= 1 && code <= run->codes->entries.count;
  return is_known ? run->codes->entries.at[code - 1].string : NA_STRING;
}
