// The names of a run, which never leave the host. Kernels see a name as a handle, its place in a
// table.
#include <string.h>

#include "bytecode/compat.h"
#include "bytecode/varieties.h"
#include "runtime/objects.h"

enum { REPETITIONS = 1 << 20 }; // of the name that a symbol stands for; as in bind.R

// Each block has a spare handle after its strings, so even one without any has a handle.
static int64_t block_end(LabelBlock block) {
  if (TYPEOF(block.object) == SYMSXP) return block.first + 1 + REPETITIONS;
  return block.first + 1 + (Rf_isString(block.object) ? XLENGTH(block.object) : 0);
}

static void add_written_labels(Run *run) {
  const Func *fn = run->region->reading.fn;
  SEXP written = arena_keep(run->arena, Rf_allocVector(STRSXP, fn->labels.count));
  for (int i = 0; i < fn->labels.count; i++)
    SET_STRING_ELT(written, i, Rf_mkCharCE(fn->labels.at[i], CE_UTF8));
  PUSH(run->arena, run->labels, (LabelBlock){1, written});
}

// A call in a loop mostly gives the same names each time. 0 if they are new.
static int64_t recent_handle(const Run *run, SEXP labels) {
  enum { RECENT = 8, EXACTLY = 31 };
  for (int i = (int)most(run->labels.count - RECENT, 1); i < run->labels.count; i++)
    if (R_compute_identical(run->labels.at[i].object, labels, EXACTLY))
      return run->labels.at[i].first;
  return 0;
}

int64_t new_handle(Run *run, SEXP object) {
  if (object == R_NilValue) return 0;
  if (!run->labels.count) add_written_labels(run);
  const int64_t known = run->kept && Rf_isString(object) ? recent_handle(run, object) : 0;
  if (known) return known;
  if (run->kept) arena_keep(run->arena, object); // which may be part of a call's result
  int64_t first = block_end(run->labels.at[run->labels.count - 1]);
  PUSH(run->arena, run->labels, (LabelBlock){first, object});
  return first;
}

int64_t shared_handle(Run *run, SEXP object) {
  for (int i = 0, count = time_variety(object) ? run->labels.count : 0; i < count; i++)
    if (are_like_times(object, run->labels.at[i].object)) return run->labels.at[i].first;
  return new_handle(run, object);
}

static LabelBlock block_with(Run *run, int64_t handle) {
  if (!run->labels.count) add_written_labels(run);
  int at = 0;
  for (int end = run->labels.count; end - at > 1;) {
    int middle = (at + end) / 2;
    if (run->labels.at[middle].first > handle)
      end = middle;
    else
      at = middle;
  }
  return run->labels.at[at];
}

SEXP object_at(Run *run, int64_t handle) { return block_with(run, handle).object; }

static SEXP label_text(Run *run, int64_t handle) {
  LabelBlock block = block_with(run, handle);
  if (TYPEOF(block.object) == SYMSXP) return PRINTNAME(block.object);
  bool is_there =
      Rf_isString(block.object) && handle >= block.first && handle < block_end(block) - 1;
  return is_there ? STRING_ELT(block.object, handle - block.first) : R_BlankString;
}

SEXP labels_from(Run *run, int64_t handle, int64_t count) {
  if (!handle) return R_NilValue;
  LabelBlock block = block_with(run, handle);
  if (block.first == handle && Rf_isString(block.object) && XLENGTH(block.object) == count &&
      !ANY_ATTRIB(block.object))
    return block.object;
  SEXP labels = new_vector_for(run, STRSXP, count);
  for (int64_t i = 0; i < count; i++) SET_STRING_ELT(labels, i, label_text(run, handle + i));
  return labels;
}

int64_t gather_labels(Run *run, Buffer *handles, int64_t count) {
  SEXP labels = new_vector_for(run, STRSXP, count);
  buffer_to_host(run, handles);
  for (int64_t i = 0; i < count && run->state == RUN_GOING; i++)
    SET_STRING_ELT(labels, i, label_text(run, buffer_read(run, handles, i).integer));
  return new_handle(run, labels);
}

int64_t find_label(Run *run, int64_t handle, int64_t count, SEXP string) {
  const char *name = Rf_translateCharUTF8(STRING_ELT(string, 0));
  for (int64_t i = 0; handle && *name && i < count; i++) {
    SEXP label = label_text(run, handle + i);
    if (label != NA_STRING && !strcmp(Rf_translateCharUTF8(label), name)) return i + 1;
  }
  return 0;
}
