// Three walks, each of which makes the next one safe: the links and operands, each instruction's
// own rules, then what needs the control-flow graph. All are linear in the function's size.
#include "core/ir/wellformed.h"

#include "core/analysis/dominators.h"
#include "core/ir/wellformed_rules.h"
#include "core/support/bitset.h"
#include "core/text/print.h"

typedef struct {
    Arena arena;
    const Function *function;
    const Instr *culprit;
    const char *rule;
    const Value *subject; // the operand that the rule speaks of, or NULL
} Check;

static bool broken(Check *check, const Instr *instr, const Value *subject, const char *rule) {
    check->culprit = instr;
    check->subject = subject;
    check->rule = rule;
    return false;
}

static bool belongs(const Function *function, const Value *value) {
    switch (value->kind) {
    case VALUE_INSTR:
        return ((const Instr *)value)->block && ((const Instr *)value)->block->function == function;
    case VALUE_ARGUMENT:
        return value->id < function->argument_count && function->arguments[value->id] == value;
    case VALUE_BLOCK:
        return ((const Block *)value)->function == function;
    default:
        return value->type->module == function_module(function);
    }
}

static bool is_only_callable(const Value *value) {
    const Function *function = value_as_function(value);
    return function ? function->intrinsic != INTRINSIC_NONE : const_is(value, CONST_INLINE_ASM);
}

static bool check_operands(Check *check, const Instr *instr) {
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        const Use *use = &instr->operands[i];
        const Value *value = use->value;
        if (!value)
            return broken(check, instr, NULL, "an operand is not set");
        if (!belongs(check->function, value))
            return broken(check, instr, value, "is erased, or is not of this function");
        if (!value_is_local(value)) {
            // Bundles may name an intrinsic, and so may a statepoint.
            if (is_only_callable(value) && !instr_is_call(instr))
                return broken(check, instr, value, "can only be called");
        } else if (use->user != instr || !use->link || *use->link != use) {
            return broken(check, instr, value, "does not have this use on its list");
        } else if (value->type->kind == TYPE_VOID) {
            return broken(check, instr, NULL, "an operand is an instruction with no result");
        }
        if (instr->opcode == OP_PHI &&
            (!instr->incoming[i] || instr->incoming[i]->function != check->function))
            return broken(check, instr, NULL,
                          "an incoming block is erased, or is not of this function");
    }
    for (const DebugRecord *record = instr->records; record; record = record->next)
        for (uint32_t i = 0; i < record->count; i++)
            if (record->operands[i].use.value &&
                !belongs(check->function, record->operands[i].use.value))
                return broken(check, instr, NULL,
                              "a debug record before it names a value of another function");
    return true;
}

static bool check_links(Check *check) {
    const Function *function = check->function;
    uint64_t *values = bitset_new(&check->arena, function->value_count);
    uint64_t *blocks = bitset_new(&check->arena, function->block_count);
    FOR_EACH_BLOCK (block, function) {
        if (block->function != function || block->value.id >= function->block_count ||
            !bitset_add(blocks, block->value.id))
            return broken(check, NULL, &block->value, "has a wrong owner or id");
        if (!block_terminator(block))
            return broken(check, block->last, &block->value, "does not end in a terminator");
        FOR_EACH_INSTR (instr, block) {
            uint32_t id = instr->value.id;
            if (instr->block != block || id < function->argument_count ||
                id >= function->value_count || !bitset_add(values, id))
                return broken(check, instr, NULL, "it has a wrong owner or id");
            if (instr->next && instr_is_terminator(instr))
                return broken(check, instr, NULL, "a terminator must be the last in its block");
            bool leads = instr->opcode == OP_PHI || (opcode_table[instr->opcode].effects & IS_PAD);
            if (leads && instr->previous && instr->previous->opcode != OP_PHI)
                return broken(check, instr, NULL, "only phis may come before it in its block");
            if (!check_operands(check, instr))
                return false;
        }
    }
    return true;
}

static bool check_swifterror(Check *check, const Value *slot) {
    FOR_EACH_USE (use, slot) {
        const Instr *user = use->user;
        if (user && user->block && user->opcode != OP_LOAD && !instr_is_call(user) &&
            (user->opcode != OP_STORE || use_index(use) == 0))
            return broken(check, user, slot,
                          "is swifterror, so it can only be loaded, stored to or passed");
    }
    return true;
}

static bool check_instrs(Check *check) {
    const Type *thrown = NULL;
    FOR_EACH_BLOCK (block, check->function) {
        FOR_EACH_INSTR (instr, block) {
            const char *rule = wellformed_instr_rule(instr);
            if (rule)
                return broken(check, instr, NULL, rule);
            if (instr->opcode == OP_ALLOCA && (instr->flags & FLAG_SWIFTERROR) &&
                !check_swifterror(check, &instr->value))
                return false;
            if (!(opcode_table[instr->opcode].effects & IS_PAD) && instr->opcode != OP_RESUME)
                continue;
            if (!check->function->personality)
                return broken(check, instr, NULL, "its function needs a personality");
            const Type *type = instr->opcode == OP_LANDINGPAD ? instr->value.type
                               : instr->opcode == OP_RESUME   ? instr_operand(instr, 0)->type
                                                              : thrown;
            if (thrown && type != thrown)
                return broken(check, instr, NULL, "a function's exceptions must all have one type");
            thrown = type;
        }
    }
    return true;
}

// What one block has given to the phi that is being checked.
typedef struct {
    uint32_t edges_left;
    const Value *value;
} Incoming;

