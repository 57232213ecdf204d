// Proves that a device works, by one launch of one small kernel, in the builder if there is one.
//
// A driver can report success and run nothing, run part of a loop's body twice (PoCL 7, if the
// kernel lacks its first test), or end a loop after 65,535 rounds (rusticl on llvmpipe). The kernel
// uses integers, since a device may lack doubles, and reads its counts from memory, so that no
// compiler can fold the loops away.
#include <stdalign.h>
#include <stdint.h>
#include <string.h>

#include "device/driver.h"

enum { STATE_LENGTH = 20 };

typedef struct {
  uint32_t sum, term;
  uint32_t items, is_stopped, steps, length, rounds;
  uint32_t hash, state[STATE_LENGTH], next[STATE_LENGTH];
} Probe;

// The time loop has the shape of a serial kernel of src/emit: `x <- x + sum(x)`, with ways out.
static const char source[] =
    "#ifdef SKIPS_HEADER\n"
    "size_t __attribute__((overloadable, const)) get_global_id(uint);\n"
    "#endif\n"
    "typedef struct {\n"
    "  uint sum, term, items, is_stopped, steps, length, rounds;\n"
    "  uint hash, state[20], next[20];\n"
    "} Probe;\n"
    "kernel void probe(global Probe *p) {\n"
    "  const uint steps = p->steps, n = p->length, rounds = p->rounds;\n"
    "  uint hash = 1;\n"
    "  if (get_global_id(0) >= p->items) goto stopped;\n"
    "  p->sum += p->term;\n"
    "  for (uint step = 0; step < steps; step++) {\n"
    "    if (*(volatile global uint *)&p->is_stopped) goto stopped;\n"
    "    uint total = 0;\n"
    "    for (uint i = 0; i < n; i++) total += p->state[i];\n"
    "    if (total == 0) goto stopped;\n"
    "    for (uint i = 0; i < n; i++) p->next[i] = p->state[i] + total;\n"
    "    for (uint i = 0; i < n; i++) p->state[i] = p->next[i];\n"
    "  }\n"
    "  for (uint round = 0; round < rounds; round++) hash += hash * 2 ^ round;\n"
    "  p->hash = hash;\n"
    "stopped:;\n"
    "}\n";

static Probe question(void) {
  Probe p = {.sum = 1, .term = 2, .items = 1, .steps = 7, .length = STATE_LENGTH, .rounds = 66000};
  for (uint32_t i = 0; i < p.length; i++) p.state[i] = i + 1;
  return p;
}

static bool is_time_loop_right(const Probe *answer) {
  Probe p = question();
  for (uint32_t step = 0; step < p.steps; step++) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < p.length; i++) total += p.state[i];
    for (uint32_t i = 0; i < p.length; i++) p.state[i] += total;
  }
  return memcmp(p.state, answer->state, sizeof p.state) == 0;
}

static bool is_long_loop_right(const Probe *answer) {
  uint32_t hash = 1, rounds = question().rounds;
  for (uint32_t round = 0; round < rounds; round++) hash += hash * 2 ^ round;
  return hash == answer->hash;
}

static const char *defect_in(const Probe *answer) {
  if (answer->sum == 1) return "does not run kernels";
  if ((answer->sum != 1 + 2 && answer->sum != 1 + 4) || !is_time_loop_right(answer))
    return "miscompiles a loop that holds other loops";
  return is_long_loop_right(answer) ? NULL : "cuts long loops short";
}

// The host changes the term after wrapping it and looks at the sum before reading it back, so it
// finds the new sum only if neither side works on a copy.
static bool ask(Device *device, Kernel *kernel, Probe *answer) {
  static alignas(16) struct {
    double offset; // no better aligned than an R vector has to be
    Probe probe;
  } cells;
  Probe *p = &cells.probe;
  *p = question();
  Memory *memory = memory_wrap(device, p, sizeof *p);
  p->term = 4;
  bool ran = memory &&
             kernel_launch(kernel, &(KernelArgument){.memory = memory}, 1, line_of(1, 1)) &&
             succeeded(clFinish(device->queue), "run a test kernel");
  device->shares_memory = ran && device->info.kind == DEVICE_CPU && p->sum == 1 + 4;
  ran = ran && memory_read(memory, 0, sizeof *answer, answer);
  memory_release(memory);
  return ran;
}

bool probe(Device *device) {
  if (device->is_proved) return true;
  Program *program = program_build(device, SOURCE_OURS, source);
  Kernel *kernel = program ? program_kernel(program, "probe") : NULL;
  Probe answer;
  bool ran = kernel && ask(device, kernel, &answer);
  program_release(program);
  if (!ran) return false;
  const char *defect = defect_in(&answer);
  device->doubts_cache |= answer.sum == question().sum;
  device->is_proved = !defect;
  return !defect ||
         fault_set("\"%s\" is not used, since a test kernel shows that its driver (%s %s) %s. "
                   "Install another version of the driver, or choose another device from "
                   "gpuDevices().",
                   device->info.name, device->info.platform, device->info.driver, defect);
}
