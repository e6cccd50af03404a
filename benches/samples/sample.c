/* A hash table of strings with open addressing. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "table.h"

#define INITIAL_CAPACITY 16
#define IS_FULL(table) ((table)->count * 4 >= (table)->capacity * 3)

typedef struct {
    char *key;
    void *value;
    uint64_t hash;
} entry_t;

struct table {
    entry_t *entries;
    size_t capacity;
    size_t count;
};

enum table_status { TABLE_OK, TABLE_NO_MEMORY };

static uint64_t hash_key(const char *key) {
    uint64_t hash = 5381;
    for (const char *next = key; *next != '\0'; next++) {
        hash = hash * 33 + (unsigned char)*next;
    }
    return hash;
}

static entry_t *find_slot(entry_t *entries, size_t capacity, const char *key, uint64_t hash) {
    size_t index = hash & (capacity - 1);
    while (entries[index].key != NULL) {
        if (entries[index].hash == hash && strcmp(entries[index].key, key) == 0) {
            break;
        }
        index = (index + 1) & (capacity - 1);
    }
    return &entries[index];
}

static enum table_status grow(struct table *table) {
    size_t capacity = table->capacity ? table->capacity * 2 : INITIAL_CAPACITY;
    entry_t *entries = calloc(capacity, sizeof(entry_t));
    if (entries == NULL) {
        return TABLE_NO_MEMORY;
    }
    for (size_t i = 0; i < table->capacity; i++) {
        entry_t *old = &table->entries[i];
        if (old->key != NULL) {
            *find_slot(entries, capacity, old->key, old->hash) = *old;
        }
    }
    free(table->entries);
    table->entries = entries;
    table->capacity = capacity;
    return TABLE_OK;
}

enum table_status table_set(struct table *table, const char *key, void *value) {
    if (IS_FULL(table) && grow(table) != TABLE_OK) {
        return TABLE_NO_MEMORY;
    }
    uint64_t hash = hash_key(key);
    entry_t *slot = find_slot(table->entries, table->capacity, key, hash);
    if (slot->key == NULL) {
        slot->key = strdup(key);
        if (slot->key == NULL) {
            return TABLE_NO_MEMORY;
        }
        slot->hash = hash;
        table->count++;
    }
    slot->value = value;
    return TABLE_OK;
}

void *table_get(const struct table *table, const char *key) {
    if (table->count == 0) {
        return NULL;
    }
    return find_slot(table->entries, table->capacity, key, hash_key(key))->value;
}

void table_clear(struct table *table, void (*release)(void *)) {
    for (size_t i = 0; i < table->capacity; i++) {
#ifdef TABLE_OWNS_VALUES
        release(table->entries[i].value);
#endif
        free(table->entries[i].key);
    }
    free(table->entries);
    memset(table, 0, sizeof *table);
}
