// Instructions. An operand that is missing prints as "<no value>".
#include "core/text/printer.h"

static const Value *operand(const Instr *instr, uint32_t index) {
    return index < instr->operand_count ? instr_operand(instr, index) : NULL;
}

// The operands [first, end) with their types.
static void put_list(Printer *printer, const Instr *instr, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        put_comma(printer, i - first);
        put_typed(printer, operand(instr, i));
    }
}

static void put_bracketed(Printer *printer, const Instr *instr, uint32_t first, uint32_t end) {
    put(printer, " [");
    put_list(printer, instr, first, end);
    put_char(printer, ']');
}

static void put_alignment(Printer *printer, const Instr *instr) {
    put(printer, ", align ");
    put_number(printer, instr_align(instr));
}

bool printer_sizes_lifetime(const Printer *printer, const Function *callee) {
    return printer->version < 22 && callee && callee->argument_count == 1 &&
           (callee->intrinsic == INTRINSIC_LIFETIME_START ||
            callee->intrinsic == INTRINSIC_LIFETIME_END);
}

static void put_lifetime_size(Printer *printer, const Instr *call) {
    const Instr *slot = value_as_op(call_argument(call, 0), OP_ALLOCA);
    uint64_t size;
    put(printer, "i64 ");
    if (slot && alloca_size(slot, &size))
        put_number(printer, size);
    else
        put(printer, "-1");
    put(printer, ", ");
}

static void put_arguments(Printer *printer, const Instr *instr) {
    const CallInfo *call = instr->call;
    put_char(printer, '(');
    if (printer->version < LLVM_NEWEST && printer_sizes_lifetime(printer, call_callee(instr)))
        put_lifetime_size(printer, instr);
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const Value *argument = operand(instr, i + 1);
        put_comma(printer, i);
        if (argument && instr->source_type && instr->source_type->kind == TYPE_FUNCTION &&
            call_wraps_argument(instr, i))
            put(printer, "metadata ");
        put_type(printer, argument ? argument->type : NULL);
        put_attrs(printer, attr_list_parameter(&call->attrs, i));
        put_char(printer, ' ');
        put_value(printer, argument);
    }
    if (call->tail == TAIL_MUST && printer->names.function &&
        function_type(printer->names.function)->variadic)
        put(printer, call->argument_count ? ", ..." : "...");
    put_char(printer, ')');
}

// Whether the arguments alone would give the call another type than it has.
static bool needs_full_type(const Instr *instr) {
    const Type *type = instr->source_type;
    if (!type || type->kind != TYPE_FUNCTION || type->variadic ||
        type->count != instr->call->argument_count)
        return true;
    for (uint32_t i = 0; i < type->count; i++)
        if (!operand(instr, i + 1) || operand(instr, i + 1)->type != type->members[i])
            return true;
    return false;
}

static void put_call(Printer *printer, const Instr *instr) {
    const CallInfo *call = instr->call;
    const Value *callee = operand(instr, 0);
    if (call->convention) {
        put_char(printer, ' ');
        put(printer, call->convention);
    }
    put_attrs(printer, call->attrs.result);
    if (callee && (callee->type->address_space || printer->module->layout.program_space))
        put_address_space(printer, callee->type->address_space);
    put_char(printer, ' ');
    put_type(printer, needs_full_type(instr) ? instr->source_type : instr->source_type->element);
    put_char(printer, ' ');
    put_value(printer, callee);
    put_arguments(printer, instr);
    put_function_attrs(printer, call->attrs.function);
    uint32_t end = 1 + call->argument_count;
    for (uint32_t i = 0; i < call->bundle_count; i++) {
        const Bundle *bundle = &call->bundles[i];
        end = bundle->first + bundle->count;
        put(printer, i ? ", " : " [ ");
        put_string(printer, bundle->tag);
        put_char(printer, '(');
        put_list(printer, instr, bundle->first, end);
        put(printer, i + 1 == call->bundle_count ? ") ]" : ")");
    }
    if (instr->opcode == OP_CALL)
        return;
    put(printer, "\n          to ");
    put_typed(printer, operand(instr, end));
    if (instr->opcode == OP_CALLBR) {
        put_bracketed(printer, instr, end + 1, instr->operand_count);
    } else {
        put(printer, " unwind ");
        put_typed(printer, operand(instr, end + 1));
    }
}

static void put_atomicity(Printer *printer, const Instr *instr) {
    if (instr->sync_scope) {
        put(printer, " syncscope(");
        put_string(printer, instr->sync_scope);
        put_char(printer, ')');
    }
    put_char(printer, ' ');
    put(printer, ordering_names[instr->ordering]);
    if (instr->opcode == OP_CMPXCHG) {
        put_char(printer, ' ');
        put(printer, ordering_names[instr->predicate]);
    }
}

static void put_access(Printer *printer, const Instr *instr) {
    if (instr->opcode == OP_LOAD) {
        put_type(printer, instr->value.type);
        put(printer, ", ");
    } else if (instr->opcode == OP_ATOMICRMW) {
        RmwOperation operation = instr->predicate;
        printer_require(printer,
                        operation >= RMW_USUB_COND   ? 20
                        : operation >= RMW_UINC_WRAP ? 16
                        : operation >= RMW_FMAXIMUM  ? 21
                                                     : 0,
                        rmw_names[operation]);
        put_word(printer, rmw_names[operation]);
    }
    put_list(printer, instr, 0, instr->operand_count);
    if (instr->ordering != ORDER_NONE)
        put_atomicity(printer, instr);
    put_alignment(printer, instr);
}

