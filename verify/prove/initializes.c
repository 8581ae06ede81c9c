// Language Reference, "Parameter Attributes". The uses of the parameter are turned into spans of
// offsets. Then a search from the entry shows, for one byte after another, that each path stores to
// it first. A search answers for all bytes up to the next border of a span that it met.
#include "verify/prove/initializes.h"

#include "core/ir/effects.h"
#include "verify/prove/slots.h"
#include "verify/semantics/promises.h"
#include "verify/symbolic/alias.h"

enum { MOST_SEARCHES = 1024 };

// Bytes that an instruction initializes, or else needs to be initialized.
typedef struct Span {
    const struct Span *next; // of the same instruction
    int64_t low;
    int64_t high;
    bool initializes;
} Span;

typedef struct {
    const Value *pointer;
    int64_t offset;
    bool is_exact;
} Derived;

typedef struct {
    Arena *arena;
    const Function *function;
    const Span **spans; // by instruction id
    uint32_t *visits;   // by block id: the latest search to get there
    uint32_t searches;
} Flow;

static void add_span(Flow *flow, const Instr *instr, int64_t low, int64_t high, bool initializes) {
    Span span = {flow->spans[instr->value.id], low, high, initializes};
    flow->spans[instr->value.id] = arena_copy(flow->arena, &span, sizeof span);
}

static bool fits(int64_t number) {
    return number >= INT32_MIN && number <= INT32_MAX;
}

// False where nothing is known of what the call does through that argument.
static bool add_call(Flow *flow, const Instr *call, uint32_t index, Derived derived) {
    const Attr *promise = call_argument_attr(call, index, ATTR_INITIALIZES);
    bool is_confined = call_argument_captures(call, index) == CAPTURE_NONE &&
                       (call_argument_attr(call, index, ATTR_WRITEONLY) ||
                        call_argument_attr(call, index, ATTR_READNONE));
    if (call_argument_attr(call, index, ATTR_BYVAL))
        return false;
    if (!promise || !derived.is_exact)
        return is_confined;
    int64_t low, high, end = INT64_MIN;
    for (const char *text = promise->text; promises_next_range(&text, &low, &high);) {
        if (!fits(low) || !fits(high))
            return false;
        if (!is_confined)
            add_span(flow, call, end, derived.offset + low, false);
        add_span(flow, call, derived.offset + low, end = derived.offset + high, true);
    }
    if (!is_confined)
        add_span(flow, call, end, INT64_MAX, false);
    return true;
}

// The same, for any use.
static bool add_use(Flow *flow, const Use *use, Derived derived) {
    const Instr *user = use->user;
    uint32_t index = use_index(use);
    Access accesses[2];
    for (uint32_t i = slots_accesses(user, accesses); i--;) {
        const Access *access = &accesses[i];
        if (access->operand != index)
            continue;
        const Wide *length =
            access->type ? NULL : const_as_int(instr_operand(user, access->length));
        uint64_t size = length ? wide_saturate(*length) : UINT64_MAX;
        if (access->type && !type_is_scalable(access->type))
            size = type_store_size(access->type);
        bool is_plain_store =
            access->writes && !(user->flags & FLAG_VOLATILE) && user->ordering == ORDER_NONE;
        if (!derived.is_exact || size > INT32_MAX)
            return is_plain_store;
        add_span(flow, user, derived.offset, derived.offset + (int64_t)size, is_plain_store);
        return true;
    }
    if (instr_is_call(user) && index && index <= user->call->argument_count)
        return add_call(flow, user, index - 1, derived);
    return user->opcode == OP_ICMP;
}

static void find_spans(Flow *flow, const Value *parameter) {
    VEC(Derived) work = {0};
    Map seen = {0};
    VEC_PUSH(flow->arena, &work, (Derived){parameter, 0, true});
    while (work.count) {
        Derived derived = VEC_POP(&work);
        FOR_EACH_USE (use, derived.pointer) {
            Instr *user = use->user;
            if (!alias_passes_pointer_on(user)) {
                if (!add_use(flow, use, derived))
                    add_span(flow, user, INT64_MIN, INT64_MAX, false);
            } else if (!map_get(&seen, user->value.id)) {
                map_put(flow->arena, &seen, user->value.id, user);
                Stride stride;
                bool is_exact = derived.is_exact && user->opcode == OP_GEP &&
                                address_stride(user, NULL, &stride) &&
                                fits(derived.offset + stride.total);
                VEC_PUSH(flow->arena, &work,
                         (Derived){&user->value, is_exact ? derived.offset + stride.total : 0,
                                   is_exact});
            }
        }
    }
}

typedef enum { PATH_GOES_ON, PATH_INITIALIZES, PATH_UNWINDS, PATH_FAILS } PathEnd;

// Lowers `*next` to the first later byte for which the answer may be another.
static PathEnd run_block(const Flow *flow, const Block *block, int64_t byte, int64_t *next) {
    FOR_EACH_INSTR (instr, block) {
        bool initializes = false;
        for (const Span *span = flow->spans[instr->value.id]; span; span = span->next) {
            if (span->high <= byte)
                continue;
            *next = MIN(*next, span->low > byte ? span->low : span->high);
            if (span->low <= byte && !span->initializes)
                return PATH_FAILS;
            initializes |= span->low <= byte;
        }
        if (initializes)
            return instr->opcode == OP_INVOKE ? PATH_UNWINDS : PATH_INITIALIZES;
    }
    return block->last->opcode == OP_RET ? PATH_FAILS : PATH_GOES_ON;
}

static bool initializes_range(Flow *flow, int64_t low, int64_t high) {
    VEC(const Block *) work = {0};
    for (int64_t byte = low, next = high; byte < high; byte = next, next = high) {
        if (++flow->searches > MOST_SEARCHES)
            return false;
        VEC_PUSH(flow->arena, &work, flow->function->first);
        while (work.count) {
            const Block *block = VEC_POP(&work);
            PathEnd end = run_block(flow, block, byte, &next);
            if (end == PATH_FAILS)
                return false;
            uint32_t count = end == PATH_INITIALIZES ? 0 : instr_successor_count(block->last);
            for (uint32_t i = end == PATH_UNWINDS; i < count; i++) {
                const Block *successor = instr_successor(block->last, i);
                if (flow->visits[successor->value.id] != flow->searches)
                    VEC_PUSH(flow->arena, &work, successor);
                flow->visits[successor->value.id] = flow->searches;
            }
        }
    }
    return true;
}

bool initializes_is_kept(Arena *arena, const Function *function) {
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const Attr *promise =
            attr_find(attr_list_parameter(&function->global.attrs, i), ATTR_INITIALIZES);
        if (!promise)
            continue;
        Flow flow = {arena, function, ARENA_ARRAY(arena, const Span *, function->value_count),
                     ARENA_ARRAY(arena, uint32_t, function->block_count), 0};
        find_spans(&flow, function->arguments[i]);
        int64_t low, high;
        for (const char *text = promise->text; promises_next_range(&text, &low, &high);)
            if (!initializes_range(&flow, low, high))
                return false;
    }
    return true;
}
