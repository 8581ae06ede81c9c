// Constants (Language Reference: "Constants"), with the expressions of older versions too.
#include "core/ir/typing.h"
#include "core/text/parser.h"

#include <stdlib.h>

static _Noreturn void mismatch(Parser *parser, const char *where, const char *what,
                               const Type *type) {
    parser_fail(parser, where, "%s cannot have the type '%s'", what,
                parser_type_text(parser, type));
}

Wide parse_integer(Parser *parser, uint32_t bits) {
    Arena *arena = &parser->scratch;
    Token number = expect_token(parser, TOKEN_INTEGER, "an integer");
    if (number.numbered)
        return wide_from_i64(arena, bits, (int64_t)number.number);
    if (*number.text != 'u' && *number.text != 's')
        return wide_parse(arena, bits, number.text + (*number.text == '+'),
                          number.length - (*number.text == '+'), 10);
    uint32_t digits = number.length - 3;
    if (*number.text == 'u' || digits > PARSE_INTEGER_BITS_LIMIT / 4)
        return wide_parse(arena, bits, number.text + 3, digits, 16);
    // The highest bit that is set is the sign.
    Wide value = wide_parse(arena, digits * 4, number.text + 3, digits, 16);
    if (!wide_is_zero(value))
        value = wide_zext(arena, value, value.bits - wide_leading_zeros(value));
    return wide_sext(arena, value, bits);
}

static uint64_t hex_word(Parser *parser, const char *digits, size_t count) {
    return count ? wide_parse(&parser->scratch, 64, digits, count, 16).small : 0;
}

// 0xH, 0xR, 0xK, 0xL or 0xM and the type's own bits.
static Value *parse_lettered_float(Parser *parser, Type *type, const Token *number) {
    static const char letters[TYPE_PPC_FP128 + 1] = {[TYPE_HALF] = 'H',
                                                     [TYPE_BFLOAT] = 'R',
                                                     [TYPE_X86_FP80] = 'K',
                                                     [TYPE_FP128] = 'L',
                                                     [TYPE_PPC_FP128] = 'M'};
    const char *digits = number->text + 3;
    size_t count = number->length - 3;
    if (number->text[2] != letters[type->kind] || count == 0 || count * 4 > type->bits)
        mismatch(parser, number->start, "this number", type);
    // An x86_fp80 has its high word first, the 128-bit types their low word.
    size_t lead = type->kind == TYPE_X86_FP80 ? MIN(count, 4)
                  : type->bits < 64           ? count
                  : count < 16                ? 0
                                              : 16;
    uint64_t first = hex_word(parser, digits, lead),
             second = hex_word(parser, digits + lead, count - lead);
    uint64_t words[2] = {type->kind == TYPE_X86_FP80 ? second : first,
                         type->kind == TYPE_X86_FP80 ? first : second};
    return const_bits(type, wide_from_words(&parser->scratch, type->bits, words, 2));
}

static Value *parse_float(Parser *parser, Type *type) {
    Token number = expect_token(parser, TOKEN_FLOAT, "a float");
    if (!type_is_float(type))
        mismatch(parser, number.start, "a floating-point number", type);
    bool hex = number.text[1] == 'x';
    if (hex && number.text[2] > 'F' && number.text[2] <= 'Z')
        return parse_lettered_float(parser, type, &number);
    uint64_t bits;
    if (hex) {
        if (number.length == 2 || number.length > 18)
            parser_fail(parser, number.start, "expected 1 to 16 hexadecimal digits");
        bits = hex_word(parser, number.text + 2, number.length - 2);
    } else {
        double value = strtod(arena_strndup(&parser->scratch, number.text, number.length), NULL);
        memcpy(&bits, &value, sizeof(bits));
    }
    if (type->bits > 64 || !float_narrow(type->kind, bits, &bits))
        parser_fail(parser, number.start, "this number is not exactly a value of type '%s'",
                    parser_type_text(parser, type));
    return const_bits(type, wide_from_u64(&parser->scratch, type->bits, bits));
}

