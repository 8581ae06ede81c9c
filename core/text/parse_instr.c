// Instructions. Operands gather on the parser's stack until the result's type is known. Only the
// rules that this type depends on are checked here; core/ir/wellformed.h checks the rest.
#include "core/ir/builder.h"
#include "core/ir/typing.h"
#include "core/text/parser.h"

// The instruction that is being read.
typedef struct {
    Parser *parser;
    Opcode opcode;
    const char *where;
    uint32_t first; // its operands on the stack
    bool *comma_taken;
} Reading;

int parser_opcode(const Parser *parser) {
    if (!at(parser, TOKEN_WORD))
        return -1;
#define OPCODE(id, spelling, ...)              \
    if (token_spells(token(parser), spelling)) \
        return OP_##id;
#include "core/ir/opcode.def"
    return -1;
}

// Takes any of these flags that come next.
static uint32_t take_flags(Parser *parser, uint32_t allowed) {
    uint32_t flags = 0;
    for (uint32_t rest = allowed; rest && at(parser, TOKEN_WORD);) {
        int bit = __builtin_ctz(rest);
        rest &= rest - 1;
        if (flag_names[bit][0] == *token(parser)->text && take_word(parser, flag_names[bit]))
            flags |= 1U << bit;
        else if (1U << bit == FLAG_REASSOC && take_word(parser, "fast"))
            flags |= FLAGS_FAST;
        else
            continue;
        rest = allowed;
    }
    return flags;
}

uint32_t parse_flags(Parser *parser, Opcode opcode) {
    uint32_t flags =
        take_flags(parser, opcode_table[opcode].flags & ~(FLAG_CLEANUP | FLAG_UNWINDS));
    return flags & FLAG_INBOUNDS ? flags | FLAG_NUSW : flags;
}

Predicate parse_predicate(Parser *parser, Opcode opcode) {
    int first = opcode == OP_ICMP ? ICMP_EQ : 0,
        end = opcode == OP_ICMP ? PREDICATE_COUNT : ICMP_EQ;
    return (Predicate)(first + expect_one_of(parser, predicate_names + first, (size_t)(end - first),
                                             "a predicate"));
}

Instr *parser_make_instr(Parser *parser, Opcode opcode, Type *type, uint32_t first) {
    Instr *instr = instr_new(parser->function, opcode, type, parser->values.count - first);
    for (uint32_t i = 0; i < instr->operand_count; i++)
        instr_set_operand(instr, i, parser->values.items[first + i]);
    parser->values.count = first;
    return instr;
}

static Instr *make(const Reading *reading, Type *type) {
    Parser *parser = reading->parser;
    return parser_make_instr(parser, reading->opcode,
                             type ? type : type_simple(parser->module, TYPE_VOID), reading->first);
}

static Value *push_typed(Parser *parser) {
    return push_value(parser, parse_typed_value(parser));
}

static Value *push_next(Parser *parser) {
    expect(parser, ',');
    return push_typed(parser);
}

void push_label(Parser *parser) {
    expect_word(parser, "label");
    push_value(parser, &parse_block_name(parser)->value);
}

void push_labels(Parser *parser) {
    for (bool more = list_opens(parser, '[', ']'); more; more = list_continues(parser, ']'))
        push_label(parser);
}

// Takes a comma. False where there is none, or where attachments follow it.
static bool take_comma(const Reading *reading) {
    if (*reading->comma_taken || !take(reading->parser, ','))
        return false;
    *reading->comma_taken = at(reading->parser, TOKEN_METADATA);
    return !*reading->comma_taken;
}

static const IndexPath *parse_path(const Reading *reading) {
    Parser *parser = reading->parser;
    while (take_comma(reading))
        VEC_PUSH(&parser->scratch, &parser->numbers, (uint32_t)parse_unsigned(parser, UINT32_MAX));
    uint32_t count = parser->numbers.count;
    parser->numbers.count = 0;
    return count ? index_path_new(parser->module, parser->numbers.items, count) : NULL;
}

static Instr *parse_computation(const Reading *reading) {
    Parser *parser = reading->parser;
    Opcode opcode = reading->opcode;
    OpcodeForm form = opcode_table[opcode].form;
    Operation operation = {.opcode = opcode};
    if (form == FORM_COMPARE)
        operation.predicate = parse_predicate(parser, opcode);
    if (opcode == OP_GEP) {
        operation.source_type = parse_type(parser);
        expect(parser, ',');
    }
    Type *type = push_typed(parser)->type;
    if (form == FORM_BINARY || form == FORM_COMPARE) {
        expect(parser, ',');
        push_value(parser, parse_value(parser, type));
    } else if (form == FORM_CAST) {
        expect_word(parser, "to");
        operation.type = parse_type(parser);
    } else if (opcode == OP_EXTRACTVALUE || opcode == OP_INSERTVALUE) {
        if (opcode == OP_INSERTVALUE)
            push_next(parser);
        operation.path = parse_path(reading);
    } else {
        while (take_comma(reading))
            push_typed(parser);
    }
    operation.operands = parser->values.items + reading->first;
    operation.count = parser->values.count - reading->first;
    const char *fault;
    type = typing_result(&operation, &fault);
    if (!type)
        parser_fail(parser, reading->where, "invalid %s: %s", opcode_table[opcode].name, fault);
    Instr *instr = make(reading, type);
    instr->predicate = (uint8_t)operation.predicate;
    instr->source_type = operation.source_type;
    instr->path = operation.path;
    return instr;
}

