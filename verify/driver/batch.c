// Each worker takes the next file that nobody has, reads it, and claims its functions a few at a
// time. When no such file is left, it joins one that still has unclaimed functions. The caller
// holds back results that arrive early.
#include "verify/driver/batch.h"

#include "verify/driver/unit.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { LARGEST_EXTERNAL_BATCH = 64 };

typedef struct {
    _Atomic uint32_t claimed;
    _Atomic uint32_t count; // of items, plus one; 0 until the file has been read
} Claims;

typedef struct {
    _Atomic uint32_t next_input;
    Claims inputs[];
} Queue;

// A worker's place, which survives it.
typedef struct {
    bool has_input;
    bool reading;
    uint32_t input;
    uint32_t next; // it has claimed the items from `next` to `end`
    uint32_t end;
    uint32_t joined; // the inputs before this one have no work left for it
} Place;

typedef enum { MESSAGE_COUNT, MESSAGE_UNREADABLE, MESSAGE_RESULT, MESSAGE_LAST_RESULT } MessageKind;

typedef struct {
    MessageKind kind;
    uint32_t input;
    uint32_t item; // or the count
    Verdict verdict;
    Relaxation known_class;
    size_t size; // of the text that follows
} Message;

typedef struct {
    Buffer messages;
    bool done;
} HeldItem;

typedef struct {
    bool known;
    uint32_t count;
    HeldItem *items;
    const char *error;
    const Buffer *contents[2];
} HeldInput;

typedef struct {
    const BatchSpec *spec;
    Arena arena;
    Queue *queue;
    Stats *stats; // one for each worker
    uint32_t jobs;
    HeldInput *held;
    uint32_t next_input; // to deliver
    uint32_t next_item;
} Batch;

// ---- In a worker

typedef struct {
    const Batch *batch;
    Worker *worker;
    Place *place;
    CheckSettings settings;
    Unit unit;
    Buffer out;
} Shift;

static void begin_message(Shift *shift) {
    shift->out.length = 0;
    buffer_write(&shift->out, &(Message){0}, sizeof(Message));
}

static void send_message(Shift *shift, Message message) {
    message.input = shift->place->input;
    message.size = shift->out.length - sizeof message;
    memcpy(shift->out.data, &message, sizeof message);
    worker_send(shift->worker, shift->out.data, shift->out.length);
}

static void send_result(void *context, const CheckResult *result) {
    Shift *shift = context;
    const BatchSpec *spec = shift->batch->spec;
    Place *place = shift->place;
    begin_message(shift);
    Origin origin = {&spec->inputs[place->input], shift->unit.items.items[place->next].name};
    spec->render(spec->context, &shift->out, &origin, result);
    send_message(shift, (Message){.kind = result->is_last ? MESSAGE_LAST_RESULT : MESSAGE_RESULT,
                                  .item = place->next,
                                  .verdict = result->outcome.answer.verdict,
                                  .known_class = result->outcome.known_class});
    place->next += result->is_last;
}

static bool read_input(Shift *shift) {
    const BatchSpec *spec = shift->batch->spec;
    Place *place = shift->place;
    const BatchInput *input = &spec->inputs[place->input];
    Watch *watch = shift->settings.watch;
    begin_message(shift);
    bool loaded = false;
    if (place->reading) {
        buffer_printf(&shift->out, "%s: the reader ", input->path);
        process_describe(&shift->out, &watch->loss);
        watch_print_frames(&shift->out, watch);
        watch->losses = 0;
    } else {
        place->reading = true;
        loaded = unit_load(&shift->unit, spec, input, shift->batch->held[place->input].contents,
                           &shift->out);
    }
    place->reading = false;
    uint32_t count = loaded ? shift->unit.items.count : 0;
    send_message(shift,
                 (Message){.kind = loaded ? MESSAGE_COUNT : MESSAGE_UNREADABLE, .item = count});
    shift->batch->queue->inputs[place->input].count = count + 1;
    return loaded;
}

static bool claim_items(Shift *shift) {
    const Subject *subject = shift->batch->spec->subject;
    uint32_t count = shift->unit.items.count, wanted = 1;
    // What a program makes of a function may depend on its batch, which so must not on the jobs.
    if (subject && subject_is_external(subject))
        wanted = MIN(LARGEST_EXTERNAL_BATCH, count / 4 + 16);
    Place *place = shift->place;
    place->next = atomic_fetch_add(&shift->batch->queue->inputs[place->input].claimed, wanted);
    place->end = MIN(place->next + wanted, count);
    return place->next < place->end;
}

static void check_claimed(Shift *shift) {
    const Subject *subject = shift->batch->spec->subject;
    const Place *place = shift->place;
    const UnitItem *items = shift->unit.items.items + place->next;
    if (!subject) {
        Transformed target =
            shift->settings.watch->losses ? (Transformed){0} : unit_target(&shift->unit, items);
        check_pair(&shift->settings, items->source, target, send_result, shift);
        return;
    }
    Function *functions[LARGEST_EXTERNAL_BATCH];
    uint32_t count = place->end - place->next;
    for (uint32_t i = 0; i < count; i++)
        functions[i] = items[i].source;
    check_functions(subject, &shift->settings, functions, count, send_result, shift);
}

static bool claim_input(Shift *shift) {
    Queue *queue = shift->batch->queue;
    Place *place = shift->place;
    uint32_t count = shift->batch->spec->input_count;
    place->input = atomic_fetch_add(&queue->next_input, 1);
    for (; place->input >= count && place->joined < count; place->joined++) {
        const Claims *claims = &queue->inputs[place->joined];
        if (!claims->count || claims->claimed < claims->count - 1)
            place->input = place->joined;
    }
    return place->input < count;
}

