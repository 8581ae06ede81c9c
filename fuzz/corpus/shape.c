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

static uint64_t form_of(const Instr *instr) {
    enum { OPERANDS_SEEN = 2 };
    uint64_t form = hash_mix(hash_mix(instr->opcode + 1, instr->flags), instr_intrinsic(instr));
    form = hash_mix(form, 2 * instr->value.type->kind + (instr->ordering != ORDER_NONE));
    for (uint32_t i = 0; i < MIN(instr->operand_count, OPERANDS_SEEN); i++) {
        const Value *operand = instr_operand(instr, i);
        bool is_missing =
            operand && (const_is(operand, CONST_UNDEF) || const_is(operand, CONST_POISON));
        form = hash_mix(form, !operand ? 0
                                       : 4 * operand->type->kind + (is_missing                ? 1
                                                                    : value_is_local(operand) ? 2
                                                                                              : 3));
    }
    return form;
}

ShapeChanges shape_changes(Arena *arena, const Function *source, const Function *target) {
    ShapeChanges all = {0};
    Map places = {0};
    for (int side = 0; side < 2; side++) {
        FOR_EACH_BLOCK (block, side ? target : source) {
            FOR_EACH_INSTR (instr, block) {
                uint64_t form = form_of(instr);
                if (!map_get(&places, form)) {
                    VEC_PUSH(arena, &all, (ShapeChange){form, 0});
                    map_put(arena, &places, form, (void *)(uintptr_t)all.count);
                }
                all.items[(uintptr_t)map_get(&places, form) - 1].difference += side ? 1 : -1;
            }
        }
    }
    ShapeChanges changes = {0};
    for (uint32_t i = 0; i < all.count; i++)
        if (all.items[i].difference)
            VEC_PUSH(arena, &changes, all.items[i]);
    return changes;
}
