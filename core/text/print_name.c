// Names and numbers. The first local to bear a name keeps it; each later one gets the next free
// suffix from a counter kept with that name, so many clashes on one name still take linear time.
#include "core/text/name_hash.h"
#include "core/text/printer.h"

void put_number(Printer *printer, uint64_t number) {
    enum { MOST_DIGITS = 20 };
    Buffer *out = printer->out;
    if (out->length + MOST_DIGITS >= out->capacity)
        buffer_reserve(out, MOST_DIGITS);
    size_t digits = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        digits++;
    out->length += digits;
    for (char *at = out->data + out->length; digits--; number /= 10)
        *--at = (char)('0' + number % 10);
}

void put_numbered(Printer *printer, Numbering *numbering, uint32_t id, const void *item) {
    while (numbering->numbers.count <= id)
        VEC_PUSH(printer->arena, &numbering->numbers, 0);
    if (!numbering->numbers.items[id]) {
        VEC_PUSH(printer->arena, &numbering->order, item);
        numbering->numbers.items[id] = numbering->order.count;
    }
    put_number(printer, numbering->numbers.items[id] - 1);
}

void put_escape(Printer *printer, char byte) {
    static const char digits[] = "0123456789ABCDEF";
    buffer_write(printer->out, (char[]){'\\', digits[(uint8_t)byte >> 4], digits[byte & 15]}, 3);
}

void put_bytes(Printer *printer, const char *bytes, size_t length) {
    put_char(printer, '"');
    size_t plain = 0;
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] >= ' ' && bytes[i] <= '~' && bytes[i] != '"' && bytes[i] != '\\')
            continue;
        buffer_write(printer->out, bytes + plain, i - plain);
        plain = i + 1;
        if (bytes[i] == '\\')
            put(printer, "\\\\");
        else
            put_escape(printer, bytes[i]);
    }
    buffer_write(printer->out, bytes + plain, length - plain);
    put_char(printer, '"');
}

void put_string(Printer *printer, const char *text) {
    put_bytes(printer, text, strlen(text));
}

void put_name(Printer *printer, const char *name) {
    const char *end = name;
    while (char_is(*end, CHAR_NAME) && *end != '$')
        end++;
    if (*end || end == name || char_is(*name, CHAR_DIGIT))
        put_string(printer, name);
    else
        buffer_write(printer->out, name, (size_t)(end - name));
}

typedef struct {
    const char *name;
    uint32_t hash;
    uint32_t last_suffix;
} TakenName;

typedef struct {
    Arena *arena;
    TakenName *slots;
    uint32_t mask;
    uint32_t next_number;
    VEC(LocalName *) named;
} Naming;

// Returns NULL where the name was free, and takes it.
static TakenName *claim(Naming *naming, const char *name) {
    uint32_t hash = name_hash(name, strlen(name));
    for (uint32_t i = hash;; i += NAME_HASH_STEP) {
        TakenName *slot = &naming->slots[i & naming->mask];
        if (!slot->name) {
            *slot = (TakenName){name, hash, 0};
            return NULL;
        }
        if (slot->hash == hash && strcmp(slot->name, name) == 0)
            return slot;
    }
}

static void enter(Naming *naming, LocalName *locals, uint32_t count, const Value *value) {
    if (value->id >= count || value->type->kind == TYPE_VOID)
        return;
    locals[value->id] = (LocalName){value, value->name, value->name ? 0 : naming->next_number++};
    if (value->name)
        VEC_PUSH(naming->arena, &naming->named, &locals[value->id]);
}

static void make_unique(Naming *naming) {
    uint32_t capacity = 1, clashes = 0;
    while (capacity < 2 * naming->named.count)
        capacity *= 2;
    naming->slots = ARENA_ARRAY(naming->arena, TakenName, capacity);
    naming->mask = capacity - 1;
    for (uint32_t i = 0; i < naming->named.count; i++)
        if (claim(naming, naming->named.items[i]->name))
            naming->named.items[clashes++] = naming->named.items[i];
    for (uint32_t i = 0; i < clashes; i++) {
        LocalName *local = naming->named.items[i];
        TakenName *stem = claim(naming, local->name);
        // A dot keeps x1 with the suffix 1 apart from x with the suffix 11.
        const char *joint = char_is(stem->name[strlen(stem->name) - 1], CHAR_DIGIT) ? "." : "";
        do
            local->name =
                arena_format(naming->arena, "%s%s%u", stem->name, joint, ++stem->last_suffix);
        while (claim(naming, local->name));
    }
}