static void put_alloca(Printer *printer, const Instr *instr) {
    const Value *count = operand(instr, 0);
    const Wide *number = count ? const_as_int(count) : NULL;
    put_type(printer, instr->source_type);
    if (!number || number->bits != 32 || number->small != 1) {
        put(printer, ", ");
        put_typed(printer, count);
    }
    put_alignment(printer, instr);
    if (instr->value.type->address_space) {
        put_char(printer, ',');
        put_address_space(printer, instr->value.type->address_space);
    }
}

static void put_phi(Printer *printer, const Instr *phi) {
    put_type(printer, phi->value.type);
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        put(printer, i ? ", [ " : " [ ");
        put_value(printer, operand(phi, i));
        put(printer, ", ");
        put_value(printer, (const Value *)phi->incoming[i]);
        put(printer, " ]");
    }
}

static void put_switch(Printer *printer, const Instr *instr) {
    put_list(printer, instr, 0, 2);
    put(printer, " [");
    for (uint32_t i = 2; i < instr->operand_count; i += 2) {
        put(printer, "\n    ");
        put_list(printer, instr, i, i + 2);
    }
    put(printer, "\n  ]");
}

static void put_landing_pad(Printer *printer, const Instr *instr) {
    put_type(printer, instr->value.type);
    if (instr->flags & FLAG_CLEANUP)
        put(printer, "\n          cleanup");
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        const Value *clause = operand(instr, i);
        put(printer, clause && clause->type->kind == TYPE_ARRAY ? "\n          filter "
                                                                : "\n          catch ");
        put_typed(printer, clause);
    }
}

static void put_funclet(Printer *printer, const Instr *instr) {
    bool is_pad = opcode_table[instr->opcode].effects & IS_PAD;
    bool unwinds = is_pad ? instr->flags & FLAG_UNWINDS : instr->operand_count > 1;
    put(printer, is_pad ? "within " : "from ");
    put_value(printer, operand(instr, 0));
    if (is_pad)
        put_bracketed(printer, instr, 1, instr->operand_count - (unwinds && instr->operand_count));
    if (!instr_is_terminator(instr))
        return;
    put(printer, instr->opcode == OP_CATCHRET ? " to "
                 : unwinds                    ? " unwind "
                                              : " unwind to caller");
    if (unwinds)
        put_typed(printer, operand(instr, instr->operand_count - 1));
}

static void put_plain_operands(Printer *printer, const Instr *instr) {
    OpcodeForm form = opcode_table[instr->opcode].form;
    if (form == FORM_COMPARE)
        put_word(printer, instr->predicate < PREDICATE_COUNT ? predicate_names[instr->predicate]
                                                             : "<no predicate>");
    if (instr->opcode == OP_GEP) {
        put_type(printer, instr->source_type);
        put(printer, ", ");
    }
    const Value *left = operand(instr, 0), *right = operand(instr, 1);
    if ((form == FORM_BINARY || form == FORM_COMPARE) && left && right &&
        left->type == right->type) {
        put_typed(printer, left);
        put(printer, ", ");
        put_value(printer, right);
        return;
    }
    put_list(printer, instr, 0, instr->operand_count);
    if (form == FORM_CAST || instr->opcode == OP_VA_ARG) {
        put(printer, form == FORM_CAST ? " to " : ", ");
        put_type(printer, instr->value.type);
    } else if (instr->opcode == OP_EXTRACTVALUE || instr->opcode == OP_INSERTVALUE) {
        for (uint32_t i = 0; instr->path && i < instr->path->count; i++) {
            put(printer, ", ");
            put_number(printer, instr->path->indices[i]);
        }
    } else if (instr->opcode == OP_RET && !instr->operand_count) {
        put(printer, "void");
    }
}

static void put_operands(Printer *printer, const Instr *instr) {
    switch (instr->opcode) {
    case OP_LOAD:
    case OP_STORE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW:
        put_access(printer, instr);
        break;
    case OP_ALLOCA:
        put_alloca(printer, instr);
        break;
    case OP_PHI:
        put_phi(printer, instr);
        break;
    case OP_SWITCH:
        put_switch(printer, instr);
        break;
    case OP_INDIRECTBR:
        put_typed(printer, operand(instr, 0));
        put_char(printer, ',');
        put_bracketed(printer, instr, 1, instr->operand_count);
        break;
    case OP_LANDINGPAD:
        put_landing_pad(printer, instr);
        break;
    case OP_CATCHSWITCH:
    case OP_CATCHPAD:
    case OP_CLEANUPPAD:
    case OP_CATCHRET:
    case OP_CLEANUPRET:
        put_funclet(printer, instr);
        break;
    default:
        put_plain_operands(printer, instr);
    }
}

void put_instr(Printer *printer, const Instr *instr) {
    Opcode opcode = instr->opcode;
    if (instr->value.type->kind != TYPE_VOID) {
        put_value(printer, &instr->value);
        put(printer, " = ");
    }
    if (opcode == OP_CALL)
        put_word(printer, spelling_tails[instr->call->tail]);
    if ((opcode == OP_LOAD || opcode == OP_STORE) && instr->ordering != ORDER_NONE) {
        put(printer, opcode == OP_LOAD ? "load atomic" : "store atomic");
        put_flags(printer, opcode, instr->flags);
    } else {
        put_operation(printer, opcode, instr->flags);
    }
    if (instr_is_call(instr)) {
        put_call(printer, instr);
    } else if (opcode == OP_FENCE) {
        put_atomicity(printer, instr);
    } else if (opcode != OP_UNREACHABLE) {
        put_char(printer, ' ');
        put_operands(printer, instr);
    }
    if (instr->attachments)
        put_attachments(printer, instr->attachments, ", ");
}
