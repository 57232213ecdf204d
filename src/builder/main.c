// The builder: the program that builds kernels for one R process (src/device/connection.c).
//
// A driver's compiler cannot be interrupted, and PoCL's ends its process if its cache is spoiled or
// full. So neither R nor this process runs it. This one is tiny, and looks after a child that does:
// it ends that child when R goes or falls silent, and answers for it if it crashes.
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "builder/builder.h"

// Whoever reads from one of R's pipes or sockets would otherwise wait for this process too.
static bool close_files_of_r(void) {
  close_inherited_files();
  int nowhere = open("/dev/null", O_WRONLY);
  return dup2(nowhere, STDOUT_FILENO) >= 0 && dup2(nowhere, STDERR_FILENO) >= 0;
}

static Compiler compiler;

// An idle compiler holds some 200 MB, and a new one takes up to a second longer over its first
// build.
static Request *next_request(void) {
  enum { IDLE_MILLISECONDS = 60000 };
  if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, IDLE_MILLISECONDS) == 0)
    stop_compiler(&compiler);
  return receive_message(STDIN_FILENO);
}

// The launch of a user's kernel needs a new process, for the reasons that compile.c gives.
static bool answer(const Request *request) {
  bool is_users_launch = request->order.kind == SOURCE_USERS && request->order.range.items[0] > 0;
  Reply *reply = is_users_launch ? ask_once(request) : ask_compiler(&compiler, request);
  if (reply->doubts_cache && !has_r_gone()) {
    free(reply);
    stop_compiler(&compiler);
    reply = build_afresh(request);
  }
  reply->made_at = time(NULL);
  bool is_sent = send_message(STDIN_FILENO, reply);
  free(reply);
  return is_sent;
}

// The arguments are the `cache`, `threads` and `rates` of Settings.
int main(int count, char **arguments) {
  if (count != 4 || !close_files_of_r()) return EXIT_FAILURE;
  snprintf(settings.cache, sizeof settings.cache, "%s", arguments[1]);
  settings.threads = (int)strtol(arguments[2], NULL, 10);
  snprintf(settings.rates, sizeof settings.rates, "%s", arguments[3]);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  for (bool goes_on = true; goes_on;) {
    Request *request = next_request();
    goes_on = request && answer(request);
    free(request);
  }
  stop_compiler(&compiler);
  return EXIT_SUCCESS;
}
