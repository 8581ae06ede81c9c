// Globals and metadata form cycles and long chains, so each is first made empty and queued; the
// outermost call fills what is queued before it returns.
#include "core/ir/import.h"

typedef struct {
    const Global *origin;
    Global *copy;
    bool with_body;
} PendingGlobal;

struct Importer {
    Arena *arena;
    Module *destination;
    const Module *origin;
    bool copy_bodies;
    bool filling;
    Map copies; // by the address of what is copied
    VEC(PendingGlobal) globals;
    uint32_t globals_filled;
    VEC(const Metadata *) nodes;
};

Importer *importer_new(Arena *arena, Module *destination, const Module *origin) {
    Importer importer = {.arena = arena, .destination = destination, .origin = origin};
    return arena_copy(arena, &importer, sizeof importer);
}

static void *known(const Importer *importer, const void *origin) {
    return map_get(&importer->copies, (uintptr_t)origin);
}

static void *remember(Importer *importer, const void *origin, const void *copy) {
    map_put(importer->arena, &importer->copies, (uintptr_t)origin, (void *)copy);
    return (void *)copy;
}

void importer_bind(Importer *importer, const Global *origin, Global *destination) {
    remember(importer, origin, destination);
}

void importer_bind_metadata(Importer *importer, const Metadata *origin, Metadata *destination) {
    remember(importer, origin, destination);
}

void importer_copy_bodies(Importer *importer, bool copy) {
    importer->copy_bodies = copy;
}

static const char *import_text(Importer *importer, const char *text) {
    return text ? module_string(importer->destination, text, strlen(text)) : NULL;
}

// The destination's struct of that name and body, or a new one.
static Type *named_struct(Importer *importer, const Type *type, Type *const *fields) {
    Module *module = importer->destination;
    const char *name = import_text(importer, type->name);
    for (uint32_t attempt = 0;; attempt++) {
        bool taken = false;
        for (uint32_t i = 0; i < module->named_types.count; i++) {
            Type *other = module->named_types.items[i];
            if (other->name != name)
                continue;
            if (other->opaque == type->opaque && other->packed == type->packed &&
                other->count == type->count &&
                (!type->count || !memcmp(other->members, fields, type->count * sizeof *fields)))
                return other;
            taken = *name;
        }
        if (!taken)
            break;
        name = import_text(importer, arena_format(importer->arena, "%s.%u", type->name, attempt));
    }
    Type *copy = type_named_struct(module, name);
    if (!type->opaque)
        type_set_body(copy, fields, (uint32_t)type->count, type->packed);
    return copy;
}

