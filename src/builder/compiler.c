// Looks after the compiler: the child that loads the driver and builds, one request after another.
//
// It has a process group of its own, which takes in the linker that PoCL runs.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): for setpriority()
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "builder/builder.h"

void close_inherited_files(void) {
  enum { MOST_FILES = 4096 };
  for (int file = STDERR_FILENO + 1; file < MOST_FILES; file++) close(file);
}

static _Noreturn void serve(int socket, int errors) {
  if (dup2(socket, STDIN_FILENO) < 0 || dup2(errors, STDERR_FILENO) < 0) _exit(EXIT_FAILURE);
  close_inherited_files();
  fcntl(STDIN_FILENO, F_SETFD, FD_CLOEXEC);
  for (Request *request; (request = receive_message(STDIN_FILENO)); free(request)) {
    Reply *reply = fulfil(request);
    send_message(STDIN_FILENO, reply);
    free(reply);
  }
  _exit(EXIT_SUCCESS);
}

// If this process cannot have a child, R learns of it as it would of a crash.
static Compiler start_compiler(void) {
  int sockets[2], pipes[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) || pipe(pipes)) exit(EXIT_FAILURE);
  pid_t process = fork();
  if (process < 0) exit(EXIT_FAILURE);
  if (process == 0) serve(sockets[1], pipes[1]);
  setpgid(process, process);
  close(sockets[1]);
  close(pipes[1]);
  return (Compiler){process, sockets[0], pipes[0]};
}

void stop_compiler(Compiler *compiler) {
  if (!compiler->process) return;
  kill(-compiler->process, SIGKILL);
  waitpid(compiler->process, NULL, 0);
  close(compiler->channel);
  close(compiler->output);
  compiler->process = 0;
}

// Where the two share a core, R then gets three quarters of it. Any lower, and on a busy machine
// the kernel would hardly ever come.
static void yield_to_r(const Compiler *compiler) {
  enum { NICENESS = 5 };
  setpriority(PRIO_PGRP, (id_t)compiler->process, getpriority(PRIO_PROCESS, 0) + NICENESS);
}

static const struct pollfd hang_up = {.fd = STDIN_FILENO, .events = POLLHUP};

bool has_r_gone(void) { return poll((struct pollfd[]){hang_up}, 1, 0) > 0; }

typedef struct {
  char text[FAULT_BYTES / 4];
  size_t length;
} Remarks;

// Keeps the start of what the compiler prints. Returns false once there is no more.
static bool take_remarks(int output, Remarks *remarks) {
  char text[sizeof remarks->text];
  ssize_t length = read(output, text, sizeof text);
  for (ssize_t i = 0; i < length && remarks->length + 1 < sizeof text; i++)
    remarks->text[remarks->length++] = text[i];
  return length > 0;
}

// NULL if the compiler or R has gone.
static Reply *await_reply(const Compiler *compiler, Remarks *remarks) {
  struct pollfd files[] = {hang_up, {compiler->output, POLLIN, 0}, {compiler->channel, POLLIN, 0}};
  for (;;) {
    if (poll(files, 3, -1) < 0) continue;
    if (files[0].revents) return NULL;
    if (files[1].revents && take_remarks(compiler->output, remarks)) continue;
    if (files[1].revents) files[1].fd = -1;
    if (files[2].revents) return receive_message(compiler->channel);
  }
}

Reply *ask_compiler(Compiler *compiler, const Request *request) {
  Remarks remarks = {0};
  if (!compiler->process) *compiler = start_compiler();
  if (!request->order.is_awaited) yield_to_r(compiler);
  Reply *reply = send_message(compiler->channel, request) ? await_reply(compiler, &remarks) : NULL;
  if (reply) return reply;
  stop_compiler(compiler);
  fault_set("The OpenCL driver crashed while building a kernel. Check that its cache has room on "
            "the disk, or update the driver.");
  remarks.text[strcspn(remarks.text, "\n")] = '\0';
  if (*remarks.text) fault_append_line(remarks.text);
  reply = failure();
  reply->doubts_cache = true;
  return reply;
}

Reply *ask_once(const Request *request) {
  Compiler compiler = {0};
  Reply *reply = ask_compiler(&compiler, request);
  stop_compiler(&compiler);
  return reply;
}