static Value *parse_aggregate(Parser *parser, Type *type) {
    const char *where = here(parser);
    bool packed = at(parser, '<') && parser_peek(parser).kind == '{' && take(parser, '<');
    int open = token(parser)->kind, close = open == '[' ? ']' : open == '{' ? '}' : '>';
    TypeKind kind = open == '[' ? TYPE_ARRAY : open == '{' ? TYPE_STRUCT : TYPE_VECTOR;
    if (type->kind != kind || type->packed != packed || type->scalable || type->opaque)
        mismatch(parser, where, "this aggregate", type);
    uint32_t first = parser->values.count;
    uint64_t count = 0;
    for (bool more = list_opens(parser, open, close); more; more = list_continues(parser, close)) {
        const char *element_at = here(parser);
        Value *element = push_value(parser, parse_typed_constant(parser));
        if (count < type->count && element->type != type_member(type, count))
            parser_fail(parser, element_at, "this element must have the type '%s'",
                        parser_type_text(parser, type_member(type, count)));
        count++;
    }
    if (packed)
        expect(parser, '>');
    if (count != type->count)
        parser_fail(parser, where, "the number of elements does not fit the type '%s'",
                    parser_type_text(parser, type));
    parser->values.count = first;
    return count ? const_aggregate(type, parser->values.items + first) : const_zero(type);
}

static Value *parse_bytes(Parser *parser, Type *type) {
    Token string = expect_token(parser, TOKEN_STRING, "a string");
    uint32_t length;
    const char *bytes = token_bytes(parser, &string, &length);
    if (type->kind != TYPE_ARRAY || type->element != type_int(parser->module, 8) ||
        type->count != length)
        mismatch(parser, string.start,
                 arena_format(&parser->scratch, "a string of %u bytes", length), type);
    return const_intern(&(Constant){.value.type = type, .kind = CONST_BYTES, .text = bytes});
}

static Value *parse_splat(Parser *parser, Type *type) {
    const char *where = here(parser);
    expect(parser, '(');
    Value *element = parse_typed_constant(parser);
    expect(parser, ')');
    if (!type_is_vector(type) || type->element != element->type)
        mismatch(parser, where, "this splat", type);
    return const_splat(type, element);
}

static Value *parse_inline_asm(Parser *parser, Type *type) {
    while (at_word(parser, "sideeffect") || at_word(parser, "alignstack") ||
           at_word(parser, "inteldialect") || at_word(parser, "unwind"))
        copy_token(parser);
    for (int i = 0; i < 3; i++) {
        if (!at(parser, i == 1 ? ',' : TOKEN_STRING))
            parser_expected(parser, "the assembly and its constraints, as two strings");
        copy_token(parser);
    }
    return const_intern(&(Constant){
        .value.type = type, .kind = CONST_INLINE_ASM, .text = parser_keep_text(parser)});
}

static Value *make_constant(Parser *parser, Constant *model, uint32_t first) {
    model->operands = parser->values.items + first;
    model->operand_count = parser->values.count - first;
    parser->values.count = first;
    return const_intern(model);
}

static Value *parse_wrapper(Parser *parser, Type *type) {
    Constant model = {
        .value.type = type, .kind = CONST_WRAPPER, .text = token_string(parser, token(parser))};
    uint32_t first = parser->values.count;
    const char *where = here(parser);
    if (take_word(parser, "ptrauth")) {
        expect(parser, '(');
        do
            push_value(parser, parse_typed_constant(parser));
        while (list_continues(parser, ')'));
        if (parser->values.count - first < 2 || parser->values.items[first]->type != type)
            parser_fail(parser, where, "ptrauth takes a pointer of its own type and a key");
    } else {
        advance(parser);
        push_value(parser, &parse_global_mention(parser, type)->value);
    }
    return make_constant(parser, &model, first);
}

// What LLVM folds as it reads, and typed pointers leave everywhere.
static bool changes_nothing(const Constant *model, Value *const *operands, uint32_t count) {
    if (model->value.type != operands[0]->type || model->text)
        return false;
    for (uint32_t i = 1; i < count; i++)
        if (!const_is_zero(operands[i]))
            return false;
    return model->opcode == OP_BITCAST || model->opcode == OP_GEP;
}

