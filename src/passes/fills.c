// Recognises loops that fill an array, and loops of equal length.
#include "passes/fills.h"

Node *filling_store(const Node *carry) {
  Node *loop = owner_of(carry), *store = arg(carry, 1);
  bool is_fill = is_counted(loop) && store->op == OP_STORE && store->parent == carry->parent &&
                 arg(store, 0) == carry && arg(store, 1) == index_of(loop) &&
                 store->users.count == 1;
  for (int i = 0; is_fill && i < carry->users.count; i++)
    is_fill = carry->users.at[i] == store || carry->users.at[i]->op == OP_EXIT;
  return is_fill ? store : NULL;
}

bool are_checked_equal(Func *fn, const Block *block, Node *a, const Node *b) {
  int equal = a->mark = new_mark(fn);
  for (bool grew = true; grew && b->mark != equal;) {
    grew = false;
    for (const Block *around = block; around; around = around->owner ? around->owner->parent : NULL)
      EACH_NODE (check, around) {
        if (check->op != OP_CHECK || arg(check, 0)->op != OP_EQ || !is_bool(arg(check, 1), true))
          continue;
        Node *x = arg(arg(check, 0), 0), *y = arg(arg(check, 0), 1);
        if ((x->mark == equal) == (y->mark == equal)) continue;
        x->mark = y->mark = equal;
        grew = true;
      }
  }
  return b->mark == equal;
}
