// The builder (src/builder) as R's process sees it, and the messages that pass between the two.
#ifndef GPUCOMPILE_CONNECTION_H
#define GPUCOMPILE_CONNECTION_H

#include "device/driver.h"

// Every message starts with its size in bytes.
typedef struct {
  size_t bytes;
  Order order;
  char folder[4096]; // R's working directory, in which a user's `#include` looks
  char source[];
} Request;

// What is left to R, its own process must build.
typedef enum { OUTCOME_PENDING, OUTCOME_BUILT, OUTCOME_FAILED, OUTCOME_LEFT_TO_R } Outcome;

typedef struct {
  size_t bytes;
  Outcome outcome;
  bool shares_memory;
  bool doubts_cache;
  time_t made_at;
  size_t binary_bytes; // 0 if the driver has the program in its cache instead
  char text[];         // the fault, or the description of a user's program; then the binary
} Reply;

static inline char *binary_of(Reply *reply) {
  return (char *)reply + reply->bytes - reply->binary_bytes;
}

// Both wait. The caller frees a message, which is NULL if the other end has gone.
bool send_message(int socket, const void *message);
void *receive_message(int socket);

typedef struct {
  int number; // counts the builders that have been started
  int socket;
  size_t room; // the bytes that can be sent without waiting for it to read them
} Connection;

// Starts the builder unless it is running. NULL if there can be none.
const Connection *connect_to_builder(void);
// Whether it has sent something, or has gone, within this time.
bool builder_has_spoken(int milliseconds);

#endif
