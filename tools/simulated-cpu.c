// Preloaded before Oclgrind, this makes its device a CPU alone, so that kernels get lanes there.
// Oclgrind claims to be every type of device at once, and is otherwise taken for a GPU.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

typedef cl_int Query(cl_device_id, cl_device_info, size_t, void *, size_t *);

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void *answer,
                       size_t *needed) {
  Query *query = (Query *)dlsym(RTLD_NEXT, "clGetDeviceInfo");
  cl_int status = query(device, what, size, answer, needed);
  if (status == CL_SUCCESS && what == CL_DEVICE_TYPE && answer)
    *(cl_device_type *)answer = CL_DEVICE_TYPE_CPU;
  return status;
}
