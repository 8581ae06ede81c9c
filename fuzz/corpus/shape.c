// A refutation is told by the one instruction of the reduced case that the pass touched most, and
// by what else the case needs. All of the difference would tell too much: the reduced cases of one
// fault still differ in their details.
#include "fuzz/corpus/shape.h"

#include "core/analysis/cfg.h"
#include "core/ir/effects.h"
#include "core/ir/same.h"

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

// The target's instructions by name: passes keep the names of those that they keep.
static Map named_instrs(Arena *arena, const Function *target) {
    Map named = {0};
    FOR_EACH_BLOCK (block, target)
        FOR_EACH_INSTR (instr, block)
            if (instr->value.name)
                map_put(arena, &named, hash_bytes(instr->value.name, strlen(instr->value.name)),
                        instr);
    return named;
}

static bool same_name(const Value *a, const Value *b) {
    return a == b || (a->name && b->name && !strcmp(a->name, b->name));
}

static const Instr *twin_of(const Map *named, const Instr *instr) {
    const char *name = instr->value.name;
    return name ? map_get(named, hash_bytes(name, strlen(name))) : NULL;
}

// How directly the pass's work on an instruction shows in the result, from least to most.
typedef enum {
    TOUCH_NONE,
    TOUCH_OPERAND,
    TOUCH_COPY,
    TOUCH_MOVED,
    TOUCH_REPLACED,
    TOUCH_ALTERED
} Touch;

static bool moves_bytes(const Instr *instr) {
    Intrinsic intrinsic = instr_intrinsic(instr);
    return intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_ATOMIC;
}

static uint32_t count_uses(const Value *value) {
    uint32_t count = 0;
    FOR_EACH_USE (use, value)
        count++;
    return count;
}

static Touch touch_of(const Map *named, const Instr *instr) {
    const Instr *twin = twin_of(named, instr);
    if (instr->value.type->kind == TYPE_VOID)
        return moves_bytes(instr) ? TOUCH_COPY : TOUCH_NONE;
    // Addresses go wherever their accesses go.
    bool is_address = instr->opcode == OP_ALLOCA || instr->opcode == OP_GEP;
    if (!twin)
        return instr->value.uses && !is_address ? TOUCH_REPLACED : TOUCH_NONE;
    if (instr->opcode == OP_ALLOCA)
        return TOUCH_NONE;
    // A load that takes another's name is seldom the same one.
    if (!instr_same_operation(instr, twin))
        return instr->opcode != OP_LOAD && twin->operand_count == instr->operand_count
                   ? TOUCH_ALTERED
                   : TOUCH_REPLACED;
    if (!same_name(&instr->block->value, &twin->block->value))
        return TOUCH_MOVED;
    for (uint32_t i = 0; i < MIN(instr->operand_count, twin->operand_count); i++)
        if (!same_name(instr_operand(instr, i), instr_operand(twin, i)))
            return TOUCH_OPERAND;
    return count_uses(&twin->value) < count_uses(&instr->value) ? TOUCH_OPERAND : TOUCH_NONE;
}

// Opcodes that one rule of a pass usually treats alike are one family.
static const char *family_of(const Instr *instr) {
    const OpcodeInfo *info = &opcode_table[instr->opcode];
    if (moves_bytes(instr))
        return "copy";
    if (info->form == FORM_COMPARE)
        return instr->opcode == OP_FCMP ? "float compare" : "compare";
    if (info->form == FORM_BINARY)
        return info->effects & TRAPS ? "division" : "arithmetic";
    return info->form == FORM_CAST ? "cast" : info->form == FORM_CALL ? "call" : info->name;
}

typedef struct {
    Touch touch;
    const Instr *instr; // or NULL
    uint32_t added_flags;
} Change;

static Change main_change(Arena *arena, const Cfg *cfg, const Function *target) {
    Map named = named_instrs(arena, target);
    Change change = {.touch = TOUCH_OPERAND};
    for (uint32_t i = 0; i < cfg->order.count; i++) {
        FOR_EACH_INSTR (instr, cfg->order.items[i]) {
            Touch touch = touch_of(&named, instr);
            if (touch >= change.touch)
                change = (Change){
                    touch, instr,
                    touch == TOUCH_ALTERED ? twin_of(&named, instr)->flags & ~instr->flags : 0};
        }
    }
    return change;
}

bool shape_is_step(const Instr *instr) {
    FOR_EACH_USE (use, &instr->value) {
        const Value *user = &use->user->value;
        if (use->user->opcode == OP_PHI && opcode_table[instr->opcode].form == FORM_BINARY &&
            (instr_operand(instr, 0) == user || instr_operand(instr, 1) == user))
            return true;
    }
    return false;
}