static Instr *parse_phi(const Reading *reading) {
    Parser *parser = reading->parser;
    Type *type = parse_type(parser);
    for (bool more = at(parser, '['); more; more = take_comma(reading)) {
        expect(parser, '[');
        push_value(parser, parse_value(parser, type));
        expect(parser, ',');
        push_value(parser, &parse_block_name(parser)->value);
        expect(parser, ']');
    }
    Instr *phi =
        instr_new(parser->function, OP_PHI, type, (parser->values.count - reading->first) / 2);
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        instr_set_operand(phi, i, parser->values.items[reading->first + 2 * i]);
        phi->incoming[i] = (Block *)parser->values.items[reading->first + 2 * i + 1];
    }
    parser->values.count = reading->first;
    return phi;
}

// ---- Memory

static uint64_t default_alignment(const Reading *reading, const Type *type) {
    parser_check_nesting(reading->parser, type, reading->where);
    if (!type_is_sized(type))
        parser_fail(reading->parser, reading->where, "the type '%s' has no size",
                    parser_type_text(reading->parser, type));
    if (reading->opcode == OP_ALLOCA)
        return type_preferred_align(type);
    return reading->opcode == OP_LOAD || reading->opcode == OP_STORE
               ? type_align(type)
               : MAX(type_store_size(type), 1);
}

static Instr *parse_alloca(const Reading *reading) {
    Parser *parser = reading->parser;
    Type *type = parse_type(parser);
    Value *count = NULL;
    uint64_t align = 0;
    uint32_t space = 0;
    while (take_comma(reading)) {
        if (take_word(parser, "align"))
            align = parse_alignment(parser);
        else if (at_word(parser, "addrspace"))
            space = parse_address_space(parser, 0);
        else if (!count)
            count = parse_typed_value(parser);
        else
            parser_expected(parser, "'align' or 'addrspace'");
    }
    push_value(parser, count ? count : const_int(type_int(parser->module, 32), 1));
    Instr *instr = make(reading, space ? type_ptr(parser->module, space) : parser->pointer);
    instr->source_type = type;
    instr_set_align(instr, align ? align : default_alignment(reading, type));
    return instr;
}

static uint8_t parse_ordering(Parser *parser) {
    return (uint8_t)(1 + expect_one_of(parser, ordering_names + 1, ORDERING_COUNT - 1,
                                       "an atomic ordering"));
}

static void parse_atomicity(Parser *parser, Instr *instr) {
    if (take_word(parser, "syncscope")) {
        expect(parser, '(');
        const char *scope = parse_string(parser);
        instr->sync_scope = *scope ? scope : NULL;
        expect(parser, ')');
    }
    instr->ordering = parse_ordering(parser);
    if (instr->opcode == OP_CMPXCHG)
        instr->predicate = parse_ordering(parser);
}

static Instr *parse_access(const Reading *reading) {
    Parser *parser = reading->parser;
    Opcode opcode = reading->opcode;
    bool atomic = opcode == OP_CMPXCHG || opcode == OP_ATOMICRMW || take_word(parser, "atomic");
    uint32_t flags = atomic ? parse_flags(parser, opcode) : 0;
    int operation =
        opcode == OP_ATOMICRMW ? expect_one_of(parser, rmw_names, RMW_COUNT, "an operation") : 0;
    Type *first = opcode == OP_LOAD ? parse_type(parser) : push_typed(parser)->type;
    Type *second = push_next(parser)->type;
    Type *accessed = opcode == OP_LOAD || opcode == OP_STORE ? first : second;
    Type *result = opcode == OP_STORE ? NULL : accessed;
    if (opcode == OP_CMPXCHG) {
        push_next(parser);
        result = type_struct(parser->module, (Type *[]){accessed, type_int(parser->module, 1)}, 2,
                             false);
    }
    Instr *instr = make(reading, result);
    instr->flags = flags;
    instr->predicate = (uint8_t)operation;
    if (atomic)
        parse_atomicity(parser, instr);
    if (take_comma(reading)) {
        expect_word(parser, "align");
        instr_set_align(instr, parse_alignment(parser));
    } else {
        instr_set_align(instr, default_alignment(reading, accessed));
    }
    return instr;
}

