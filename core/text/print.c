// A module in LLVM's order: target, types, comdats, globals, functions, attributes, metadata.
#include "core/text/printer.h"
#include "core/text/use_order.h"

static void put_setting(Printer *printer, const char *key, const char *text) {
    if (!text)
        return;
    put(printer, key);
    put(printer, " = ");
    put_string(printer, text);
    put_char(printer, '\n');
}

// An empty line, except at the very start.
static void put_gap(Printer *printer) {
    if (printer->out->length > printer->start)
        put_char(printer, '\n');
}

static void put_header(Printer *printer) {
    const Module *module = printer->module;
    put_setting(printer, "source_filename", module->source_filename);
    put_setting(printer, "target datalayout", module->layout.text);
    put_setting(printer, "target triple", module->triple);
    for (uint32_t i = 0; i < module->assembly.count; i++)
        buffer_printf(printer->out, "module asm %s\n", module->assembly.items[i]);
    for (uint32_t i = 0; i < module->named_types.count; i++) {
        const Type *type = module->named_types.items[i];
        if (i == 0)
            put_gap(printer);
        put_struct_name(printer, type);
        put(printer, type->opaque ? " = type opaque" : " = type ");
        if (!type->opaque)
            put_struct_body(printer, type);
        put_char(printer, '\n');
    }
    for (uint32_t i = 0; i < module->comdats.count; i++) {
        if (i == 0)
            put_gap(printer);
        put_char(printer, '$');
        put_name(printer, module->comdats.items[i]->name);
        buffer_printf(printer->out, " = comdat %s\n", module->comdats.items[i]->selection);
    }
}

static const char *const significances[] = {NULL, "local_unnamed_addr", "unnamed_addr"};

static void put_properties(Printer *printer, const Global *global, const char *separator) {
    if (global->placement) {
        put(printer, separator);
        put(printer, global->placement);
    }
    if (global->comdat) {
        put(printer, separator);
        put(printer, "comdat");
        if (!global->value.name || strcmp(global->comdat->name, global->value.name) != 0) {
            put(printer, "($");
            put_name(printer, global->comdat->name);
            put_char(printer, ')');
        }
    }
    if (global->align) {
        put(printer, separator);
        put(printer, "align ");
        put_number(printer, global->align);
    }
}

static void put_global(Printer *printer, const Global *global) {
    bool is_variable = global->kind == GLOBAL_VARIABLE;
    put_global_name(printer, global);
    put(printer, " = ");
    if (global->linkage != LINKAGE_EXTERNAL || !global->initializer)
        put_word(printer, spelling_linkages[global->linkage]);
    put_word(printer, global->qualifiers);
    put_word(printer, global->thread_local);
    put_word(printer, significances[global->significance]);
    if (is_variable && global->value.type->address_space)
        buffer_printf(printer->out, "addrspace(%u) ", global->value.type->address_space);
    put_word(printer, global->externally_initialized ? "externally_initialized" : NULL);
    put_word(printer, global->kind == GLOBAL_ALIAS ? "alias"
                      : !is_variable               ? "ifunc"
                      : global->is_constant        ? "constant"
                                                   : "global");
    put_type(printer, global->content_type);
    if (global->initializer) {
        const Constant *constant = value_as_constant(global->initializer);
        // After "alias", LLVM takes these without their type, and only so.
        bool untyped =
            is_variable || (constant && constant->kind == CONST_EXPRESSION &&
                            (constant->opcode == OP_GEP || constant->opcode == OP_ADDRSPACECAST ||
                             constant->opcode == OP_INTTOPTR));
        put(printer, is_variable ? " " : ", ");
        (untyped ? put_value : put_typed)(printer, global->initializer);
    }
    put_properties(printer, global, ", ");
    put_attachments(printer, global->attachments, ", ");
    put_function_attrs(printer, global->attrs.function);
    put_char(printer, '\n');
}

static void put_parameters(Printer *printer, const Function *function) {
    put(printer, printer_sizes_lifetime(printer, function) ? "(i64 immarg, " : "(");
    for (uint32_t i = 0; i < function->argument_count; i++) {
        put_comma(printer, i);
        put_type(printer, function->arguments[i]->type);
        put_attrs(printer, attr_list_parameter(&function->global.attrs, i));
        if (function->first) {
            put_char(printer, ' ');
            put_value(printer, function->arguments[i]);
        }
    }
    put(printer, !function_type(function)->variadic ? ")"
                 : function->argument_count         ? ", ...)"
                                                    : "...)");
}

static void put_spaced(Printer *printer, const char *text) {
    if (text) {
        put_char(printer, ' ');
        put(printer, text);
    }
}

static void put_function_constant(Printer *printer, const char *key, const Value *value) {
    if (value) {
        put(printer, key);
        put_typed(printer, value);
    }
}

