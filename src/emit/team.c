// A serial kernel that shares its parallel loops among a processor's threads, as a launch for each
// would take longer than the loop. inst/opencl/team.cl has the protocol.
//
// Each such loop is a function of a span of its iterations. The leader puts its operands in the
// status as a job: which loop, its count, and then a word for each parameter.
#include "emit/emitter.h"

enum { JOB_LOOP, JOB_COUNT, JOB_OPERANDS };

static const char *frame_type(const Emitter *e) {
  return is_frame_an_argument(e->kernel) ? "const long *" : "__global const long *";
}

static const char *pointer_type(const Emitter *e, const KernelLayout *grid, int shared) {
  return FORMAT(e, "__global %s%s *", grid->is_written[shared] ? "" : "const ",
                type_name(e, grid->shared.at[shared]->rep, false));
}

typedef enum { AS_PARAMETERS, AS_ARGUMENTS, FROM_JOB } Listing;

static const char *scalar_as(const Emitter *e, Listing as, Rep rep, const char *name, int word) {
  if (as == FROM_JOB) return from_word(e, rep, FORMAT(e, "job[%d]", word));
  return as == AS_ARGUMENTS ? name : FORMAT(e, "%s %s", type_name(e, rep, false), name);
}

// Each comes after a comma.
static const char *list_operands(const Emitter *e, const KernelLayout *grid, Listing as) {
  Text list = text_new(e->arena);
  int word = JOB_OPERANDS;
  for (int i = 0; i < grid->scalars.count; i++) {
    const Node *scalar = grid->scalars.at[i];
    text_add(&list, ", %s", scalar_as(e, as, scalar->rep, variable_of(e, scalar), word++));
  }
  for (int i = 0; i < grid->shared.count; i++, word += 2) {
    const char *name = variable_of(e, grid->shared.at[i]), *type = pointer_type(e, grid, i);
    text_add(&list, ", %s, %s",
             as == FROM_JOB        ? FORMAT(e, "(%s)(size_t)job[%d]", type, word)
             : as == AS_PARAMETERS ? FORMAT(e, "%srestrict %s", type, name)
                                   : name,
             scalar_as(e, as, REP_INT, FORMAT(e, "%s_size", name), word + 1));
  }
  return list.chars;
}

int job_words(const KernelLayout *grid) {
  return JOB_OPERANDS + grid->scalars.count + 2 * grid->shared.count;
}

static void define_span(Emitter *leader, const KernelLayout *grid) {
  Emitter e = *leader;
  LINE(&e, "SHARED void span_%d(", grid->loop->position);
  LINE(&e, "    __global long *status, %sframe, __global char *scratch, long from, long to%s) {",
       frame_type(leader), list_operands(&e, grid, AS_PARAMETERS));
  LINE(&e, "Trap trap = {0, 0};");
  declare_scratch(&e, grid->loop);
  e.kernel = grid;
  emit_loop(&e, grid->loop, (Span){"from", "to", "1", CARRIES_START_AS_WRITTEN});
  LINE(&e, "STOPPED();");
  LINE(&e, "}");
  emit_line(&e, "");
  leader->out = e.out;
  leader->labels = e.labels;
}

static const char *job_address(const Emitter *e) {
  return FORMAT(e, "status + %d", first_job_word(e->target, e->kernel));
}

static void define_job(Emitter *e) {
  LINE(e, "SHARED void do_job(__global long *status, %sframe, __global char *scratch, Team team) {",
       frame_type(e));
  LINE(e, "__global const long *job = %s;", job_address(e));
  LINE(e, "Part part = {0, 0, 0};");
  for (int i = 0; i < e->kernel->grid_count; i++) {
    const KernelLayout *grid = &e->kernel->grids[i];
    LINE(e, "while (job[%d] == %d && claim_part(status, &team, job[%d], %d, &part)) {", JOB_LOOP, i,
         JOB_COUNT, has_lanes(grid->loop) ? e->target->lanes : 1);
    LINE(e, "span_%d(status, frame, scratch, part.from, part.to%s);", grid->loop->position,
         list_operands(e, grid, FROM_JOB));
    LINE(e, "}");
  }
  LINE(e, "}");
  emit_line(e, "");
}

void define_jobs(Emitter *e) {
  for (int i = 0; i < e->kernel->grid_count; i++) define_span(e, &e->kernel->grids[i]);
  define_job(e);
}

void emit_helping(Emitter *e) {
  LINE(e, "Team team = join_team(status, items);");
  LINE(e, "for (; team.place && join_job(status, &team); leave_job(status)) {");
  LINE(e, "do_job(status, frame, scratch, team);");
  LINE(e, "}");
  LINE(e, "if (team.place) goto stopped;");
}

static void post_job(Emitter *e, int number) {
  const KernelLayout *grid = &e->kernel->grids[number];
  int word = JOB_OPERANDS;
  LINE(e, "__global long *job = %s;", job_address(e));
  LINE(e, "job[%d] = %d, job[%d] = %s;", JOB_LOOP, number, JOB_COUNT,
       value_of(e, arg(grid->loop, 0)));
  for (int i = 0; i < grid->scalars.count; i++)
    LINE(e, "job[%d] = %s;", word++,
         to_word(e, grid->scalars.at[i]->rep, variable_of(e, grid->scalars.at[i])));
  for (int i = 0; i < grid->shared.count; i++, word += 2) {
    const char *name = variable_of(e, grid->shared.at[i]);
    LINE(e, "job[%d] = (size_t)%s, job[%d] = %s_size;", word, name, word + 1, name);
  }
}

bool emit_shared_grid(Emitter *e, const Node *loop) {
  int number = 0;
  while (number < e->kernel->grid_count && e->kernel->grids[number].loop != loop) number++;
  if (number == e->kernel->grid_count) return false;
  const char *count = value_of(e, arg(loop, 0));
  LINE(e, "if (frame[%d] >> %d & 1 && %s > 1) {", FRAME_SHARED_GRIDS, number, count);
  post_job(e, number);
  LINE(e, "open_job(status, &team);");
  LINE(e, "do_job(status, frame, scratch, team);");
  LINE(e, "close_job(status);");
  LINE(e, "} else {");
  LINE(e, "span_%d(status, frame, scratch, 0, %s%s);", loop->position, count,
       list_operands(e, &e->kernel->grids[number], AS_ARGUMENTS));
  LINE(e, "}");
  LINE(e, "LEAVE_IF_STOPPED();");
  return true;
}
