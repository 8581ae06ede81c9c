// Debug information for a finished function: a position on every instruction, a declared variable
// for most slots, and value records here and there. Passes must keep all of it well-formed.
#include "fuzz/gen/state.h"

// A field is a nested node or, where that is NULL, a word.
typedef struct {
    const char *name;
    const char *word;
    Metadata *node;
} Field;

static Metadata *special(Module *module, const char *kind, const Field *fields, uint32_t count) {
    Metadata *node = metadata_new(module, METADATA_SPECIAL, count);
    node->text = kind;
    node->fields = ARENA_ARRAY(&module->arena, const char *, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const char *word = fields[i].word;
        node->fields[i] = fields[i].name;
        node->operands[i] =
            word ? metadata_text(module, METADATA_WORD, word, strlen(word)) : fields[i].node;
    }
    return node;
}
#define SPECIAL(module, kind, ...) \
    special(module, kind, (Field[]){__VA_ARGS__}, COUNT_OF(((Field[]){__VA_ARGS__})))

static void add_named(Module *module, const char *name, Metadata *node) {
    VEC_PUSH(&module->arena, &module->named_metadata,
             (NamedMetadata){name, metadata_tuple(module, &node, 1)});
}

static Metadata *compile_unit(Module *module) {
    for (uint32_t i = 0; i < module->named_metadata.count; i++)
        if (!strcmp(module->named_metadata.items[i].name, "llvm.dbg.cu"))
            return module->named_metadata.items[i].operands->operands[0];
    Metadata *file =
        SPECIAL(module, "DIFile", {"filename", "\"gen.c\"", NULL}, {"directory", "\"\"", NULL});
    Metadata *unit = SPECIAL(module, "DICompileUnit", {"language", "DW_LANG_C99", NULL},
                             {"file", NULL, file}, {"emissionKind", "FullDebug", NULL});
    unit->distinct = true;
    add_named(module, "llvm.dbg.cu", unit);
    static const char key[] = "Debug Info Version";
    Type *word = type_int(module, 32);
    Metadata *flag[] = {metadata_value(const_int(word, 2)),
                        metadata_text(module, METADATA_STRING, key, sizeof key - 1),
                        metadata_value(const_int(word, 3))};
    add_named(module, "llvm.module.flags", metadata_tuple(module, flag, 3));
    return unit;
}

// Describes `value`, which holds or points to a variable of `type`, just after its definition.
static void describe(Gen *g, Instr *instr, DebugKind kind, Type *type, Metadata *location) {
    Module *module = g->module;
    Instr *before = instr->opcode == OP_PHI ? block_insertion_point(instr->block) : instr->next;
    if (!before || !type_alloc_size(type))
        return;
    const char *size = arena_format(g->arena, "%u", (unsigned)(8 * type_alloc_size(type)));
    const char *name = arena_format(g->arena, "\"v%u\"", instr->value.id);
    Metadata *described = SPECIAL(module, "DIBasicType", {"name", "\"bits\"", NULL},
                                  {"size", size, NULL}, {"encoding", "DW_ATE_unsigned", NULL});
    DebugRecord *record = debug_record_new(module, kind, 1);
    use_set(&record->operands[0].use, &instr->value);
    record->variable =
        SPECIAL(module, "DILocalVariable", {"name", name, NULL},
                {"scope", NULL, metadata_field(location, "scope")}, {"type", NULL, described});
    record->expression = special(module, "DIExpression", NULL, 0);
    record->location = location;
    debug_record_insert(record, before);
}

void gen_debug_info(Gen *g) {
    Module *module = g->module;
    Metadata *unit = compile_unit(module);
    Metadata *type =
        SPECIAL(module, "DISubroutineType", {"types", NULL, metadata_tuple(module, NULL, 0)});
    Metadata *subprogram =
        SPECIAL(module, "DISubprogram", {"name", "\"f\"", NULL},
                {"file", NULL, metadata_field(unit, "file")}, {"type", NULL, type},
                {"spFlags", "DISPFlagDefinition", NULL}, {"unit", NULL, unit});
    subprogram->distinct = true;
    attachment_set(module, &g->function->global.attachments, MD_DBG, subprogram);
    FOR_EACH_BLOCK (block, g->function) {
        const char *line = arena_format(g->arena, "%u", block->value.id + 1);
        Metadata *location =
            SPECIAL(module, "DILocation", {"line", line, NULL}, {"scope", NULL, subprogram});
        FOR_EACH_INSTR (instr, block) {
            instr_set_metadata(instr, MD_DBG, location);
            if (instr->opcode == OP_ALLOCA && gen_chance(g, 75))
                describe(g, instr, DEBUG_DECLARE, instr->source_type, location);
            else if (type_is_sized(instr->value.type) && gen_chance(g, 20))
                describe(g, instr, DEBUG_VALUE, instr->value.type, location);
        }
    }
}
