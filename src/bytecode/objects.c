// Objects: records such as a fitted model, with members that are read only if they are used.
//
// A member is a promise or a function, so it exists only while reading, and is lost if the record
// passes through a join or a list. The record is an instance, so that is refused and not misread.
// A member whose name starts with a dot is the vocabulary's own.
#include <string.h>

#include "bytecode/reader.h"

static const Call *members_of(const Reader *r, const Node *record) {
  return map_get(&r->objects, address_key(record));
}

// .object(record, ...): the record, with these members. Together they have every name that R's
// object may have, so one that is not compiled is given as NA.
Value make_object(Reader *r, const Call *call) {
  Node *record = as_data(r, argument(call, 0));
  if (record->op == OP_R_LIST) map_put(r->arena, &r->objects, address_key(record), (void *)call);
  return data(record);
}

static int find_member(const Call *members, const char *name) {
  for (int i = 1; members && i < members->arguments.count; i++)
    if (!strcmp(symbol_text(members->arguments.at[i].tag), name)) return i;
  return -1;
}

// .has_member(x, name)
Value has_member(Reader *r, const Call *call) {
  const Value x = force(r, argument(call, 0));
  const Call *members = x.kind == VALUE_DATA ? members_of(r, resolve(x.node)) : NULL;
  return data(r_logical(r, find_member(members, argument(call, 1).node->type->text) >= 0));
}

// The one name that this is, or else is the start of. NULL if there is none.
static const char *full_name(const Node *record, const Call *members, const char *start) {
  const int field_count = record->args.count / 2;
  const char *found = NULL;
  int count = 0;
  for (int i = 0; i < field_count + members->arguments.count - 1; i++) {
    const char *name = i < field_count
                           ? arg(record, 2 * i)->type->text
                           : symbol_text(members->arguments.at[i - field_count + 1].tag);
    if (!strcmp(name, start)) return name;
    if (strncmp(name, start, strlen(start)) != 0) continue;
    found = name;
    count++;
  }
  return count == 1 ? found : NULL;
}

static bool is_left_out(Value member) {
  return member.kind == VALUE_DATA && member.node->type->may_be_na;
}

Value get_member(Reader *r, Node *record, const char *name) {
  const Call *members = members_of(r, record);
  const bool is_private = name[0] == '.' && !r->scope->is_vocabulary;
  const char *full = members && !is_private ? full_name(record, members, name) : NULL;
  if (full && strcmp(full, name) != 0) {
    const Function *check = builtin_named(r, Rf_install(".may_abbreviate"));
    call_function(r, &(Call){.function = check});
  }
  const int at = full ? find_member(members, full) : -1;
  if (at < 0) return data(build_field(r, record, full ? full : name));
  if (is_left_out(argument(members, at)))
    return REFUSE(r, "the element `%s` of a model or a test is not compiled", full);
  const Value value = force(r, argument(members, at));
  r->visible = r->truth;
  return value;
}

bool names_member(const Reader *r, Value x, const Call *subscripts) {
  const Value key = argument(subscripts, 0);
  return x.kind == VALUE_DATA && subscripts->arguments.count == 1 && key.kind == VALUE_DATA &&
         is_const(key.node) && key.node->type->text &&
         find_member(members_of(r, resolve(x.node)), key.node->type->text) >= 0;
}