static bool check_phi(Check *check, const Instr *phi, BlockSpan predecessors, Incoming *incoming) {
    for (uint32_t i = 0; i < predecessors.count; i++)
        incoming[predecessors.items[i]->value.id].edges_left++;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        Incoming *entry = &incoming[phi->incoming[i]->value.id];
        if (entry->edges_left-- == 0)
            return broken(check, phi, &phi->incoming[i]->value,
                          "has more entries in the phi than edges to its block");
        if (entry->value && entry->value != instr_operand(phi, i))
            return broken(check, phi, &phi->incoming[i]->value,
                          "gives the phi two different values");
        entry->value = instr_operand(phi, i);
    }
    for (uint32_t i = 0; i < predecessors.count; i++) {
        Incoming *entry = &incoming[predecessors.items[i]->value.id];
        if (entry->edges_left)
            return broken(check, phi, &predecessors.items[i]->value,
                          "has an edge with no entry in the phi");
        entry->value = NULL;
    }
    return true;
}

// Exception pads are reached by unwinding, and only so. `pads` has each block's pad or NULL.
static bool check_edges(Check *check, const Instr *terminator, BlockSpan successors,
                        const Instr **pads) {
    Opcode opcode = terminator->opcode;
    for (uint32_t i = 0; i < successors.count; i++) {
        const Block *to = successors.items[i];
        const Instr *pad = pads[to->value.id];
        bool unwinds = opcode == OP_CLEANUPRET ||
                       (i + 1 == successors.count &&
                        (opcode == OP_INVOKE || (terminator->flags & FLAG_UNWINDS)));
        bool fits = !pad;
        if (unwinds)
            fits = pad && pad->opcode != OP_CATCHPAD &&
                   (opcode == OP_INVOKE || pad->opcode != OP_LANDINGPAD);
        else if (opcode == OP_CATCHSWITCH)
            fits = pad && pad->opcode == OP_CATCHPAD && instr_operand(pad, 0) == &terminator->value;
        if (!fits)
            return broken(check, terminator, &to->value,
                          unwinds || opcode == OP_CATCHSWITCH
                              ? "must begin with an exception pad of the right kind"
                              : "begins with an exception pad, so only unwinding may reach it");
        if (to == check->function->first)
            return broken(check, terminator, NULL, "nothing may branch to the entry block");
    }
    return true;
}

static bool check_graph(Check *check) {
    const Function *function = check->function;
    const Cfg *cfg = cfg_build(&check->arena, function);
    const DomTree *tree = dom_build(&check->arena, cfg);
    Incoming *incoming = ARENA_ARRAY(&check->arena, Incoming, function->block_count);
    const Instr **pads = ARENA_ARRAY(&check->arena, const Instr *, function->block_count);
    for (const Block *block = function->personality ? function->first : NULL; block;
         block = block->next) {
        const Instr *first = block_first_non_phi(block);
        if (!(opcode_table[first->opcode].effects & IS_PAD))
            continue;
        if (block == function->first)
            return broken(check, first, NULL, "the entry block cannot be an exception pad");
        pads[block->value.id] = first;
    }
    FOR_EACH_BLOCK (block, function) {
        if (!check_edges(check, block->last, cfg_successors(cfg, block), pads))
            return false;
        FOR_EACH_INSTR (instr, block) {
            if (instr->opcode == OP_PHI &&
                !check_phi(check, instr, cfg_predecessors(cfg, block), incoming))
                return false;
            for (uint32_t i = 0; i < instr->operand_count; i++) {
                const Use *use = &instr->operands[i];
                if (use->value->kind == VALUE_INSTR &&
                    !dom_value_dominates_use(tree, use->value, use))
                    return broken(check, instr, use->value, "does not dominate this use");
            }
        }
    }
    return true;
}

static bool check_signature(Check *check) {
    const Function *function = check->function;
    const char *rule =
        wellformed_attrs_rule(&function->global.attrs, function_type(function), NULL);
    if (function->intrinsic != INTRINSIC_NONE && function->first)
        rule = "an intrinsic cannot have a body";
    for (uint32_t i = 0; function->intrinsic == INTRINSIC_NONE && i < function->argument_count; i++)
        if (function->arguments[i]->type->kind == TYPE_METADATA ||
            function->arguments[i]->type->kind == TYPE_TOKEN)
            rule = "only an intrinsic can take metadata or a token";
    if (function->intrinsic == INTRINSIC_NONE &&
        function_type(function)->element->kind == TYPE_TOKEN)
        rule = "only an intrinsic can return a token";
    return !rule || broken(check, NULL, NULL, rule);
}

static void describe(Check *check, Buffer *error) {
    Printer *printer = printer_new(&check->arena, check->function);
    buffer_puts(error, "in ");
    print_operand(error, printer, &check->function->global.value);
    if (check->culprit) {
        buffer_puts(error, ", `");
        size_t kept = error->length;
        print_instr(error, printer, check->culprit);
        // A sentence has one line, and a switch may have thousands.
        enum { LONGEST_SHOWN = 200 };
        size_t end = kept;
        while (end < error->length && end < kept + LONGEST_SHOWN && error->data[end] != '\n')
            end++;
        bool is_cut = end < error->length;
        error->length = end;
        buffer_puts(error, is_cut ? " ...` is ill-formed" : "` is ill-formed");
    }
    buffer_puts(error, ": ");
    if (check->subject) {
        print_operand(error, printer, check->subject);
        buffer_putc(error, ' ');
    }
    buffer_puts(error, check->rule);
}

bool wellformed_function(const Function *function, Buffer *error, const Instr **culprit) {
    Check check = {.function = function};
    bool sound =
        check_signature(&check) &&
        (!function->first || (check_links(&check) && check_instrs(&check) && check_graph(&check)));
    if (!sound)
        describe(&check, error);
    if (culprit)
        *culprit = check.culprit;
    arena_free(&check.arena);
    return sound;
}
