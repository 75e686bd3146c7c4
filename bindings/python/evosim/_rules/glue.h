// Between translated rules and the engine: their names, their failures and what they print.
// It comes after rules.h. The world runs without Python, unless it has methods on NumPy columns.
#ifndef EVOPY_GLUE_H
#define EVOPY_GLUE_H

#include "arithmetic.h"

// A check that fails skips the rest of its rule.
#define EVOPY_BEGIN      \
    int evopy_check = 0; \
    double evopy_number = 0;
#define EVOPY_CHECK(holds, check, number) \
    if (EVOI_SELDOM(!(holds))) {          \
        evopy_check = (check);            \
        evopy_number = (double)(number);  \
        goto evopy_failed;                \
    }

EVOI_INLINE double evopy_random(evo_ctx *c)
{
    return (double)(int64_t)(evo_bits(c) >> 11) * 0x1p-53;
}

static inline double evopy_age(evo_ctx *c, const agent *me)
{
    return evo_age(me);
}

// Whether an agent has asked for children. It is a hidden column if several rules may ask.
#ifdef EVOPY_RULES_BREED
#define EVOPY_HAS_BRED (me->gift_asked)
#else
#define EVOPY_HAS_BRED evopy_has_bred
#endif

// Notes which call of `breed` an agent made, where that decides what its children get.
#ifdef EVOPY_CALLS_DIFFER
#define EVOPY_GIVE(parent, call) ((parent).gift_from = (call))
#else
#define EVOPY_GIVE(parent, call) ((void)0)
#endif

#if EVO_ON_HOST

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define EVOPY_STATE ((world *)c->frame.state)

// Python fills this in. Each finds its model through the step.
struct {
    void (*define)(evo_model_def *definition);
    void (*phase)(evo_step *step, size_t index);
    void (*print)(evo_step *step, const int64_t *records, size_t count);
    void (*fault)(evo_step *step, size_t check, uint64_t who, double number);
} evopy_python;

// An agent's id, that of a child's parent, or the number of a cell.
EVOI_INLINE uint64_t evopy_who(const evo_ctx *c)
{
#ifdef EVOI_SPACE
    if (c->author == EVOI_NOBODY)
        return (uint64_t)evo_here(c);
#endif
    return EVOI_IN(EVOI_FROM, uint64_t, EVOI_ID)[c->author];
}

static void evopy_lock(evopy_log *log)
{
    while (__atomic_test_and_set(&log->lock, __ATOMIC_ACQUIRE))
        continue;
}

static __attribute__((noinline, cold, unused)) void evopy_note_failure(evopy_log *log, uint64_t who,
                                                                       int check, double number)
{
    evopy_lock(log);
    if (!log->failed || who < log->who) {
        log->who = who;
        log->check = check;
        log->number = number;
    }
    __atomic_store_n(&log->failed, true, __ATOMIC_RELAXED);
    __atomic_clear(&log->lock, __ATOMIC_RELEASE);
}

EVOI_INLINE void evopy_fail(const evo_ctx *c, int check, double number)
{
    evopy_note_failure(&EVOPY_STATE->evopy_log, evopy_who(c), check, number);
}

// A formula may also be worked out while the phases are listed, when there is no state.
EVOI_INLINE void evopy_fail_formula(const evo_ctx *c, int check, double number, const char *where)
{
    if (c->frame.plan)
        evo_error_set(&((evoi_plan *)c->frame.plan)->refusal, EVO_INVALID,
                      "with these parameters, %s is not a finite number", where);
    else
        evopy_fail(c, check, number);
}

// Once one agent has failed, or if the phase is to be made again, others need not run to the limit.
EVOI_INLINE bool evopy_is_futile(const evo_ctx *c, int turns)
{
    return turns % 1024 == 1023
           && (c->flags & EVOI_LACKS_INDEX
               || __atomic_load_n(&EVOPY_STATE->evopy_log.failed, __ATOMIC_RELAXED));
}

static __attribute__((noinline, unused)) void evopy_note_word(evopy_log *log, uint64_t who,
                                                              int64_t word)
{
    evopy_lock(log);
    if (log->count == log->room) {
        void *larger = realloc(log->records, (2 * log->room + 64) * sizeof *log->records);
        log->lacks_memory |= !larger;
        log->records = larger ? larger : log->records;
        log->room += larger ? log->room + 64 : 0;
    }
    if (log->count < log->room) {
        log->records[log->count][0] = (int64_t)who;
        log->records[log->count++][1] = word;
    }
    __atomic_clear(&log->lock, __ATOMIC_RELEASE);
}

EVOI_INLINE void evopy_print(const evo_ctx *c, int64_t word)
{
    evopy_note_word(&EVOPY_STATE->evopy_log, evopy_who(c), word);
}