// A promise or special value that the source still holds, or NULL. The reducer drops these with
// ease, so where one remains the fault turns on it.
static const char *needed_by(Arena *arena, const Instr *instr) {
    Intrinsic intrinsic = instr_intrinsic(instr);
    uint32_t flags = instr->flags & FLAGS_POISON;
    if (flags && shape_is_step(instr))
        return arena_format(arena, "%s on a counter's step", flag_names[__builtin_ctz(flags)]);
    if (flags)
        return arena_format(arena, "%s on %s%s", flag_names[__builtin_ctz(flags)], family_of(instr),
                            instr->block->previous || !instr->block->next ? "" : " at the entry");
    if (instr->attachments)
        return arena_format(
            arena, "!%s",
            attachment_kind_name(instr->value.type->module, instr->attachments->kind));
    if (intrinsic >= INTRINSIC_EXPECT && intrinsic <= INTRINSIC_INVARIANT_END &&
        !instr_is_lifetime_marker(instr))
        return arena_format(arena, "llvm.%s", intrinsic_table[intrinsic].name);
    for (uint32_t i = 0; i < instr->operand_count; i++)
        if (const_is(instr_operand(instr, i), CONST_UNDEF))
            return instr->opcode == OP_PHI ? "undef in a phi" : "undef";
    return NULL;
}

// The first in the alphabet, so that the order of blocks does not matter.
static const char *main_need(Arena *arena, const Function *source) {
    const char *first = NULL;
    FOR_EACH_BLOCK (block, source) {
        FOR_EACH_INSTR (instr, block) {
            const char *need = needed_by(arena, instr);
            if (need && (!first || strcmp(need, first) < 0))
                first = need;
        }
    }
    return first;
}

static const char *const ingredients[] = {"lifetimes",           "a volatile or atomic access",
                                          "an aggregate access", "an invoke",
                                          "a division",          "float arithmetic"};

static uint32_t ingredients_of_instr(const Instr *instr) {
    const OpcodeInfo *info = &opcode_table[instr->opcode];
    bool accesses = instr->opcode == OP_LOAD || instr->opcode == OP_STORE;
    const bool present[COUNT_OF(ingredients)] = {
        instr_is_lifetime_marker(instr),
        accesses && !instr_is_simple(instr),
        accesses && type_is_aggregate(instr_access_type(instr)),
        instr->opcode == OP_INVOKE,
        info->form == FORM_BINARY && (info->effects & TRAPS),
        info->form == FORM_BINARY && info->operand_class == CLASS_FLOAT,
    };
    uint32_t set = 0;
    for (uint32_t i = 0; i < COUNT_OF(present); i++)
        set |= (uint32_t)present[i] << i;
    return set;
}

static void describe_setting(Buffer *out, const Cfg *cfg) {
    bool loops = false;
    uint32_t set = 0;
    FOR_EACH_BLOCK (block, cfg->function) {
        BlockSpan successors = cfg_successors(cfg, block);
        for (uint32_t i = 0; i < successors.count; i++)
            loops |=
                cfg_is_reachable(cfg, block) && cfg_is_retreating(cfg, block, successors.items[i]);
        FOR_EACH_INSTR (instr, block)
            set |= ingredients_of_instr(instr);
    }
    buffer_puts(out, loops ? ", in a loop" : cfg->function->first->next ? ", across blocks" : "");
    for (; set; set &= set - 1)
        buffer_printf(out, ", with %s", ingredients[__builtin_ctz(set)]);
}

const char *shape_of(Arena *arena, const Sighting *sighting, const Function *source,
                     const Function *target) {
    Buffer text = {0};
    const char *known = relaxation_names[sighting->known_class];
    const Cfg *cfg =
        sighting->verdict == VERDICT_REFUTED && !known && target ? cfg_build(arena, source) : NULL;
    Change change = cfg ? main_change(arena, cfg, target) : (Change){0};
    const char *need = cfg ? main_need(arena, source) : NULL;
    buffer_printf(&text, "%s: ", verdict_names[sighting->verdict]);
    // A wrong change in place says enough, and shows as almost any kind of fault.
    if (change.added_flags) {
        buffer_printf(&text, "adds %s to %s", flag_names[__builtin_ctz(change.added_flags)],
                      family_of(change.instr));
    } else if (cfg && !strcmp(sighting->kind, "wrong-volatile")) {
        buffer_puts(&text, sighting->kind);
    } else if (need) {
        buffer_printf(&text, "needs %s", need);
        // To trust a tag too far is one fault, and to put it where it does not hold is another.
        if (*need == '!' && !strcmp(sighting->kind, "undefined-behaviour"))
            buffer_puts(&text, ", and is undefined");
    } else if (change.touch == TOUCH_ALTERED) {
        buffer_printf(&text, "alters %s", family_of(change.instr));
    } else {
        buffer_puts(&text, known ? known : shape_cause(arena, sighting));
        if (change.instr)
            buffer_printf(&text, ", %s %s", change.touch == TOUCH_MOVED ? "moves" : "at",
                          family_of(change.instr));
        if (cfg)
            describe_setting(&text, cfg);
    }
    const char *shape = arena_strdup(arena, buffer_text(&text));
    buffer_free(&text);
    return shape;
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