// ---- Exceptions

static void push_token(Parser *parser, const char *word) {
    expect_word(parser, word);
    push_value(parser, parse_value(parser, type_simple(parser->module, TYPE_TOKEN)));
}

// Returns whether a block is named.
static bool push_unwind(Parser *parser) {
    expect_word(parser, "unwind");
    if (take_word(parser, "to")) {
        expect_word(parser, "caller");
        return false;
    }
    push_label(parser);
    return true;
}

static Instr *parse_pad(const Reading *reading) {
    Parser *parser = reading->parser;
    Type *type = type_simple(parser->module, TYPE_TOKEN);
    uint32_t flags = 0;
    if (reading->opcode == OP_LANDINGPAD) {
        type = parse_type(parser);
        flags = take_flags(parser, FLAG_CLEANUP);
        while (at_word(parser, "catch") || at_word(parser, "filter")) {
            Token clause = expect_token(parser, TOKEN_WORD, "a clause");
            if ((push_value(parser, parse_typed_constant(parser))->type->kind == TYPE_ARRAY) !=
                (*clause.text == 'f'))
                parser_fail(parser, clause.start, "a filter takes an array, and a catch does not");
        }
    } else if (reading->opcode == OP_CATCHSWITCH) {
        push_token(parser, "within");
        push_labels(parser);
        flags = push_unwind(parser) ? FLAG_UNWINDS : 0;
    } else {
        push_token(parser, "within");
        for (bool more = list_opens(parser, '[', ']'); more; more = list_continues(parser, ']'))
            push_value(parser, parse_argument(parser, parse_type(parser)));
    }
    Instr *instr = make(reading, type);
    instr->flags = flags;
    return instr;
}

// ---- Terminators with no result

static void push_branch_operands(Parser *parser, Opcode opcode) {
    if (opcode == OP_BR && at_word(parser, "label")) {
        push_label(parser);
        return;
    }
    push_typed(parser);
    expect(parser, ',');
    if (opcode == OP_INDIRECTBR) {
        push_labels(parser);
        return;
    }
    push_label(parser);
    if (opcode == OP_BR) {
        expect(parser, ',');
        push_label(parser);
        return;
    }
    for (expect(parser, '['); !take(parser, ']'); push_label(parser)) {
        push_value(parser, parse_typed_constant(parser));
        expect(parser, ',');
    }
}

static Instr *parse_other(const Reading *reading) {
    Parser *parser = reading->parser;
    Type *type = NULL;
    switch (reading->opcode) {
    case OP_BR:
    case OP_SWITCH:
    case OP_INDIRECTBR:
        push_branch_operands(parser, reading->opcode);
        break;
    case OP_RET: {
        Type *returned = parse_result_type(parser);
        if (returned->kind != TYPE_VOID)
            push_value(parser, parse_value(parser, returned));
        break;
    }
    case OP_RESUME:
        push_typed(parser);
        break;
    case OP_CATCHRET:
        push_token(parser, "from");
        expect_word(parser, "to");
        push_label(parser);
        break;
    case OP_CLEANUPRET:
        push_token(parser, "from");
        push_unwind(parser);
        break;
    case OP_VA_ARG:
        push_typed(parser);
        expect(parser, ',');
        type = parse_type(parser);
        break;
    default:
        break;
    }
    Instr *instr = make(reading, type);
    if (reading->opcode == OP_FENCE)
        parse_atomicity(parser, instr);
    return instr;
}

static Instr *parse_operands(const Reading *reading) {
    switch (reading->opcode) {
    case OP_LOAD:
    case OP_STORE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW:
        return parse_access(reading);
    case OP_ALLOCA:
        return parse_alloca(reading);
    case OP_PHI:
        return parse_phi(reading);
    case OP_CALL:
    case OP_INVOKE:
    case OP_CALLBR:
        return parse_call(reading->parser, reading->opcode);
    default:
        if (opcode_table[reading->opcode].effects & IS_PAD)
            return parse_pad(reading);
        return typing_covers(reading->opcode) ? parse_computation(reading) : parse_other(reading);
    }
}

Instr *parse_instr(Parser *parser, bool *comma_taken) {
    const char *where = here(parser);
    int opcode = parser_opcode(parser), tail = TAIL_NONE;
    if (opcode < 0) {
        tail = expect_one_of(parser, spelling_tails, COUNT_OF(spelling_tails), "an instruction");
        expect_word(parser, "call");
        opcode = OP_CALL;
    } else {
        advance(parser);
    }
    uint32_t flags = parse_flags(parser, (Opcode)opcode);
    Instr *instr = parse_operands(
        &(Reading){parser, (Opcode)opcode, where, parser->values.count, comma_taken});
    if (!instr)
        return NULL;
    instr->flags |= flags;
    if (tail != TAIL_NONE)
        instr->call->tail = (TailKind)tail;
    return instr;
}