static void work(void *context, Worker *worker) {
    const Batch *batch = context;
    Shift shift = {.batch = batch,
                   .worker = worker,
                   .place = worker_state(worker),
                   .settings = batch->spec->check};
    shift.settings.watch = worker_watch(worker);
    shift.settings.stats = batch->stats ? &batch->stats[worker_index(worker)] : NULL;
    Place *place = shift.place;
    for (; place->has_input || claim_input(&shift); place->has_input = false) {
        place->has_input = true;
        unit_free(&shift.unit);
        if (read_input(&shift))
            while (place->next < place->end || claim_items(&shift))
                check_claimed(&shift);
        place->next = place->end = 0;
    }
}

// ---- In the caller

static void deliver_item(Batch *batch, Buffer *messages) {
    for (size_t at = 0; at < messages->length;) {
        Message message;
        memcpy(&message, messages->data + at, sizeof message);
        at += sizeof message;
        batch->spec->deliver(batch->spec->context,
                             &(BatchResult){message.verdict, message.known_class,
                                            messages->data + at, message.size});
        at += message.size;
    }
    buffer_free(messages);
}

// With `all`, passes over what is missing.
static void deliver_ready(Batch *batch, bool all) {
    const BatchSpec *spec = batch->spec;
    for (; batch->next_input < spec->input_count; batch->next_input++, batch->next_item = 0) {
        HeldInput *input = &batch->held[batch->next_input];
        if (!input->known && !all)
            return;
        for (; batch->next_item < input->count; batch->next_item++) {
            HeldItem *item = &input->items[batch->next_item];
            deliver_item(batch, &item->messages);
            if (!item->done && !all && !input->error)
                return;
        }
        if (input->error)
            spec->unreadable(spec->context, &spec->inputs[batch->next_input], input->error);
    }
}

static void receive(void *context, const char *bytes, size_t size) {
    Batch *batch = context;
    Message message;
    memcpy(&message, bytes, sizeof message);
    HeldInput *input = &batch->held[message.input];
    if (message.input < batch->next_input)
        return;
    if (message.kind == MESSAGE_UNREADABLE) {
        input->error = arena_strndup(&batch->arena, bytes + sizeof message, message.size);
    } else if (message.kind == MESSAGE_COUNT && !input->known) {
        input->count = message.item;
        input->items = ARENA_ARRAY(&batch->arena, HeldItem, input->count);
    } else if (message.kind != MESSAGE_COUNT && message.item < input->count) {
        buffer_write(&input->items[message.item].messages, bytes, size);
        input->items[message.item].done = message.kind == MESSAGE_LAST_RESULT;
    }
    input->known = true;
    deliver_ready(batch, false);
}

static bool tick(void *context) {
    const Batch *batch = context;
    const BatchSpec *spec = batch->spec;
    return batch->next_input < spec->input_count &&
           (!spec->tick || spec->tick(spec->context, batch->next_input));
}

// Standard input and pipes can be read only once, and several workers may need them.
static const Buffer *read_if_stream(Batch *batch, const char *path) {
    struct stat status;
    if (!path || (strcmp(path, "-") != 0 && (stat(path, &status) != 0 || S_ISREG(status.st_mode))))
        return NULL;
    Buffer *contents = ARENA_NEW(&batch->arena, Buffer), error = {0};
    if (!file_read(path, contents, &error)) {
        buffer_free(contents);
        contents = NULL;
    }
    buffer_free(&error);
    return contents;
}

int batch_run(const BatchSpec *spec) {
    Batch batch = {.spec = spec, .jobs = spec->jobs ? spec->jobs : pool_default_jobs()};
    size_t queue_size = sizeof(Queue) + spec->input_count * sizeof(Claims),
           stats_size = batch.jobs * sizeof(Stats);
    batch.queue = shared_memory_new(queue_size);
    batch.stats = spec->check.stats ? shared_memory_new(stats_size) : NULL;
    batch.held = ARENA_ARRAY(&batch.arena, HeldInput, spec->input_count);
    for (uint32_t i = 0; i < spec->input_count; i++) {
        batch.held[i].contents[0] = read_if_stream(&batch, spec->inputs[i].path);
        batch.held[i].contents[1] = read_if_stream(&batch, spec->inputs[i].target_path);
    }
    int status = pool_run(&(PoolSpec){.jobs = batch.jobs,
                                      .memory_limit = spec->memory_limit,
                                      .shared_queue = true,
                                      .state_size = sizeof(Place),
                                      .context = &batch,
                                      .work = work,
                                      .receive = receive,
                                      .tick = tick});
    deliver_ready(&batch, true);
    for (uint32_t i = 0; batch.stats && i < batch.jobs; i++)
        for (uint32_t k = 0; k < batch.stats[i].count; k++)
            stats_add(spec->check.stats, batch.stats[i].counters[k].name,
                      batch.stats[i].counters[k].count);
    for (uint32_t i = 0; i < 2 * spec->input_count; i++)
        if (batch.held[i / 2].contents[i % 2])
            buffer_free((Buffer *)batch.held[i / 2].contents[i % 2]);
    if (batch.stats)
        shared_memory_free(batch.stats, stats_size);
    shared_memory_free(batch.queue, queue_size);
    arena_free(&batch.arena);
    return status;
}