static void evopy_audit(evo_step *step, const char *phase, bool stands)
{
    evopy_log *log = &((world *)evo_step_state(step))->evopy_log;
    if (!log->failed && !log->room && !log->lacks_memory)
        return;
    size_t shown = 0; // as if the agents had taken turns, up to the one that failed
    for (size_t i = 0; i < log->count; i++) {
        memmove(log->records[shown], log->records[i], sizeof *log->records);
        shown += !log->failed || (uint64_t)log->records[shown][0] <= log->who;
    }
    if (log->lacks_memory)
        evo_step_fail(step, EVO_NO_MEMORY, "the rule %s printed more than fits in memory", phase);
    else if (stands && shown && evopy_python.print)
        evopy_python.print(step, *log->records, shown);
    if (stands && log->failed && evopy_python.fault)
        evopy_python.fault(step, (size_t)log->check, log->who, log->number);
    if (stands && log->failed)
        evo_step_fail(step, EVO_CALLBACK, "the rule %s raised an exception for %" PRIu64, phase,
                      log->who);
    free(log->records);
    memset(log, 0, sizeof *log);
}

static inline void evopy_run_phase(evo_step *step, size_t index)
{
    if (evopy_python.phase)
        evopy_python.phase(step, index);
    else
        evo_step_fail(step, EVO_CALLBACK, "this world has a phase that needs Python");
}

// Names the phase, or the two, that the statement before it listed.
#define EVOPY_NAME(text, listed)                                                  \
    EVOI_PLAN(for (uint32_t i = evoi_p->count - (listed); i < evoi_p->count; i++) \
                  evoi_p->phases[i % EVOI_MOST_PHASES]                            \
                      .name = (text))

static inline evo_status evopy_read_list(const char *name, evo_list texts, evo_param_type type,
                                         int64_t *count, double *items, evo_error *error)
{
    static const char *const expected[] = {"whole numbers", "numbers", "true or false"};
    for (*count = 0; (size_t)*count < texts.count; ++*count) {
        const char *text = texts.items[*count];
        evo_error wrong = {0};
        evo_json *json = NULL;
        char array[128]; // one that is cut short lacks its bracket, and is refused
        snprintf(array, sizeof array, "[%s]", text);
        if (!evo_json_parse(array, strlen(array), name, &json, &wrong)) {
            evo_node item = evo_node_at(evo_json_root(json, &wrong), 0);
            items[*count] = type == EVO_FLAG ? evo_node_flag(item)
                            : type == EVO_REAL
                                ? evo_node_real(item, -DBL_MAX, DBL_MAX)
                                : (double)evo_node_integer(item, -(1LL << 53), 1LL << 53);
        }
        evo_json_destroy(json);
        if (wrong.status)
            return evo_error_set(error, EVO_INVALID, "%s has the item '%s'; expected %s", name,
                                 text, expected[type]);
    }
    return EVO_OK;
}

// Each stands in for the parameter of its name, or is added. `room` is for them all.
static inline void evopy_define_params(evo_model_def *definition, const evo_param *given,
                                       size_t count, evo_param *room)
{
    const evo_param *known = definition->params.items;
    size_t total = definition->params.count;
    for (size_t i = 0; i < total; i++)
        room[i] = known[i];
    for (const evo_param *param = given; param < given + count; param++) {
        size_t at = 0;
        while (at < total && strcmp(room[at].name, param->name) != 0)
            at++;
        total += at == total;
        room[at] = *param;
    }
    definition->params = (evo_array){room, total, sizeof *room};
}

// Makes a column one that means nothing between steps, which users neither see nor edit.
static inline void evopy_hide(evo_model_def *definition, const char *name)
{
    evo_define_column(definition, name, EVO_SCRATCH, NULL);
    evo_command *edit = (evo_command *)definition->commands.items;
    while (strcmp(edit->name, "edit") != 0)
        edit++;
    evo_param *arguments = (evo_param *)edit->arguments.items;
    size_t kept = 0;
    for (size_t i = 0; i < edit->arguments.count; i++)
        if (strcmp(arguments[i].name, name) != 0)
            arguments[kept++] = arguments[i];
    edit->arguments.count = kept;
}

static const char *evopy_plain(const char *name)
{
    return strncmp(name, "py_", 3) == 0 ? name + 3 : name;
}

// The engine keeps `items`, which are the same each time.
static evo_status evopy_add_rules(evo_registry *registry, const evoi_declarations *declarations,
                                  evo_error *error)
{
    static evoi_item items[sizeof evoi_items / sizeof *evoi_items];
    for (size_t i = 0; i < declarations->item_count; i++) {
        evoi_item item = declarations->items[i];
        item.name = evopy_plain(item.name);
#ifdef EVOPY_MEMORY
        item.name = item.role == EVOI_A_MEMORY ? EVOPY_MEMORY : item.name;
#endif
        items[i] = item;
    }
    evoi_declarations plain = *declarations;
    plain.name = evopy_plain(plain.name);
    plain.items = items;
    return evo_registry_add_rules(registry, &plain, error);
}
#define evo_registry_add_rules evopy_add_rules

#else

#define evopy_fail(c, check, number) ((c)->flags |= EVOI_TOO_MANY_NOTES)
#define evopy_fail_formula(c, check, number, where) evopy_fail(c, check, number)
#define evopy_is_futile(c, turns) ((c)->flags & (EVOI_TOO_MANY_NOTES | EVOI_LACKS_INDEX))
#define evopy_print(c, word) ((void)0)
#define EVOPY_NAME(text, listed) ((void)0)

#endif
#endif
