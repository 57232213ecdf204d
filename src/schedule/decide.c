// Makes constants of the sizes that waited for the device, so that loops of one iteration can go.
#include "passes/pass.h"

static bool is_gpu_size(const Context *context, const Node *node) {
  return is_for_gpu(context) && node->op == OP_BY_DEVICE;
}

static bool decide(const Context *context, Node *size) {
  (void)context;
  replace(size, arg(size, 1));
  return true;
}

const Pass pass_decide = {
    .name = "decide", .forms = FORM_BUFFERS, .check = is_gpu_size, .rewrite = decide};
