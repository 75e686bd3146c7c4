// The picture of the world, and the camera. Shapes pass through here on their way to the
// rasteriser, to be recoloured and to be remembered for picking.
#include "window.h"

enum { BATCH = 256, MOST_ZOOM = 4096 };

typedef struct drawing {
    app *app;
    const uint32_t *colours;
    size_t row; // of the last body, since the next is most often the one after
} drawing;

// Cells look alike only if each takes a whole number of pixels.
static double fitting_scale(const app *app)
{
    const evo_frame *frame = &app->session.frame;
    double margin = 2 * GAP * ui.scale;
    double scale = fmin((app->picture.width - margin) / frame->width,
                        (app->picture.height - margin) / frame->height);
    return scale >= 6 ? floor(scale) : fmax(scale, 1e-9);
}

// The camera stops where the frame's edge would come further in than a margin.
static double confine(double middle, double start, double length, double in_sight)
{
    double slack = fmax(length - 0.9 * in_sight, 0) / 2;
    return SDL_clamp(middle, start + length / 2 - slack, start + length / 2 + slack);
}

static void aim_camera(app *app)
{
    session *s = &app->session;
    camera *camera = &s->camera;
    camera->zoom = SDL_clamp(camera->zoom, 1, MOST_ZOOM);
    double scale = camera->zoom * fitting_scale(app);
    // A followed agent stays in the middle, even at the edge of the world.
    double reach = camera->zoom <= 1 ? INFINITY : camera->follows ? 0 : 1 / scale;
    camera->x = confine(camera->x, s->frame.left, s->frame.width, reach * app->picture.width);
    camera->y = confine(camera->y, s->frame.top, s->frame.height, reach * app->picture.height);
    s->view = (evo_view){camera->x, camera->y, scale};
    s->stale = true;
}

static void follow(app *app)
{
    session *s = &app->session;
    size_t row = s->camera.follows ? row_of(app, s->selection.id) : NO_ROW;
    if (row == NO_ROW)
        return;
    double *x = copy_column(world_of(app), NULL, "x", 1, NULL),
           *y = copy_column(world_of(app), NULL, "y", 1, NULL);
    if (x && y) {
        s->camera.x = x[row];
        s->camera.y = y[row];
        to_picture(app, &s->camera.x, &s->camera.y);
    }
    free(x);
    free(y);
}

static evo_status begin(const evo_frame *frame, double *scale, void *user, evo_error *error)
{
    app *app = ((drawing *)user)->app;
    app->session.frame = *frame;
    aim_camera(app);
    evo_status status = evo_renderer_set_view(app->picture.image, &app->session.view, error);
    return status ? status : evo_renderer_begin(app->picture.image, frame, scale, error);
}

static uint32_t colour_of(drawing *drawing, const evo_shape *shape)
{
    app *app = drawing->app;
    size_t next = drawing->row + 1;
    bool is_next = next < evo_world_population(world_of(app)) && living_ids(app)[next] == shape->id;
    drawing->row = is_next ? next : row_of(app, shape->id);
    return drawing->row == NO_ROW ? shape->colour : drawing->colours[drawing->row];
}

static body body_of(evo_shape_type type, const evo_shape *s)
{
    if (type != EVO_SHAPE_CELL && type != EVO_SHAPE_LINE)
        return (body){s->id, s->x, s->y, s->radius, s->colour, s->legend};
    float radius = fmaxf(fabsf(s->x2 - s->x), fabsf(s->y2 - s->y)) / 2;
    return (body){s->id, (s->x + s->x2) / 2, (s->y + s->y2) / 2, radius, s->colour, s->legend};
}

static evo_status paint(evo_shape_type type, const evo_shape *shapes, size_t count, void *user,
                        evo_error *error)
{
    drawing *drawing = user;
    session *s = &drawing->app->session;
    evo_status status = EVO_OK;
    for (size_t first = 0; first < count && !status; first += BATCH) {
        evo_shape batch[BATCH];
        body bodies[BATCH];
        size_t size = SDL_min(count - first, BATCH), found = 0;
        memcpy(batch, shapes + first, size * sizeof *batch);
        for (evo_shape *shape = batch; shape < batch + size; shape++) {
            if (!shape->id)
                continue;
            if (drawing->colours)
                shape->colour = colour_of(drawing, shape);
            bodies[found++] = body_of(type, shape);
            if (shape->id == s->selection.id)
                s->selection.body = bodies[found - 1];
        }
        evo_buffer_append(&s->bodies, bodies, found * sizeof *bodies);
        status = evo_renderer_paint(drawing->app->picture.image, type, batch, size, error);
    }
    return status;
}

