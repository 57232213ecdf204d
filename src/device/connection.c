// Starts and stops the builder, a child of R's process that is reached through a socket.
//
// It has a process group of its own, so Ctrl-C at a terminal does not reach it. It ends when the
// socket closes, however R does, and so no other process may hold R's end.
#include "device/connection.h"

#ifdef _WIN32

// There is no builder, so R's process builds. This branch has never been run.
const Connection *connect_to_builder(void) { return NULL; }
void stop_builder(void) {}
bool builder_has_spoken(int milliseconds) { return (void)milliseconds, false; }
bool send_message(int socket, const void *message) { return (void)socket, (void)message, false; }
void *receive_message(int socket) { return (void)socket, NULL; }

#else

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

typedef enum { SENDING, RECEIVING } Direction;

static bool transfer(int socket, Direction direction, char *at, size_t bytes) {
  while (bytes > 0) {
    ssize_t done =
        direction == SENDING ? send(socket, at, bytes, MSG_NOSIGNAL) : recv(socket, at, bytes, 0);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    at += done;
    bytes -= (size_t)done;
  }
  return true;
}

bool send_message(int socket, const void *message) {
  return transfer(socket, SENDING, (char *)message, *(const size_t *)message);
}

void *receive_message(int socket) {
  size_t bytes;
  if (!transfer(socket, RECEIVING, (char *)&bytes, sizeof bytes)) return NULL;
  size_t *message = allocate(bytes);
  if (message && transfer(socket, RECEIVING, (char *)(message + 1), bytes - sizeof bytes)) {
    *message = bytes;
    return message;
  }
  free(message);
  return NULL;
}

static pid_t builder; // 0 while there is none
static Connection connection;

// A forked child does this too, and may then start a builder of its own.
static void disconnect(void) {
  if (builder) close(connection.socket);
  builder = 0;
}

// The socket is its standard input. Returns 0 on failure.
static pid_t spawn(int socket) {
  char threads[16];
  snprintf(threads, sizeof threads, "%d", settings.threads);
  char *arguments[] = {settings.builder, settings.cache, threads, settings.rates, NULL};
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  pid_t child = 0;
  if (posix_spawn_file_actions_init(&files)) return 0;
  if (!posix_spawnattr_init(&attributes)) {
    if (posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP) ||
        posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO) ||
        posix_spawn(&child, settings.builder, &files, &attributes, arguments, environ))
      child = 0;
    posix_spawnattr_destroy(&attributes);
  }
  posix_spawn_file_actions_destroy(&files);
  return child;
}

// Linux counts its own bookkeeping in the size of the buffer.
static size_t room_in(int socket) {
  int bytes = 0;
  getsockopt(socket, SOL_SOCKET, SO_SNDBUF, &bytes, &(socklen_t){sizeof bytes});
  return (size_t)bytes / 2;
}

const Connection *connect_to_builder(void) {
  int ends[2];
  if (builder) return &connection;
  if (!*settings.builder || socketpair(AF_UNIX, SOCK_STREAM, 0, ends)) return NULL;
  if (connection.number++ == 0) pthread_atfork(NULL, NULL, disconnect);
  connection.socket = ends[0];
  connection.room = room_in(ends[0]);
  if (fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0) builder = spawn(ends[1]);
  close(ends[1]);
  if (!builder) close(ends[0]);
  return builder ? &connection : NULL;
}

bool builder_has_spoken(int milliseconds) {
  return builder && poll(&(struct pollfd){connection.socket, POLLIN, 0}, 1, milliseconds) > 0;
}

void stop_builder(void) {
  if (!builder) return;
  shutdown(connection.socket, SHUT_RDWR);
  while (waitpid(builder, NULL, 0) < 0 && errno == EINTR) {
  }
  disconnect();
}

#endif
