// What the files of the builder share. It is a program of its own, which knows nothing of R.
#ifndef GPUCOMPILE_BUILDER_H
#define GPUCOMPILE_BUILDER_H

#include <sys/types.h>

#include "device/connection.h"

// compile.c. The caller frees a reply. Running out of memory ends the process.
Reply *fulfil(const Request *request);
// With the present fault.
Reply *failure(void);

// compiler.c: a child that has the driver. It starts when it is first asked, with the settings as
// they then are.
typedef struct {
  pid_t process; // 0 while there is none
  int channel;   // a socket, for requests and replies
  int output;    // a pipe from its standard error
} Compiler;

Reply *ask_compiler(Compiler *compiler, const Request *request);
void stop_compiler(Compiler *compiler);
// Asks a new one, and stops it.
Reply *ask_once(const Request *request);
// All but the standard three.
void close_inherited_files(void);
// Whether R has closed its end of the socket.
bool has_r_gone(void);

// repair.c
Reply *build_afresh(const Request *request);

#endif
