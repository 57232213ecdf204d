// What the files of the builder share. It is a program of its own, which knows nothing of R.
#ifndef GPUCOMPILE_BUILDER_H
#define GPUCOMPILE_BUILDER_H

#include "device/connection.h"

// compile.c. The caller frees a reply. Running out of memory ends the process.
Reply *fulfil(const Request *request);
// With the present fault.
Reply *failure(void);

// compiler.c: the process that has the driver. It is started as needed, with the present settings.
Reply *ask_compiler(const Request *request);
void stop_compiler(void);
// Whether R has closed its end of the socket.
bool has_r_gone(void);

// repair.c
Reply *build_afresh(const Request *request);

#endif
