// Measures a device's rates, once, and keeps them in a small file.
//
// The choice between a card and a processor changes the last bits of sums, so it may rest on rates
// only if they never change. A process therefore goes by the files that it finds at its first
// choice, and what is measured later is for the processes after it.
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "device/clock.h"
#include "device/driver.h"

// A round is a multiplication and an addition in each lane. A card takes the lanes one by one.
static const char source[] =
    "#pragma OPENCL FP_CONTRACT OFF\n"
    "#ifndef cl_khr_fp64\n"
    "#define double float\n"
    "#define double16 float16\n"
    "#endif\n"
    "#define CHAIN(name, Type) kernel void name(global Type *cells, int rounds) { \\\n"
    "  Type x = cells[get_global_id(0)]; \\\n"
    "  for (int i = 0; i < rounds; i++) x = x * (Type)0.75f + (Type)1; \\\n"
    "  cells[get_global_id(0)] = x; }\n"
    "CHAIN(serial, double) CHAIN(parallel, double16) CHAIN(floats, float16)\n";

enum { LANES = 16, GROUP = 64, CELL_BYTES = 1 << 23, TRIALS = 3 };
enum { FILE_BYTES = PATH_BYTES + NAME_BYTES };

typedef struct {
  Device *device;
  Program *program;
  Memory *cells;
} Bench;

// NAN if it fails.
static double time_launch(const Bench *bench, Kernel *kernel, size_t items, cl_int rounds) {
  const KernelArgument arguments[] = {{.memory = bench->cells},
                                      {.value = &rounds, .bytes = sizeof rounds}};
  const double start = seconds_now();
  const bool ran = kernel &&
                   kernel_launch(kernel, arguments, 2, line_of(items, items > 1 ? GROUP : 1)) &&
                   succeeded_on(bench->device, clFinish(bench->device->queue), "time a kernel");
  return ran ? seconds_now() - start : NAN;
}

// The least of a few launches, each just long enough to hide the cost of launching.
static double seconds_per_addition(const Bench *bench, const char *name, size_t items, int lanes) {
  enum { GROWTH = 4, MOST_ROUNDS = 1 << 26 };
  const double long_enough = 2e-3;
  Kernel *kernel = program_kernel(bench->program, name);
  for (cl_int rounds = GROWTH;; rounds *= GROWTH) {
    double seconds = INFINITY;
    for (int i = 0; i < TRIALS && seconds > long_enough; i++) {
      const double trial = time_launch(bench, kernel, items, rounds);
      if (isnan(trial)) return NAN;
      seconds = fmin(seconds, trial);
    }
    if (seconds > long_enough || rounds == MOST_ROUNDS)
      return seconds / (2.0 * rounds * lanes * (double)items);
  }
}

// It leaves zeros in the cells.
static double seconds_per_byte(const Bench *bench) {
  void *zeros = allocate(CELL_BYTES);
  double seconds = NAN;
  for (int i = 0; zeros && i < TRIALS; i++) {
    const double start = seconds_now();
    if (memory_write(bench->cells, 0, CELL_BYTES, zeros) &&
        memory_read(bench->cells, 0, CELL_BYTES, zeros))
      seconds = fmin(seconds, seconds_now() - start);
  }
  free(zeros);
  return seconds / (2.0 * CELL_BYTES);
}

static Rates measure(Device *device) {
  enum { ITEMS_PER_UNIT = 256, MOST_ITEMS = CELL_BYTES / LANES / sizeof(double) };
  Bench bench = {device, program_build(device, SOURCE_USERS, source),
                 memory_new(device, CELL_BYTES)};
  size_t items = (size_t)device->info.compute_units * ITEMS_PER_UNIT;
  if (items > MOST_ITEMS) items = MOST_ITEMS;
  Rates rates = {0};
  if (bench.program && bench.cells) {
    rates.per_byte = seconds_per_byte(&bench);
    rates.serial = seconds_per_addition(&bench, "serial", 1, 1);
    rates.parallel = seconds_per_addition(&bench, "parallel", items, LANES);
    rates.floats = seconds_per_addition(&bench, "floats", items, LANES);
  }
  memory_release(bench.cells);
  program_release(bench.program);
  return rates;
}

static bool are_plausible(Rates r) {
  return r.serial > 0 && r.parallel > 0 && r.floats > 0 && r.per_byte > 0 &&
         r.serial + r.parallel + r.floats + r.per_byte < 1;
}

static void name_file(const Device *device, char file[FILE_BYTES]) {
  char name[NAME_BYTES / 2];
  snprintf(name, sizeof name, "%s %s", device->info.name, device->info.driver);
  for (char *c = name; *c; c++)
    if ((unsigned char)*c > 'z' || !isalnum(*c)) *c = '-';
  snprintf(file, FILE_BYTES, "%s/%s.txt", settings.rates, name);
}

static bool read_rates(const Device *device, Rates *rates) {
  char file[FILE_BYTES];
  name_file(device, file);
  FILE *stream = *settings.rates ? fopen(file, "r") : NULL;
  if (!stream) return false;
  const int count = fscanf(stream, "serial %lg parallel %lg floats %lg per_byte %lg",
                           &rates->serial, &rates->parallel, &rates->floats, &rates->per_byte);
  fclose(stream);
  return count == 4 && are_plausible(*rates);
}

// The file is opened first, since rates that cannot be kept are of no use. It appears whole.
static void keep_rates(int index) {
  const Device *listed = device_at(index);
  char file[FILE_BYTES], draft[FILE_BYTES + 16];
  Rates rates;
  if (!listed || read_rates(listed, &rates)) return;
  name_file(listed, file);
  snprintf(draft, sizeof draft, "%s.%d", file, (int)getpid());
  FILE *stream = fopen(draft, "w");
  if (!stream) return;
  Device *device = device_open(index);
  const Rates found = device && probe(device) ? measure(device) : (Rates){0};
  fprintf(stream, "serial %.2g\nparallel %.2g\nfloats %.2g\nper_byte %.2g\n", found.serial,
          found.parallel, found.floats, found.per_byte);
  const bool is_whole = fclose(stream) == 0 && are_plausible(found);
  if (!is_whole || read_rates(listed, &rates) || rename(draft, file) != 0) remove(draft);
}

void calibrate(int card) {
  static bool has_tried;
  if (has_tried || !*settings.rates) return;
  has_tried = true;
  keep_rates(card);
  keep_rates(ANY_PROCESSOR);
}

const Rates *kept_rates(int index) {
  Device *device = device_at(index);
  if (device && !device->has_sought_rates) {
    device->has_sought_rates = true;
    device->has_rates = read_rates(device, &device->rates);
  }
  return device && device->has_rates ? &device->rates : NULL;
}
