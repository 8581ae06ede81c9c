// A refutation is told by what the pass did to the reduced case.
#include "fuzz/corpus/shape.h"

#include <ctype.h>

const char *shape_cause(Arena *arena, const Sighting *sighting) {
    if (sighting->verdict == VERDICT_REFUTED)
        return sighting->kind ? sighting->kind : "";
    const char *reason = sighting->reason ? sighting->reason : "";
    const char *quote = strstr(reason, "` is ill-formed"), *proof = strstr(reason, " refutes:");
    const char *end = proof ? proof + strlen(" refutes") : reason + strlen(reason);
    if (quote)
        reason = quote + strlen("` is ");
    char *cause = arena_alloc(arena, strlen(reason) + 1), *next = cause;
    for (const char *at = reason; at < end; at++) {
        if (*at == '%' || *at == '@') {
            *next++ = *at;
            at += at[1] == '"' ? 2 + strcspn(at + 2, "\"") : strcspn(at + 1, " ,:'");
        } else if (!strncmp(at, "+0x", 3) || !strncmp(at, "code ", 5)) {
            // A frame's offset and an exit code belong to the fault.
            size_t length = 5 + strcspn(at + strnlen(at, 5), " :");
            next = mempcpy(next, at, strnlen(at, length));
            at += length - 1;
        } else if (!isdigit((unsigned char)*at)) {
            *next++ = *at;
        }
    }
    return cause;
}

const char *shape_of(Arena *arena, const Sighting *sighting, const Function *source,
                     const Function *target) {
    (void)source;
    (void)target;
    return arena_format(arena, "%s %s", verdict_names[sighting->verdict],
                        shape_cause(arena, sighting));
}
