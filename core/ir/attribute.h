// Attributes of functions, results and parameters. Sets are immutable and interned in their
// module, so equal sets are one pointer. NULL is the empty set. Old spellings (`nocapture`,
// `readnone` or `argmemonly` on a function) do not occur: the parser upgrades them.
#pragma once

#include "core/ir/type.h"
#include "core/support/wide.h"

typedef enum {
#define ATTRIBUTE(id, ...) ATTR_##id,
#include "core/ir/attribute.def"
    ATTR_STRING, // "key"="text"
} AttrKind;

typedef enum { PAYLOAD_PLAIN, PAYLOAD_TYPE, PAYLOAD_NUMBER, PAYLOAD_SPECIAL } AttrPayload;
typedef enum {
    ROLE_HINT,    // has no meaning: adding or dropping it is always right
    ROLE_PROMISE, // gives poison or undefined behaviour when broken: dropping it is always right
    ROLE_ABI,     // part of how a value is passed: must stay as it is
    ROLE_OTHER,   // must stay as it is
} AttrRole;

typedef struct {
    const char *name;
    AttrPayload payload;
    AttrRole role;
} AttrInfo;
extern const AttrInfo attr_table[ATTR_STRING];

// memory(...): two bits for each location.
enum { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_ANY = 3 };
typedef enum {
    LOCATION_ARGUMENT,
    LOCATION_INACCESSIBLE,
    LOCATION_ERRNO,
    LOCATION_OTHER,
    LOCATION_TARGET0,
    LOCATION_TARGET1,
    LOCATION_COUNT,
} MemoryLocation;
enum { MEMORY_NONE = 0, MEMORY_READS = 0x555, MEMORY_WRITES = 0xaaa, MEMORY_ANY = 0xfff };
#define MEMORY_AT(location, access) ((uint32_t)(access) << (2 * (location)))
static inline uint32_t memory_access(uint32_t effects, MemoryLocation location) {
    return (effects >> (2 * location)) & ACCESS_ANY;
}

// captures(...): the low four bits are for all ways but the result, the next four for the result.
enum {
    CAPTURE_ADDRESS_IS_NULL = 1,
    CAPTURE_ADDRESS = 3,
    CAPTURE_READ_PROVENANCE = 4,
    CAPTURE_PROVENANCE = 12,
    CAPTURE_RESULT_SHIFT = 4,
    CAPTURE_NONE = 0,
    CAPTURE_ALL = 0xff,
};

typedef struct {
    AttrKind kind;
    // Bytes for align and dereferenceable; the bits above for memory and captures; the mask of
    // llvm.is.fpclass for nofpclass; first << 32 | second (all ones if absent) for allocsize and
    // vscale_range.
    uint64_t number;
    Type *type;       // PAYLOAD_TYPE, and range's integer type
    Wide low, high;   // range: [low, high), wrapping
    const char *key;  // ATTR_STRING
    const char *text; // its value or NULL; the text in the parentheses of any other special kind
} Attr;

typedef struct {
    uint64_t present[2]; // a bit for each kind before ATTR_STRING
    uint32_t id;         // dense in the module
    uint32_t count;
    Attr items[]; // sorted by kind, then key
} AttrSet;

typedef struct {
    const AttrSet *function;
    const AttrSet *result;
    const AttrSet **parameters; // shared between copies: change it through attr_list_set_parameter
    uint32_t parameter_count;   // may be less than the number of parameters
} AttrList;

// Takes the attributes in any order. Of two of one kind the later stays. Copies their strings.
const AttrSet *attr_set(Module *module, const Attr *items, uint32_t count);
const AttrSet *attr_with(Module *module, const AttrSet *set, Attr attr);
const AttrSet *attr_without(Module *module, const AttrSet *set, AttrKind kind);
const AttrSet *attr_without_string(Module *module, const AttrSet *set, const char *key);

static inline bool attr_has(const AttrSet *set, AttrKind kind) {
    return set && ((set->present[kind / 64] >> (kind % 64)) & 1);
}
const Attr *attr_find(const AttrSet *set, AttrKind kind);
const Attr *attr_find_string(const AttrSet *set, const char *key);
uint64_t attr_number(const AttrSet *set, AttrKind kind, uint64_t absent);
bool attr_equal(const Attr *a, const Attr *b);

static inline const AttrSet *attr_list_parameter(const AttrList *list, uint32_t index) {
    return index < list->parameter_count ? list->parameters[index] : NULL;
}
void attr_list_set_parameter(Module *module, AttrList *list, uint32_t index, const AttrSet *set);
bool attr_list_equal(const AttrList *a, const AttrList *b);
