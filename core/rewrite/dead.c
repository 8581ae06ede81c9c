// Erases dead instructions, and keeps what a debugger can still work out from their operands.
#include "core/ir/effects.h"
#include "core/rewrite/simplify.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    WEB_LIMIT = 32,         // instructions in a dead cycle
    EXPRESSION_LIMIT = 128, // words in a debug expression, so that long chains stay linear
    RECIPE_LIMIT = 6,
};

// The DWARF operations that give an instruction's result from its first operand.
typedef struct {
    Module *module;
    Metadata *words[RECIPE_LIMIT];
    uint32_t count;
} Recipe;

static Metadata *new_word(Module *module, const char *text) {
    return metadata_text(module, METADATA_WORD, text, strlen(text));
}

static bool is_word(const Metadata *word, const char *text) {
    return word && word->kind == METADATA_WORD && word->count == strlen(text) &&
           !memcmp(word->text, text, word->count);
}

static void add_word(Recipe *recipe, const char *text) {
    recipe->words[recipe->count++] = new_word(recipe->module, text);
}

static void add_operation(Recipe *recipe, const char *operation, uint64_t number) {
    char digits[24];
    (void)snprintf(digits, sizeof(digits), "%" PRIu64, number);
    add_word(recipe, operation);
    add_word(recipe, digits);
}

static void add_offset(Recipe *recipe, uint64_t offset) {
    if ((int64_t)offset > 0) {
        add_operation(recipe, "DW_OP_plus_uconst", offset);
    } else if (offset) {
        add_operation(recipe, "DW_OP_constu", -offset);
        add_word(recipe, "DW_OP_minus");
    }
}

static bool find_binary_recipe(Recipe *recipe, const Instr *instr) {
    static const char *const operations[OPCODE_COUNT] = {
        [OP_MUL] = "DW_OP_mul", [OP_AND] = "DW_OP_and", [OP_OR] = "DW_OP_or",
        [OP_XOR] = "DW_OP_xor", [OP_SHL] = "DW_OP_shl",
    };
    const Wide *right = const_as_int(instr_operand(instr, 1));
    if (!right || right->bits > 64)
        return false;
    uint64_t number = (uint64_t)wide_low_signed(*right);
    if (instr->opcode == OP_ADD || instr->opcode == OP_SUB) {
        add_offset(recipe, instr->opcode == OP_ADD ? number : -number);
        return true;
    }
    if (!operations[instr->opcode])
        return false;
    add_operation(recipe, "DW_OP_constu", number);
    add_word(recipe, operations[instr->opcode]);
    return true;
}

static bool find_recipe(Recipe *recipe, const Instr *instr) {
    const Type *type = instr->value.type;
    if (!type_is_int(type) && !type_is_ptr(type))
        return false;
    int64_t offset;
    switch (instr->opcode) {
    case OP_GEP:
        if (!gep_constant_offset(instr, &offset))
            return false;
        add_offset(recipe, (uint64_t)offset);
        return true;
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
        for (uint32_t i = 0; i < 2; i++) {
            add_operation(recipe, "DW_OP_LLVM_convert",
                          i ? type->bits : instr_operand(instr, 0)->type->bits);
            add_word(recipe, instr->opcode == OP_SEXT ? "DW_ATE_signed" : "DW_ATE_unsigned");
        }
        return true;
    default:
        return opcode_table[instr->opcode].form == FORM_BINARY && find_binary_recipe(recipe, instr);
    }
}

static void push_words(Metadata *node, Metadata *const *words, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++)
        node->operands[node->count++] = words[i];
}

// The recipe comes first, and a computed value is marked as one, before any fragment.
static Metadata *prepend_recipe(const Recipe *recipe, const Metadata *old, bool is_value) {
    uint32_t body = old->count;
    if (body >= 3 && is_word(old->operands[body - 3], "DW_OP_LLVM_fragment"))
        body -= 3;
    Metadata *node = metadata_new(recipe->module, METADATA_SPECIAL, old->count + recipe->count + 1);
    node->text = old->text;
    node->fields = ARENA_ARRAY(&recipe->module->arena, const char *, node->count);
    node->count = 0;
    push_words(node, recipe->words, 0, recipe->count);
    push_words(node, old->operands, 0, body);
    if (is_value && !(body && is_word(old->operands[body - 1], "DW_OP_stack_value")))
        node->operands[node->count++] = new_word(recipe->module, "DW_OP_stack_value");
    push_words(node, old->operands, body, old->count);
    return node;
}

bool dead_salvage_debug_use(const Instr *instr, Use *use) {
    Recipe recipe = {.module = instr->value.type->module};
    DebugRecord *record = debug_record_of(use);
    bool is_address =
        record->kind == DEBUG_ASSIGN && use == &record->operands[record->count - 1].use;
    Metadata **expression = is_address ? &record->address_expression : &record->expression;
    if ((record->is_list && !is_address) || (*expression)->kind != METADATA_SPECIAL ||
        (*expression)->count > EXPRESSION_LIMIT ||
        ((*expression)->count && is_word((*expression)->operands[0], "DW_OP_LLVM_arg")) ||
        !find_recipe(&recipe, instr))
        return false;
    if (recipe.count)
        *expression =
            prepend_recipe(&recipe, *expression, !is_address && record->kind != DEBUG_DECLARE);
    use_set(use, instr_operand(instr, 0));
    return true;
}

void dead_salvage_debug_uses(Instr *instr) {
    for (Use *use = instr->value.debug_uses, *next; use; use = next) {
        next = use->next;
        dead_salvage_debug_use(instr, use);
    }
}

bool dead_is_trivial(const Instr *instr) {
    return !instr->value.uses && instr_is_removable(instr);
}

static void erase_and_queue_operands(Arena *scratch, InstrList *work, Instr *instr) {
    dead_salvage_debug_uses(instr);
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        Instr *operand = value_as_instr(instr_operand(instr, i));
        if (operand)
            VEC_PUSH(scratch, work, operand);
    }
    instr_erase(instr);
}

static uint32_t drain(Arena *scratch, InstrList *work) {
    uint32_t erased = 0;
    while (work->count) {
        Instr *instr = VEC_POP(work);
        if (instr->block && dead_is_trivial(instr)) {
            erase_and_queue_operands(scratch, work, instr);
            erased++;
        }
    }
    return erased;
}

uint32_t dead_erase(Arena *scratch, Value *value) {
    Instr *first[8] = {value_as_instr(value)};
    InstrList work = {first, first[0] != NULL, COUNT_OF(first)};
    return drain(scratch, &work);
}

uint32_t dead_erase_cycle(Arena *scratch, Instr *instr) {
    if (!instr->block)
        return 0;
    Instr *web[WEB_LIMIT] = {instr};
    uint32_t count = 1;
    for (uint32_t i = 0; i < count; i++) {
        if (!instr_is_removable(web[i]))
            return 0;
        for (const Use *use = web[i]->value.uses; use; use = use->next) {
            uint32_t place = 0;
            while (place < count && web[place] != use->user)
                place++;
            if (place == WEB_LIMIT)
                return 0;
            if (place == count)
                web[count++] = use->user;
        }
    }
    InstrList work = {0};
    for (uint32_t i = count; i--;)
        erase_and_queue_operands(scratch, &work, web[i]);
    return count + drain(scratch, &work);
}