Value *parse_expression(Parser *parser) {
    const char *where = here(parser);
    int found = parser_opcode(parser);
    if (found < 0 || !typing_covers((Opcode)found) || found == OP_FREEZE)
        return NULL;
    Opcode opcode = (Opcode)found;
    advance(parser);
    Constant model = {
        .kind = CONST_EXPRESSION, .opcode = opcode, .flags = parse_flags(parser, opcode)};
    if (opcode_table[opcode].form == FORM_COMPARE)
        model.predicate = parse_predicate(parser, opcode);
    if (opcode == OP_GEP && at_word(parser, "inrange")) {
        copy_token(parser);
        copy_parentheses(parser);
        model.text = parser_keep_text(parser);
    }
    expect(parser, '(');
    if (opcode == OP_GEP) {
        model.source_type = parse_type(parser);
        expect(parser, ',');
    }
    uint32_t first = parser->values.count;
    do {
        // Up to LLVM 18 the mark stood on an index. Dropping it only removes undefined behaviour.
        take_word(parser, "inrange");
        push_value(parser, parse_typed_constant(parser));
    } while (take(parser, ','));
    Operation operation = {
        .opcode = opcode, .predicate = model.predicate, .source_type = model.source_type};
    if (opcode_table[opcode].form == FORM_CAST) {
        expect_word(parser, "to");
        operation.type = parse_type(parser);
    }
    expect(parser, ')');
    operation.operands = parser->values.items + first;
    operation.count = parser->values.count - first;
    const char *fault;
    model.value.type = typing_result(&operation, &fault);
    if (!model.value.type)
        parser_fail(parser, where, "invalid %s: %s", opcode_table[opcode].name, fault);
    if (changes_nothing(&model, operation.operands, operation.count)) {
        parser->values.count = first;
        return operation.operands[0];
    }
    parser->has_old_expression |= spelling_expression_until(opcode) != 0;
    return make_constant(parser, &model, first);
}

static Value *parse_compound(Parser *parser, Type *type) {
    if (at(parser, '[') || at(parser, '{') || at(parser, '<'))
        return parse_aggregate(parser, type);
    if (take_word(parser, "c"))
        return parse_bytes(parser, type);
    if (take_word(parser, "splat"))
        return parse_splat(parser, type);
    if (type_is_ptr(type)) {
        if (take_word(parser, "blockaddress"))
            return parse_block_address(parser, type);
        if (take_word(parser, "asm"))
            return parse_inline_asm(parser, type);
        if (at_word(parser, "dso_local_equivalent") || at_word(parser, "no_cfi") ||
            at_word(parser, "ptrauth"))
            return parse_wrapper(parser, type);
    }
    // An opcode that no "(" or flag follows starts the next instruction.
    int next = parser_peek(parser).kind;
    Value *expression = next == '(' || next == TOKEN_WORD ? parse_expression(parser) : NULL;
    if (!expression)
        parser_expected(parser, at(parser, TOKEN_LOCAL) ? "a constant" : "a value");
    return expression;
}

Value *parse_constant(Parser *parser, Type *type) {
    const char *where = here(parser);
    if (at(parser, TOKEN_INTEGER)) {
        if (!type_is_int(type))
            mismatch(parser, where, "an integer", type);
        return const_bits(type, parse_integer(parser, type->bits));
    }
    if (at(parser, TOKEN_GLOBAL)) {
        if (!type_is_ptr(type))
            mismatch(parser, where, "a global", type);
        return &parse_global_mention(parser, type)->value;
    }
    if (at(parser, TOKEN_FLOAT))
        return parse_float(parser, type);
    if (type->kind == TYPE_FUNCTION || type->kind == TYPE_LABEL || type->kind == TYPE_METADATA)
        mismatch(parser, where, "a constant", type);
    if (at_word(parser, "null") || at_word(parser, "none")) {
        if (type->kind != (at_word(parser, "null") ? TYPE_PTR : TYPE_TOKEN))
            mismatch(parser, where, "this constant", type);
        advance(parser);
        return const_zero(type);
    }
    if (take_word(parser, "zeroinitializer"))
        return const_zero(type);
    if (take_word(parser, "undef"))
        return const_undef(type);
    if (take_word(parser, "poison"))
        return const_poison(type);
    Value *value;
    if (at_word(parser, "true") || at_word(parser, "false")) {
        value = const_bool(parser->module, at_word(parser, "true"));
        advance(parser);
    } else {
        parser_descend(parser);
        value = parse_compound(parser, type);
        parser_ascend(parser);
    }
    if (value->type != type)
        parser_fail(parser, where, "this constant has the type '%s', but '%s' is expected",
                    parser_type_text(parser, value->type), parser_type_text(parser, type));
    return value;
}

Value *parse_typed_constant(Parser *parser) {
    return parse_constant(parser, parse_type(parser));
}