void names_build(Names *names, Arena *arena, const Function *function) {
    *names = (Names){.function = function,
                     .values = ARENA_ARRAY(arena, LocalName, function->value_count),
                     .blocks = ARENA_ARRAY(arena, LocalName, function->block_count),
                     .value_count = function->value_count,
                     .block_count = function->block_count};
    Naming naming = {.arena = arena};
    for (uint32_t i = 0; i < function->argument_count; i++)
        enter(&naming, names->values, names->value_count, function->arguments[i]);
    FOR_EACH_BLOCK (block, function) {
        enter(&naming, names->blocks, names->block_count, &block->value);
        if (block->address)
            map_put(arena, &names->addressed, block->address->id, block);
        FOR_EACH_INSTR (instr, block)
            enter(&naming, names->values, names->value_count, &instr->value);
    }
    make_unique(&naming);
}

void put_local(Printer *printer, const Names *names, const Value *value) {
    bool is_block = value->kind == VALUE_BLOCK;
    const LocalName *local = value->id < (is_block ? names->block_count : names->value_count)
                                 ? &(is_block ? names->blocks : names->values)[value->id]
                                 : NULL;
    if (!local || local->value != value)
        buffer_printf(printer->out, "<badref%s%s>", value->name ? " " : "",
                      value->name ? value->name : "");
    else if (local->name)
        put_name(printer, local->name);
    else
        put_number(printer, local->number);
}

static void number_unnamed(Printer *printer) {
    const Module *module = printer->module;
    uintptr_t count = 0;
    for (uint32_t i = 0; i < module->named_types.count; i++)
        if (!*module->named_types.items[i]->name)
            map_put(printer->arena, &printer->unnamed, (uintptr_t)module->named_types.items[i],
                    (void *)++count);
    count = 0;
    for (uint32_t i = 0; i < module_listed_count(module); i++)
        if (!module_listed(module, i)->value.name)
            map_put(printer->arena, &printer->unnamed, (uintptr_t)module_listed(module, i),
                    (void *)++count);
    printer->unnamed_ready = true;
}

static void put_module_name(Printer *printer, char sigil, const char *name, const void *owner) {
    put_char(printer, sigil);
    if (name && *name) {
        put_name(printer, name);
        return;
    }
    if (!printer->unnamed_ready)
        number_unnamed(printer);
    uintptr_t number = (uintptr_t)map_get(&printer->unnamed, (uintptr_t)owner);
    if (number)
        put_number(printer, number - 1);
    else
        put(printer, "<unlisted>");
}

// These were not overloaded at first, and an older LLVM does not know them with a suffix.
static int overloaded_since(const Function *function) {
    switch (function->intrinsic) {
    case INTRINSIC_STACKSAVE:
    case INTRINSIC_STACKRESTORE:
        return 18;
    case INTRINSIC_VA_START:
    case INTRINSIC_VA_END:
    case INTRINSIC_VA_COPY:
    case INTRINSIC_EH_TYPEID_FOR:
        return 19;
    default:
        return 0;
    }
}

void put_global_name(Printer *printer, const Global *global) {
    const Function *function = value_as_function(&global->value);
    if (function && printer->version < overloaded_since(function))
        buffer_printf(printer->out, "@llvm.%s", intrinsic_table[function->intrinsic].name);
    else
        put_module_name(printer, '@', global->value.name, global);
}

void put_struct_name(Printer *printer, const Type *type) {
    put_module_name(printer, '%', type->name, type);
}

void put_block_address(Printer *printer, const Constant *address) {
    const Function *function = value_as_function(address->operands[0]);
    Names *names = &printer->names;
    if (function && !map_get(&names->addressed, address->value.id)) {
        names = map_get(&printer->other_names, function->global.value.id);
        if (!names) {
            names = ARENA_NEW(printer->arena, Names);
            names_build(names, printer->arena, function);
            map_put(printer->arena, &printer->other_names, function->global.value.id, names);
        }
    }
    const Block *block = map_get(&names->addressed, address->value.id);
    // LLVM gives this value to the address of a block that is gone.
    put(printer, block ? "blockaddress(" : "inttoptr (i32 1 to ");
    if (block) {
        put_value(printer, address->operands[0]);
        put(printer, ", %");
        put_local(printer, names, &block->value);
    } else {
        put_type(printer, address->value.type);
    }
    put_char(printer, ')');
}
