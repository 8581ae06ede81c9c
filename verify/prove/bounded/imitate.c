// Choices correspond if they stand at one place in two terms that are compared. The rest are taken
// in order from the target's choices about the same thing. Any guess is sound.
#include "verify/prove/bounded/imitate.h"

#include "verify/prove/bounded/choice.h"

// The target's choices of one description.
typedef struct {
    TermList values;
    uint32_t next;
    uint32_t repeated;
} Queue;

// Descriptions, from the most exact to the least.
enum { SAME_SUBJECT_AND_LIFE, SAME_SUBJECT, SAME_LIFE, DESCRIPTION_COUNT };
enum { HINT_REACH = 32 };

typedef struct {
    Encoding *encoding;
    Term *values;
    TermMap taken;  // of the target's choices
    TermMap pinned; // from a subject to the value of the source's latest pinned choice about it
    TermMap hints;  // from a choice of the source to the target's value that it helps to match
    Map queues;
} Imitation;

bool imitate_may_use(Encoding *encoding, const Choice *choice, Term value) {
    uint32_t barred = HAS_SOURCE_CHOICE | (choice_is_late(choice) ? 0 : HAS_LATE);
    return value->bits == choice->value->bits && !(choice_traits(encoding, value) & barred);
}

static bool assign(Imitation *imitation, const Choice *choice, Term value) {
    Encoding *encoding = imitation->encoding;
    Term *slot = &imitation->values[choice - encoding->choices.items];
    if (*slot || !imitate_may_use(encoding, choice, value))
        return false;
    *slot = value;
    term_map_put(encoding->terms, &imitation->taken, value, value);
    return true;
}

static bool has_argument(Term term, Term argument) {
    for (uint32_t i = 0; i < term->count; i++)
        if (term->args[i] == argument)
            return true;
    return false;
}

// An undef near the top of the source's term is likely to come out as it is.
static void hint(Imitation *imitation, Term source, Term target) {
    Encoding *encoding = imitation->encoding;
    Term near[HINT_REACH] = {source};
    for (uint32_t next = 0, count = 1; next < count; next++) {
        if (choice_of(encoding, near[next]) && !term_map_get(&imitation->hints, near[next]))
            term_map_put(encoding->terms, &imitation->hints, near[next], target);
        for (uint32_t i = 0; i < near[next]->count && count < HINT_REACH; i++) {
            Term argument = near[next]->args[i];
            if (argument->bits == source->bits && (choice_traits(encoding, argument) & HAS_OPEN))
                near[count++] = argument;
        }
    }
}

static void unify(Imitation *imitation) {
    Encoding *encoding = imitation->encoding;
    TermList work = {0};
    TermMap seen = {0};
    TermMap subjects = {0};
    for (uint32_t i = 0; i < encoding->choices.count; i++)
        if (!encoding->choices.items[i].is_source)
            term_map_put(encoding->terms, &subjects, encoding->choices.items[i].about,
                         encoding->yes);
    for (uint32_t i = encoding->compared.count; i >= 2; i -= 2) {
        VEC_PUSH(encoding->arena, &work, encoding->compared.items[i - 2]);
        VEC_PUSH(encoding->arena, &work, encoding->compared.items[i - 1]);
    }
    while (work.count) {
        Term target = VEC_POP(&work);
        Term source = VEC_POP(&work);
        const Choice *choice = choice_of(encoding, source);
        const Choice *other = choice_of(encoding, target);
        if (!(choice_traits(encoding, source) & HAS_SOURCE_CHOICE) || source->bits != target->bits)
            continue;
        bool has_better = choice && other && other->about != choice->about &&
                          term_map_get(&subjects, choice->about);
        if (choice && !has_better &&
            (other ? other->kind == choice->kind : choice->kind <= CHOSEN_FREEZE))
            assign(imitation, choice, target);
        if (choice || term_map_get(&seen, source))
            continue;
        hint(imitation, source, target);
        if (source->op != target->op || source->count != target->count ||
            source->detail != target->detail)
            continue;
        term_map_put(encoding->terms, &seen, source, target);
        // The normal form orders operands by age, which may differ for those that both share.
        bool commutes = source->op >= TERM_AND && source->op <= TERM_XOR;
        for (uint32_t i = 0, k = 0; i < source->count; i++) {
            if (commutes && has_argument(target, source->args[i]))
                continue;
            while (commutes && k + 1 < target->count && has_argument(source, target->args[k]))
                k++;
            VEC_PUSH(encoding->arena, &work, source->args[i]);
            VEC_PUSH(encoding->arena, &work, target->args[MIN(k, target->count - 1)]);
            k++;
        }
    }
}

