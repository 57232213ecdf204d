// Finds the devices of every platform, once, and orders them with the likely fastest first.
//
// Asking a platform for its devices already starts its driver, threads and signal handlers
// included. A platform or device that does not answer is left out, so that one broken driver does
// not hide the others.
#include <stdlib.h>
#include <string.h>

#include "device/driver.h"

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64, TEXT_BYTES = 1024 };

// A device together with the text that its DeviceInfo points to.
typedef struct {
  Device device;
  char name[TEXT_BYTES], platform[TEXT_BYTES], driver[TEXT_BYTES];
} Entry;

static Entry *entries[MAX_DEVICES];
static int entry_count;

static bool query(const Device *device, cl_device_info what, size_t bytes, void *answer) {
  return succeeded(clGetDeviceInfo(device->id, what, bytes, answer, NULL), "describe a device");
}

static bool read_names(Entry *entry, cl_platform_id platform) {
  DeviceInfo *info = &entry->device.info;
  info->name = entry->name;
  info->platform = entry->platform;
  info->driver = entry->driver;
  return query(&entry->device, CL_DEVICE_NAME, TEXT_BYTES, entry->name) &&
         query(&entry->device, CL_DRIVER_VERSION, TEXT_BYTES, entry->driver) &&
         succeeded(clGetPlatformInfo(platform, CL_PLATFORM_NAME, TEXT_BYTES, entry->platform, NULL),
                   "describe a platform");
}

// A simulator claims every type at once, and is there to stand in for a GPU.
static DeviceKind kind_of(cl_device_type type) {
  if (type & CL_DEVICE_TYPE_GPU) return DEVICE_GPU;
  return type & CL_DEVICE_TYPE_CPU ? DEVICE_CPU : DEVICE_OTHER;
}

static bool read_processor(Device *device) {
  cl_device_type type;
  cl_device_fp_config doubles, floats;
  cl_uint units;
  if (!query(device, CL_DEVICE_TYPE, sizeof type, &type) ||
      !query(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles) ||
      !query(device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats, &floats) ||
      !query(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units))
    return false;
  device->info.kind = kind_of(type);
  device->info.has_doubles = doubles != 0;
  device->info.compute_units = (int)units;
  device->info.compiles_at_launch = device->info.kind == DEVICE_CPU &&
                                    !strcmp(device->info.platform, "Portable Computing Language");
  device->info.divides_floats_exactly =
      device->info.compiles_at_launch || floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  return true;
}

static bool read_memory(Device *device) {
  cl_ulong total, largest;
  cl_bool unified;
  if (!query(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof total, &total) ||
      !query(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest) ||
      !query(device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified))
    return false;
  device->info.memory_bytes = total;
  device->info.largest_buffer = largest;
  device->has_own_memory = !unified;
  return true;
}

// Vendors count compute units differently, and an integrated GPU often reports more of them than
// the faster card beside it, so memory of its own weighs more.
static bool comes_before(const Device *a, const Device *b) {
  static const int rank[] = {[DEVICE_GPU] = 0, [DEVICE_CPU] = 1, [DEVICE_OTHER] = 2};
  if (a->info.kind != b->info.kind) return rank[a->info.kind] < rank[b->info.kind];
  if (a->has_own_memory != b->has_own_memory) return a->has_own_memory;
  return a->info.compute_units > b->info.compute_units;
}

static void add_device(cl_platform_id platform, cl_device_id id) {
  Entry *entry = allocate(sizeof *entry);
  if (!entry) return;
  Device *device = &entry->device;
  device->id = id;
  if (!read_names(entry, platform) || !read_processor(device) || !read_memory(device)) {
    free(entry);
    return;
  }
  int at = entry_count++;
  for (; at > 0 && comes_before(device, &entries[at - 1]->device); at--)
    entries[at] = entries[at - 1];
  entries[at] = entry;
}

static void add_platform(cl_platform_id platform) {
  cl_device_id ids[MAX_DEVICES];
  cl_uint count = 0;
  cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);
  if (status == CL_DEVICE_NOT_FOUND || !succeeded(status, "list a platform's devices")) return;
  for (cl_uint i = 0; i < count && i < MAX_DEVICES && entry_count < MAX_DEVICES; i++)
    add_device(platform, ids[i]);
}

static void add_platforms(void) {
  enum { NO_DRIVER = -1001 }; // the loader's CL_PLATFORM_NOT_FOUND_KHR
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  cl_int status = clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
  if (status == NO_DRIVER || !succeeded(status, "list its drivers")) return;
  for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) add_platform(platforms[i]);
}

int device_count(void) {
  if (entry_count == 0 && !in_forked_child()) { // again, if the drivers failed before
    driver_setup_begin();
    add_platforms();
    driver_setup_end();
  }
  return entry_count;
}

static int first_processor(int count) {
  int at = 0;
  while (at < count &&
         (entries[at]->device.info.kind != DEVICE_CPU || !entries[at]->device.info.has_doubles))
    at++;
  return at;
}

Device *device_at(int index) {
  int count = device_count();
  if (index == ANY_PROCESSOR) index = first_processor(count);
  if (index >= 0 && index < count) return &entries[index]->device;
  fault_set("There is no usable OpenCL device. gpuDevices() says what to do.");
  return NULL;
}

const DeviceInfo *device_info(int index) {
  const Device *device = device_at(index);
  return device ? &device->info : NULL;
}

const DeviceInfo *info_of(const Device *device) { return &device->info; }
