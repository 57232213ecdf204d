// Queues builds for the builder, and loads what it has built into R's process.
//
// Nothing here has a thread: the queue moves whenever a job is waited for, however briefly. The
// builder answers in order. R's process starts its own driver only to load a finished program, and
// with PoCL it reads that from the cache, which the builder has just filled and tried.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device/connection.h"

struct Job {
  Request *request;
  Outcome outcome;
  Reply *reply; // NULL if the builder has gone without one
  Program *program;
  int sent_to;      // the number of a Connection
  bool is_released; // but still to be answered
  Job *next;
};

static Job *queue;

// The link to the job, or else the one at the end of the queue.
static Job **place_of(const Job *job) {
  Job **place = &queue;
  while (*place && *place != job) place = &(*place)->next;
  return place;
}

static void dequeue(Job *job) {
  Job **place = place_of(job);
  if (*place) *place = job->next;
  job->next = NULL;
  job->sent_to = 0;
}

static void end_job(Job *job, Outcome outcome, Reply *reply) {
  dequeue(job);
  job->outcome = outcome;
  job->reply = reply;
  if (job->is_released) job_release(job);
}

// A busy builder reads nothing, so it is sent no more than the socket holds.
static void send_jobs(const Connection *connection) {
  size_t bytes = 0;
  for (Job *job = queue; job; job = job->next) {
    bytes += job->request->bytes;
    if (job->sent_to == connection->number) continue;
    if (job != queue && bytes > connection->room) return;
    job->sent_to = connection->number;
    if (!send_message(connection->socket, job->request)) return; // reading will show why
  }
}

static void take_reply(const Connection *connection) {
  Reply *reply = receive_message(connection->socket);
  if (!reply) stop_builder();
  end_job(queue, reply ? reply->outcome : OUTCOME_FAILED, reply);
}

bool serve_queue(int milliseconds) {
  for (; queue; milliseconds = 0) {
    const Connection *connection = in_forked_child() ? NULL : connect_to_builder();
    if (!connection) {
      end_job(queue, OUTCOME_LEFT_TO_R, NULL);
      continue;
    }
    send_jobs(connection);
    if (!builder_has_spoken(milliseconds)) return false;
    take_reply(connection);
  }
  return true;
}

static void pursue(Job *job, int milliseconds) {
  if (!queue && builder_has_spoken(0)) stop_builder(); // which has been killed while idle
  *place_of(job) = job;
  serve_queue(milliseconds);
}

// The cache may have been emptied since, or its disk have filled up, and PoCL would then abort.
static bool is_stale(const Job *job) {
  enum { FRESH_SECONDS = 10 };
  return job->outcome == OUTCOME_BUILT && !job->program && !job->reply->binary_bytes &&
         time(NULL) - job->reply->made_at > FRESH_SECONDS;
}

bool job_wait(Job *job, int milliseconds) {
  enum { MILLISECONDS_FROM_CACHE = 100 };
  if (job->outcome == OUTCOME_PENDING) pursue(job, milliseconds);
  if (is_stale(job)) {
    free(job->reply);
    job->reply = NULL;
    job->outcome = OUTCOME_PENDING;
    pursue(job, MILLISECONDS_FROM_CACHE);
  }
  return job->outcome != OUTCOME_PENDING;
}

static Request *new_request(const Order *order, const char *source) {
  size_t source_bytes = strlen(source) + 1;
  Request *request = allocate(sizeof *request + source_bytes);
  if (!request) return NULL;
  request->bytes = sizeof *request + source_bytes;
  request->order = *order;
  memcpy(request->source, source, source_bytes);
  if (order->kind == SOURCE_USERS && !getcwd(request->folder, sizeof request->folder))
    *request->folder = '\0';
  return request;
}

// A card may allow one process only, which must then be R's.
static void claim_card(int index) {
  const DeviceInfo *info = index == ANY_PROCESSOR ? NULL : device_info(index);
  if (info && info->kind != DEVICE_CPU) device_open(index);
}

static bool is_proved(int index) {
  const Device *device = device_at(index);
  return device && device->is_proved;
}

Job *job_start(const Order *order, const char *source) {
  Job *job = allocate(sizeof *job);
  if (!job || !(job->request = new_request(order, source))) {
    free(job);
    return NULL;
  }
  traffic.builds += order->kind != SOURCE_NONE;
  claim_card(order->device);
  if (order->kind == SOURCE_NONE && is_proved(order->device))
    job->outcome = OUTCOME_LEFT_TO_R;
  else
    pursue(job, 0);
  return job;
}

Device *job_device(const Job *job) {
  if (job->outcome == OUTCOME_FAILED) {
    fault_set("%s", job->reply ? job->reply->text : "The process that builds kernels was ended.");
    return NULL;
  }
  const Order *order = &job->request->order;
  Device *device = device_open(order->device);
  if (device && job->outcome == OUTCOME_BUILT) {
    device->is_proved = true;
    device->shares_memory = job->reply->shares_memory;
  }
  if (!device || !probe(device)) return NULL;
  if (order->calibrates && job->outcome == OUTCOME_LEFT_TO_R) calibrate(order->device);
  return device;
}

Program *job_program(Job *job) {
  if (job->program && job->program->resets == device_resets(job->program->device))
    return job->program;
  program_release(job->program);
  job->program = NULL;
  Device *device = job_device(job);
  if (!device) return NULL;
  SourceKind kind = job->request->order.kind;
  Reply *reply = job->reply;
  job->program = reply && reply->binary_bytes
                     ? program_load(device, kind, binary_of(reply), reply->binary_bytes)
                     : program_build(device, kind, job->request->source);
  return job->program;
}

// A program that is loaded from a binary may not know its parameters.
const char *job_description(Job *job) {
  Program *program = job_program(job);
  if (!program) return NULL;
  return job->outcome == OUTCOME_BUILT ? job->reply->text : program_description(program);
}

void job_cancel(Job *job) {
  if (job->sent_to) stop_builder();
  dequeue(job);
}

void job_release(Job *job) {
  if (!job) return;
  job->is_released = true;
  if (job->sent_to) return;
  dequeue(job);
  program_release(job->program);
  free(job->request);
  free(job->reply);
  free(job);
}