// Light on dark, so that it shows against any ground.
static void mark_selection(app *app)
{
    const session *s = &app->session;
    const body *body = &s->selection.body;
    float point = (float)(ui.scale / s->view.scale);
    float radius = fmaxf(body->radius, 3 * point) + 6 * point;
    const evo_shape rings[] = {
        {body->x, body->y, .radius = radius + point, .width = 4 * point, .colour = 0x40000000},
        {body->x, body->y, .radius = radius, .width = 2 * point, .colour = 0xffffff},
    };
    if (s->selection.id && row_of(app, s->selection.id) != NO_ROW)
        evo_renderer_paint(app->picture.image, EVO_SHAPE_RING, rings, COUNT(rings), NULL);
}

static void draw_picture(app *app)
{
    session *s = &app->session;
    follow(app);
    drawing drawing = {app, living_ids(app) ? choose_colours(app) : NULL, NO_ROW};
    evo_renderer *filter;
    evo_error error = {0};
    s->bodies.size = 0;
    if (!evo_renderer_create(begin, paint, &drawing, &filter, &error)) {
        evo_world_draw(world_of(app), filter, &error);
        evo_renderer_destroy(filter);
    }
    SDL_strlcpy(s->why_blank, error.message, sizeof s->why_blank);
    if (!error.status && s->view.scale > 0) {
        paint_effects(app);
        mark_selection(app);
        canvas_upload(&app->picture);
    }
    s->stale = false;
}

SDL_Rect visible_part(const app *app)
{
    const session *s = &app->session;
    double width = app->picture.width, height = app->picture.height, scale = s->view.scale;
    double left = width / 2 + (s->frame.left - s->view.x) * scale;
    double top = height / 2 + (s->frame.top - s->view.y) * scale;
    double right = left + s->frame.width * scale, bottom = top + s->frame.height * scale;
    SDL_Rect part = {.x = (int)lround(SDL_clamp(left, 0, width)),
                     .y = (int)lround(SDL_clamp(top, 0, height))};
    part.w = (int)lround(SDL_clamp(right, 0, width)) - part.x;
    part.h = (int)lround(SDL_clamp(bottom, 0, height)) - part.y;
    return part;
}

void show_picture(app *app)
{
    session *s = &app->session;
    SDL_Rect stage = pixels_of(app->stage);
    bool resized = stage.w != app->picture.width || stage.h != app->picture.height;
    if (resized)
        stop_recording(app);
    if (!canvas_fit(&app->picture, app->stage))
        return;
    // The steps between a keyframe and where the user wants to be would only flicker past.
    bool is_returning = s->target <= s->timeline.end && s->target > time_now(app);
    if (resized || (s->stale && !is_returning))
        draw_picture(app);
    if (s->why_blank[0]) {
        ui_paragraph(middle_of(app->stage, 400, 4 * LINE), PLAIN | CENTRED, DIM, s->why_blank);
        return;
    }
    SDL_Rect part = visible_part(app), place = {stage.x + part.x, stage.y + part.y, part.w, part.h};
    box edge = {(float)place.x / ui.scale, (float)place.y / ui.scale, (float)place.w / ui.scale,
                (float)place.h / ui.scale};
    ui_fill(inset(edge, -1, -1), RAISED);
    SDL_RenderCopy(ui.renderer, app->picture.texture, &part, &place);
    film_frame(app);
}

void place_under(const app *app, SDL_FPoint point, double *x, double *y)
{
    const evo_view *view = &app->session.view;
    *x = view->x + (point.x - app->stage.x - app->stage.width / 2) * ui.scale / view->scale;
    *y = view->y + (point.y - app->stage.y - app->stage.height / 2) * ui.scale / view->scale;
}

SDL_FPoint point_of(const app *app, double x, double y)
{
    const evo_view *view = &app->session.view;
    double scale = view->scale / ui.scale;
    return (SDL_FPoint){app->stage.x + app->stage.width / 2 + (float)((x - view->x) * scale),
                        app->stage.y + app->stage.height / 2 + (float)((y - view->y) * scale)};
}

void pan(app *app, float across, float down)
{
    session *s = &app->session;
    if (s->view.scale == 0 || (across == 0 && down == 0))
        return;
    s->camera.x -= across * ui.scale / s->view.scale;
    s->camera.y -= down * ui.scale / s->view.scale;
    s->camera.follows = false;
    aim_camera(app);
}

void zoom(app *app, double factor, SDL_FPoint about)
{
    camera *camera = &app->session.camera;
    if (app->session.view.scale == 0)
        return;
    double x, y, wanted = SDL_clamp(camera->zoom * factor, 1, MOST_ZOOM);
    place_under(app, about, &x, &y);
    camera->x = x + (camera->x - x) * camera->zoom / wanted;
    camera->y = y + (camera->y - y) * camera->zoom / wanted;
    camera->zoom = wanted < 1.01 ? 1 : wanted;
    aim_camera(app);
}

void show_all(app *app)
{
    app->session.camera = (camera){0};
    app->session.stale = true;
}
