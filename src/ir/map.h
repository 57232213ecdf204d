// A hash table from 64-bit keys, such as addresses, to pointers. It lives in an arena.
#ifndef GPUCOMPILE_MAP_H
#define GPUCOMPILE_MAP_H

#include "ir/arena.h"

typedef struct {
  struct MapEntry *entries;
  int count, capacity; // a power of two, or 0
} Map;

// NULL if the key is not there.
void *map_get(const Map *map, uint64_t key);
// `value` is not NULL.
void map_put(Arena *arena, Map *map, uint64_t key, void *value);

static inline uint64_t address_key(const void *address) { return (uintptr_t)address; }

#endif
