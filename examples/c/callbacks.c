// A world inside another program, with that program's own selector, renderer and observer. It
// lets critters breed on one side only, and then shows them as letters.
#include <evosim/evosim.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Only those in the left half of the default grid may breed.
static evo_status pick_left(const evo_selection *selection, size_t *picks, size_t *picked,
                            void *user, evo_error *error)
{
    (void)user;
    double *x = calloc(selection->count + 1, sizeof *x);
    if (!x)
        return evo_error_set(error, EVO_NO_MEMORY, "out of memory");
    evo_status status = selection->read(selection, "x", x, error);
    *picked = 0;
    for (size_t i = 0; i < selection->count && *picked < selection->wanted; i++)
        if (x[i] < 32)
            picks[(*picked)++] = i;
    free(x);
    return status;
}

enum { COLUMNS = 64, LINES = 16 };

typedef struct screen {
    evo_frame frame;
    char letters[LINES][COLUMNS];
} screen;

static evo_status begin(const evo_frame *frame, double *scale, void *user, evo_error *error)
{
    (void)error;
    screen *s = user;
    s->frame = *frame;
    memset(s->letters, '.', sizeof s->letters);
    *scale = COLUMNS / frame->width;
    return EVO_OK;
}

static evo_status paint(evo_shape_type type, const evo_shape *shapes, size_t count, void *user,
                        evo_error *error)
{
    (void)type, (void)error;
    screen *s = user;
    for (const evo_shape *shape = shapes; shape < shapes + count; shape++) {
        double x = (shape->x - s->frame.left) / s->frame.width * COLUMNS;
        double y = (shape->y - s->frame.top) / s->frame.height * LINES;
        if (shape->id && x >= 0 && x < COLUMNS && y >= 0 && y < LINES)
            s->letters[(int)y][(int)x] = 'o';
    }
    return EVO_OK;
}

static evo_status announce(evo_world *world, const evo_event *events, size_t count, void *user,
                           evo_error *error)
{
    (void)world, (void)user, (void)error;
    for (size_t i = 0; i < count; i++)
        printf("step %" PRIu64 ": %s\n", events[i].step, events[i].text);
    return EVO_OK;
}

int main(void)
{
    screen screen;
    evo_error error;
    evo_config *config = NULL;
    evo_world *world = NULL;
    evo_selector *selector = NULL;
    evo_renderer *renderer = NULL;
    int failed = evo_config_create("critters", &config, &error)
                 || evo_world_create(config, /* seed */ 1, &world, &error)
                 || evo_selector_create_custom(pick_left, NULL, &selector, &error)
                 || evo_world_set_selector(world, selector, &error)
                 || evo_world_observe(world, EVO_EVENT_MILESTONE, announce, NULL, &error)
                 || evo_world_step(world, 1000, &error)
                 || evo_renderer_create(begin, paint, &screen, &renderer, &error)
                 || evo_world_draw(world, renderer, &error);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    } else {
        for (int y = 0; y < LINES; y++)
            printf("%.*s\n", COLUMNS, screen.letters[y]);
    }
    evo_renderer_destroy(renderer);
    evo_selector_destroy(selector);
    evo_world_destroy(world);
    evo_config_destroy(config);
    return failed;
}
