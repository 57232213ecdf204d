// Open addressing with linear probing, at most half full.
#include "ir/map.h"

typedef struct MapEntry {
  uint64_t key;
  void *value;
} MapEntry;

// Fibonacci hashing, whose top bits depend on all of the key.
static MapEntry *entry_for(const Map *map, uint64_t key) {
  uint64_t at = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - __builtin_ctz((unsigned)map->capacity));
  while (map->entries[at].value && map->entries[at].key != key)
    at = (at + 1) & (uint64_t)(map->capacity - 1);
  return &map->entries[at];
}

void *map_get(const Map *map, uint64_t key) {
  return map->capacity ? entry_for(map, key)->value : NULL;
}

static void grow(Arena *arena, Map *map) {
  Map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
  larger.entries = NEW(arena, MapEntry, larger.capacity);
  for (int i = 0; i < map->capacity; i++)
    if (map->entries[i].value) *entry_for(&larger, map->entries[i].key) = map->entries[i];
  *map = larger;
}

void map_put(Arena *arena, Map *map, uint64_t key, void *value) {
  if (2 * map->count >= map->capacity) grow(arena, map);
  MapEntry *entry = entry_for(map, key);
  map->count += !entry->value;
  *entry = (MapEntry){key, value};
}
