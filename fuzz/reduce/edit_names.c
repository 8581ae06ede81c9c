// Names that say what each thing is. The printer numbers those that repeat.
#include "core/analysis/loops.h"
#include "fuzz/reduce/edit.h"

static const char *instr_name(const Instr *instr) {
    switch (instr->opcode) {
    case OP_ALLOCA:
        return "slot";
    case OP_GEP:
        return "gep";
    case OP_ICMP:
    case OP_FCMP:
        return "cmp";
    default:
        return opcode_table[instr->opcode].name;
    }
}

static const char *block_name(const LoopForest *forest, const Block *block) {
    const Loop *loop = loop_of(forest, block);
    if (!block->previous)
        return "entry";
    if (!cfg_is_reachable(forest->tree->cfg, block))
        return "dead";
    if (loop)
        return loop->header == block ? "loop" : "body";
    return instr_successor_count(block->last) ? "block" : "exit";
}

static void name_locals(Edit *edit, Function *function) {
    static const char *const letters[2][3] = {{"x", "y", "z"}, {"p", "q", "r"}};
    uint32_t counts[2] = {0};
    for (uint32_t i = 0; i < function->argument_count; i++) {
        Value *argument = function->arguments[i];
        bool is_pointer = type_is_ptr(argument->type);
        argument->name = argument->type->bits == 1
                             ? "c"
                             : letters[is_pointer][counts[is_pointer]++ % COUNT_OF(letters[0])];
    }
    const LoopForest *forest =
        loops_build(edit->arena, dom_build(edit->arena, cfg_build(edit->arena, function)));
    FOR_EACH_BLOCK (block, function) {
        block->value.name = block_name(forest, block);
        FOR_EACH_INSTR (instr, block)
            instr->value.name = instr_name(instr);
    }
}

// Plain names stay: they may be a library's, and they tell where the case came from.
static bool has_plain_name(const Edit *edit, const Global *global) {
    enum { LONGEST_PLAIN = 24 };
    const Function *function = value_as_function(&global->value);
    const char *name = global->value.name;
    if (function && function->first && edit->keep_signatures)
        return true;
    return name && (strncmp(name, "llvm.", strlen("llvm.")) == 0 ||
                    (strlen(name) <= LONGEST_PLAIN && !strchr(name, '.')));
}

static const char *global_name(const Global *global) {
    const Function *function = value_as_function(&global->value);
    if (!function || function->first)
        return function ? "f" : "g";
    return function->argument_count                              ? "use"
           : function_type(function)->element->kind != TYPE_VOID ? "get"
                                                                 : "effect";
}

static void name_globals(Edit *edit) {
    uint32_t number = 0;
    for (uint32_t i = 0; i < module_listed_count(edit->module); i++) {
        Global *global = module_listed(edit->module, i);
        if (has_plain_name(edit, global) || !edit_picks(edit))
            continue;
        const char *name = global_name(global);
        while (module_find(edit->module, name))
            name = arena_format(edit->arena, "%s%u", global_name(global), ++number);
        module_rename(global, name);
    }
}

void edit_tidy_names(Edit *edit) {
    name_globals(edit);
    FOR_EACH_DEFINITION(function, edit->module)
    if (edit_picks(edit))
        name_locals(edit, function);
}