static void put_signature(Printer *printer, const Function *function) {
    const Global *global = &function->global;
    put(printer, function->first ? "define" : "declare");
    if (!function->first)
        put_attachments(printer, global->attachments, " ");
    put_spaced(printer,
               global->linkage == LINKAGE_EXTERNAL ? NULL : spelling_linkages[global->linkage]);
    put_spaced(printer, global->qualifiers);
    put_spaced(printer, function->convention);
    put_attrs(printer, global->attrs.result);
    put_char(printer, ' ');
    put_type(printer, function_type(function)->element);
    put_char(printer, ' ');
    put_global_name(printer, global);
    put_parameters(printer, function);
    put_spaced(printer, significances[global->significance]);
    if (global->value.type->address_space || printer->module->layout.program_space)
        put_address_space(printer, global->value.type->address_space);
    put_function_attrs(printer, global->attrs.function);
    put_properties(printer, global, " ");
    if (function->gc) {
        put(printer, " gc ");
        put_string(printer, function->gc);
    }
    put_function_constant(printer, " prefix ", function->prefix);
    put_function_constant(printer, " prologue ", function->prologue);
    put_function_constant(printer, " personality ", function->personality);
    if (function->first)
        put_attachments(printer, global->attachments, " ");
}

static void put_use_orders(Printer *printer, const Function *function) {
    Arena arena = {0};
    UseOrders orders = use_order_plan(&arena, function);
    for (uint32_t i = 0; i < orders.count; i++) {
        put(printer, i ? "  uselistorder " : "\n  uselistorder ");
        put_typed(printer, orders.items[i].value);
        for (uint32_t k = 0; k < orders.items[i].count; k++) {
            put(printer, k ? ", " : ", { ");
            put_number(printer, orders.items[i].places[k]);
        }
        put(printer, " }\n");
    }
    arena_free(&arena);
}

static void put_function(Printer *printer, const Function *function) {
    put_signature(printer, function);
    put(printer, function->first ? " {\n" : "\n");
    FOR_EACH_BLOCK (block, function) {
        if (block->previous)
            put_char(printer, '\n');
        if (block->previous || block->value.name) {
            put_local(printer, &printer->names, &block->value);
            put(printer, ":\n");
        }
        FOR_EACH_INSTR (instr, block) {
            if (instr->records && printer->whole_module)
                put_debug_records(printer, instr);
            put(printer, "  ");
            put_instr(printer, instr);
            put_char(printer, '\n');
        }
    }
    if (function->global.keeps_use_order && printer->whole_module)
        put_use_orders(printer, function);
    if (function->first)
        put(printer, "}\n");
}

void put_module_head(Printer *printer) {
    printer->whole_module = true;
    printer->start = printer->out->length;
    put_header(printer);
    for (uint32_t i = 0; i < printer->module->globals.count; i++) {
        if (i == 0)
            put_gap(printer);
        put_global(printer, printer->module->globals.items[i]);
    }
}

void put_module_function(Printer *printer, const Function *function) {
    arena_reset(&printer->function_arena);
    names_build(&printer->names, &printer->function_arena, function);
    put_gap(printer);
    put_function(printer, function);
}

void put_module_tail(Printer *printer) {
    put_debug_declarations(printer);
    put_attr_groups(printer);
    put_metadata_definitions(printer);
}

bool print_module_for(Buffer *out, const Module *module, int llvm_version, Buffer *error) {
    Arena arena = {0};
    Printer printer = {.out = out, .arena = &arena, .module = module, .version = llvm_version};
    put_module_head(&printer);
    for (uint32_t i = 0; i < module->functions.count; i++)
        put_module_function(&printer, module->functions.items[i]);
    put_module_tail(&printer);
    arena_free(&printer.function_arena);
    arena_free(&arena);
    if (printer.lacking)
        buffer_printf(error, "LLVM %d does not have %s", llvm_version, printer.lacking);
    return !printer.lacking;
}

void print_module(Buffer *out, const Module *module) {
    print_module_for(out, module, LLVM_NEWEST, NULL);
}

void print_type(Buffer *out, const Type *type) {
    Arena arena = {0};
    put_type(
        &(Printer){.out = out, .arena = &arena, .module = type->module, .version = LLVM_NEWEST},
        type);
    arena_free(&arena);
}

Printer *printer_new(Arena *arena, const Function *function) {
    Printer *printer = ARENA_NEW(arena, Printer);
    *printer =
        (Printer){.arena = arena, .module = function_module(function), .version = LLVM_NEWEST};
    names_build(&printer->names, arena, function);
    return printer;
}

void print_operand(Buffer *out, Printer *printer, const Value *value) {
    printer->out = out;
    put_value(printer, value);
}

void print_instr(Buffer *out, Printer *printer, const Instr *instr) {
    printer->out = out;
    put_instr(printer, instr);
}

void print_function(Buffer *out, const Function *function) {
    Arena arena = {0};
    Printer *printer = printer_new(&arena, function);
    printer->out = out;
    put_function(printer, function);
    arena_free(&arena);
}