static Type *copy_type(Importer *importer, const Type *type) {
    Module *module = importer->destination;
    Type *element = import_type(importer, type->element);
    if (type->kind == TYPE_VECTOR)
        return type_vector(element, type->count, type->scalable);
    if (type->kind == TYPE_ARRAY)
        return type_array(element, type->count);
    uint32_t count = (uint32_t)type->count;
    Type **members = ARENA_ARRAY(importer->arena, Type *, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = import_type(importer, type->members[i]);
    if (type->kind == TYPE_FUNCTION)
        return type_function(element, members, count, type->variadic);
    if (type->kind == TYPE_TARGET)
        return type_target(module, type->name, members, count, type->numbers, type->number_count);
    return type->name ? named_struct(importer, type, members)
                      : type_struct(module, members, count, type->packed);
}

Type *import_type(Importer *importer, const Type *type) {
    if (!type)
        return NULL;
    if (type->kind < TYPE_INT)
        return type_simple(importer->destination, type->kind);
    if (type_is_int(type))
        return type_int(importer->destination, type->bits);
    if (type_is_ptr(type))
        return type_ptr(importer->destination, type->address_space);
    Type *copy = known(importer, type);
    return copy ? copy : remember(importer, type, copy_type(importer, type));
}

static const AttrSet *import_set(Importer *importer, const AttrSet *set) {
    if (!set || known(importer, set))
        return set ? known(importer, set) : NULL;
    Attr *items = arena_copy(importer->arena, set->items, set->count * sizeof *items);
    for (uint32_t i = 0; i < set->count; i++)
        items[i].type = import_type(importer, items[i].type);
    return remember(importer, set, attr_set(importer->destination, items, set->count));
}

AttrList import_attrs(Importer *importer, const AttrList *attrs) {
    AttrList copy = {
        import_set(importer, attrs->function), import_set(importer, attrs->result),
        ARENA_ARRAY(&importer->destination->arena, const AttrSet *, attrs->parameter_count),
        attrs->parameter_count};
    for (uint32_t i = 0; i < copy.parameter_count; i++)
        copy.parameters[i] = import_set(importer, attrs->parameters[i]);
    return copy;
}

static void fill_pending(Importer *importer);

Metadata *import_metadata(Importer *importer, const Metadata *node) {
    if (!node || known(importer, node))
        return node ? known(importer, node) : NULL;
    Module *module = importer->destination;
    if (node->kind == METADATA_STRING || node->kind == METADATA_WORD)
        return remember(importer, node, metadata_text(module, node->kind, node->text, node->count));
    Metadata *copy = remember(importer, node, metadata_new(module, node->kind, node->count));
    VEC_PUSH(importer->arena, &importer->nodes, node);
    fill_pending(importer);
    return copy;
}

static void fill_node(Importer *importer, const Metadata *node) {
    Metadata *copy = known(importer, node);
    copy->distinct = node->distinct;
    copy->text = import_text(importer, node->text);
    if (node->value && value_is_local(node->value))
        copy->value = const_poison(import_type(importer, node->value->type));
    else
        copy->value = import_constant(importer, node->value);
    if (node->fields)
        copy->fields = ARENA_ARRAY(&importer->destination->arena, const char *, node->count);
    for (uint32_t i = 0; i < node->count; i++) {
        copy->operands[i] = import_metadata(importer, node->operands[i]);
        if (node->fields)
            copy->fields[i] = import_text(importer, node->fields[i]);
    }
}

static const Attachment *import_attachments(Importer *importer, const Attachment *list) {
    const Attachment *copy = NULL;
    for (; list; list = list->next) {
        const char *name = attachment_kind_name(importer->origin, list->kind);
        uint32_t kind = list->kind < MD_KNOWN_COUNT
                            ? list->kind
                            : attachment_kind(importer->destination, name, strlen(name));
        attachment_add(importer->destination, &copy, kind, import_metadata(importer, list->node));
    }
    return copy;
}

// A blockaddress may name a block before its function is copied.
static Block *placeholder(Importer *importer, const Block *block) {
    Block *copy = known(importer, block);
    if (copy)
        return copy;
    copy = ARENA_NEW(&importer->destination->arena, Block);
    copy->value =
        (Value){.kind = VALUE_BLOCK, .type = type_simple(importer->destination, TYPE_LABEL)};
    return remember(importer, block, copy);
}

Block *import_block(Importer *importer, const Block *block, Function *function) {
    Block *copy =
        block->address ? placeholder(importer, ((Constant *)block->address)->block) : NULL;
    if (!copy || copy->function)
        return block_new(function, NULL, NULL);
    copy->function = function;
    copy->previous = function->last;
    *(function->last ? &function->last->next : &function->first) = copy;
    return function->last = copy;
}

void importer_bind_block(Importer *importer, const Block *origin, Block *destination) {
    remember(importer, origin, destination);
}

void import_instr_fields(Importer *importer, Instr *instr) {
    Arena *arena = &importer->destination->arena;
    instr->value.type = import_type(importer, instr->value.type);
    value_set_name(&instr->value, instr->value.name);
    instr->attachments = import_attachments(importer, instr->attachments);
    if (instr->opcode == OP_ALLOCA || instr->opcode == OP_GEP || instr_is_call(instr))
        instr->source_type = import_type(importer, instr->source_type);
    else
        instr->sync_scope = import_text(importer, instr->sync_scope);
    if (instr->opcode == OP_EXTRACTVALUE || instr->opcode == OP_INSERTVALUE)
        instr->path = arena_copy(arena, instr->path,
                                 sizeof(IndexPath) + instr->path->count * sizeof(uint32_t));
    if (!instr_is_call(instr))
        return;
    CallInfo *call = instr->call;
    call->attrs = import_attrs(importer, &call->attrs);
    call->convention = import_text(importer, call->convention);
    Bundle *bundles = arena_copy(arena, call->bundles, call->bundle_count * sizeof *bundles);
    for (uint32_t i = 0; i < call->bundle_count; i++)
        bundles[i].tag = import_text(importer, bundles[i].tag);
    call->bundles = bundles;
}

void import_record_fields(Importer *importer, DebugRecord *record) {
    Metadata **fields[] = {&record->variable, &record->expression, &record->assign_id,
                           &record->address_expression, &record->location};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = import_metadata(importer, *fields[i]);
}

static Global *queue_global(Importer *importer, const Global *origin, bool with_body) {
    Module *module = importer->destination;
    Type *type = import_type(importer, origin->content_type);
    uint32_t space = origin->value.type->address_space;
    Global *copy = origin->kind == GLOBAL_FUNCTION
                       ? &function_new(module, origin->value.name, type, space)->global
                       : global_new(module, origin->kind, origin->value.name, type, space);
    VEC_PUSH(importer->arena, &importer->globals, (PendingGlobal){origin, copy, with_body});
    return copy;
}

static Comdat *import_comdat(Importer *importer, const Comdat *comdat) {
    if (!comdat || known(importer, comdat))
        return comdat ? known(importer, comdat) : NULL;
    Module *module = importer->destination;
    Comdat *copy = ARENA_NEW(&module->arena, Comdat);
    *copy = (Comdat){import_text(importer, comdat->name), import_text(importer, comdat->selection)};
    VEC_PUSH(&module->arena, &module->comdats, copy);
    return remember(importer, comdat, copy);
}

static void fill_global(Importer *importer, PendingGlobal pending) {
    const Global *origin = pending.origin;
    Global *copy = pending.copy;
    Global fields = *origin;
    fields.value = copy->value;
    fields.module = copy->module;
    fields.content_type = copy->content_type;
    fields.initializer = import_constant(importer, origin->initializer);
    fields.qualifiers = import_text(importer, origin->qualifiers);
    fields.thread_local = import_text(importer, origin->thread_local);
    fields.placement = import_text(importer, origin->placement);
    fields.attrs = import_attrs(importer, &origin->attrs);
    const Function *function = value_as_function(&origin->value);
    bool loses_body = function && function->first && !pending.with_body;
    fields.linkage = loses_body ? LINKAGE_EXTERNAL : origin->linkage;
    fields.comdat = loses_body ? NULL : import_comdat(importer, origin->comdat);
    fields.attachments = loses_body ? NULL : import_attachments(importer, origin->attachments);
    *copy = fields;
    if (!function)
        return;
    Function *twin = (Function *)copy;
    twin->convention = import_text(importer, function->convention);
    twin->gc = import_text(importer, function->gc);
    if (loses_body)
        return;
    twin->personality = import_constant(importer, function->personality);
    twin->prefix = import_constant(importer, function->prefix);
    twin->prologue = import_constant(importer, function->prologue);
    function_copy_body(importer, twin, function);
}

static void fill_pending(Importer *importer) {
    if (importer->filling)
        return;
    importer->filling = true;
    while (importer->nodes.count || importer->globals_filled < importer->globals.count) {
        if (importer->nodes.count)
            fill_node(importer, VEC_POP(&importer->nodes));
        else
            fill_global(importer, importer->globals.items[importer->globals_filled++]);
    }
    importer->filling = false;
}

// Makes the global, or finds it by its name, and leaves it queued.
static Global *declare_global(Importer *importer, const Global *origin, bool with_body) {
    Global *copy = known(importer, origin);
    if (copy)
        return copy;
    copy = origin->value.name ? module_find(importer->destination, origin->value.name) : NULL;
    if (!copy) {
        // An alias or a blockaddress cannot refer to a declaration.
        const Function *function = value_as_function(&origin->value);
        copy = queue_global(importer, origin,
                            with_body || (function && function_has_taken_address(function)));
        module_add(copy);
    }
    remember(importer, origin, copy);
    const Global *aliasee =
        origin->kind >= GLOBAL_ALIAS ? value_as_global(origin->initializer) : NULL;
    if (aliasee)
        declare_global(importer, aliasee, true);
    return copy;
}

Value *import_constant(Importer *importer, const Value *value) {
    if (!value || known(importer, value))
        return value ? known(importer, value) : NULL;
    if (value->kind == VALUE_GLOBAL) {
        Global *copy = declare_global(importer, (const Global *)value, importer->copy_bodies);
        fill_pending(importer);
        return &copy->value;
    }
    Constant model = *(const Constant *)value;
    model.value.type = import_type(importer, value->type);
    model.source_type = import_type(importer, model.source_type);
    model.metadata = import_metadata(importer, model.metadata);
    model.block = model.block ? placeholder(importer, model.block) : NULL;
    model.operands =
        arena_copy(importer->arena, model.operands, model.operand_count * sizeof(Value *));
    for (uint32_t i = 0; i < model.operand_count; i++)
        model.operands[i] = import_constant(importer, model.operands[i]);
    return remember(importer, value, const_intern(&model));
}

Function *import_function(Importer *importer, const Function *function) {
    Global *copy = queue_global(importer, &function->global, true);
    fill_pending(importer);
    return (Function *)copy;
}

Global *import_global_apart(Importer *importer, const Global *origin, const char *name) {
    Global *copy = remember(importer, origin, queue_global(importer, origin, false));
    value_set_name(&copy->value, name);
    module_add(copy);
    return copy;
}

Importer *importer_for_new_module(Arena *arena, const Module *origin) {
    Module *module = module_new();
    Importer *importer = importer_new(arena, module, origin);
    module->source_filename = import_text(importer, origin->source_filename);
    module->triple = import_text(importer, origin->triple);
    layout_set(module, origin->layout.text, NULL);
    return importer;
}

Module *importer_destination(const Importer *importer) {
    return importer->destination;
}

static void import_named_metadata(Importer *importer) {
    Module *module = importer->destination;
    for (uint32_t i = 0; i < importer->origin->named_metadata.count; i++) {
        NamedMetadata named = importer->origin->named_metadata.items[i];
        named = (NamedMetadata){import_text(importer, named.name),
                                import_metadata(importer, named.operands)};
        VEC_PUSH(&module->arena, &module->named_metadata, named);
    }
}

Module *module_clone(const Module *module) {
    Arena arena = {0};
    Importer *importer = importer_for_new_module(&arena, module);
    Module *copy = importer->destination;
    importer->copy_bodies = true;
    for (uint32_t i = 0; i < module->assembly.count; i++)
        VEC_PUSH(&copy->arena, &copy->assembly, import_text(importer, module->assembly.items[i]));
    for (uint32_t i = 0; i < module->functions.count; i++)
        declare_global(importer, &module->functions.items[i]->global, true);
    for (uint32_t i = 0; i < module->globals.count; i++)
        declare_global(importer, module->globals.items[i], true);
    fill_pending(importer);
    import_named_metadata(importer);
    arena_free(&arena);
    return copy;
}

void import_listed(Importer *importer, const Function *const *functions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        // Its name leads here what refers to it, or to the original of an unlisted copy.
        Global *copy = queue_global(importer, &functions[i]->global, true);
        module_add(copy);
        if (!copy->value.name)
            remember(importer, functions[i], copy);
    }
    fill_pending(importer);
    import_named_metadata(importer);
}

Module *module_extract(Function *const *functions, uint32_t count) {
    Arena arena = {0};
    Importer *importer = importer_for_new_module(&arena, function_module(functions[0]));
    Module *copy = importer->destination;
    import_listed(importer, (const Function *const *)functions, count);
    arena_free(&arena);
    return copy;
}