static Queue *queue_for(Imitation *imitation, const Choice *choice, Term about,
                        uint32_t description, bool mentioned) {
    Arena *arena = imitation->encoding->arena;
    uint64_t fields[] = {description,
                         mentioned,
                         choice->kind,
                         choice->value->bits,
                         description == SAME_LIFE ? 0 : about->id,
                         description == SAME_SUBJECT ? 0 : choice->life};
    uint64_t key = hash_bytes(fields, sizeof fields);
    Queue *queue = map_get(&imitation->queues, key);
    if (!queue)
        map_put(arena, &imitation->queues, key, queue = ARENA_NEW(arena, Queue));
    return queue;
}

static bool take_unused(Imitation *imitation, const Choice *choice, Queue *queue) {
    while (queue->next < queue->values.count &&
           term_map_get(&imitation->taken, queue->values.items[queue->next]))
        queue->next++;
    return queue->next < queue->values.count &&
           assign(imitation, choice, queue->values.items[queue->next]);
}

static void guess(Imitation *imitation, const Choice *choice, Term about, bool mentioned) {
    if (take_unused(imitation, choice,
                    queue_for(imitation, choice, about, SAME_SUBJECT_AND_LIFE, mentioned)))
        return;
    // A use that the target has folded away most likely agreed with a branch before it.
    Term pinned = choice->life == LIFE_OPEN ? term_map_get(&imitation->pinned, about) : NULL;
    if (pinned && assign(imitation, choice, pinned))
        return;
    for (uint32_t attempt = 0; attempt < 2 * DESCRIPTION_COUNT; attempt++) {
        Term hinted = attempt == 2 * SAME_LIFE && choice->kind == CHOSEN_UNDEF
                          ? term_map_get(&imitation->hints, choice->value)
                          : NULL;
        if (hinted && assign(imitation, choice, hinted))
            return;
        Queue *queue = queue_for(imitation, choice, about, attempt / 2, mentioned ^ (attempt % 2));
        if (take_unused(imitation, choice, queue) ||
            (queue->values.count &&
             assign(imitation, choice,
                    queue->values.items[queue->repeated++ % queue->values.count])))
            return;
    }
    assign(imitation, choice, term_u64(imitation->encoding->terms, choice->value->bits, 0));
}

static Term put_value(void *context, Term original, Term rebuilt) {
    const Imitation *imitation = context;
    const Choice *choice = choice_of(imitation->encoding, original);
    return choice && choice->is_source
               ? imitation->values[choice - imitation->encoding->choices.items]
               : rebuilt;
}

const Term *imitate_target(Encoding *encoding, const bool *mentioned) {
    Imitation imitation = {.encoding = encoding,
                           .values = ARENA_ARRAY(encoding->arena, Term, encoding->choices.count)};
    unify(&imitation);
    for (uint32_t i = 0; i < encoding->choices.count; i++) {
        const Choice *choice = &encoding->choices.items[i];
        for (uint32_t description = 0; !choice->is_source && description < DESCRIPTION_COUNT;
             description++) {
            Queue *queue = queue_for(&imitation, choice, choice->about, description, mentioned[i]);
            VEC_PUSH(encoding->arena, &queue->values, choice->value);
        }
    }
    // A subject mentions only earlier choices. With those answered, it is often the target's term.
    TermMap cache = {0};
    for (uint32_t i = 0; i < encoding->choices.count; i++) {
        const Choice *choice = &encoding->choices.items[i];
        if (!choice->is_source)
            continue;
        Term about = term_rewrite(encoding->terms, &cache, choice->about, put_value, &imitation);
        if (!imitation.values[i])
            guess(&imitation, choice, about, mentioned[i]);
        if (choice->life == LIFE_PINNED)
            term_map_put(encoding->terms, &imitation.pinned, about, imitation.values[i]);
    }
    return imitation.values;
}
