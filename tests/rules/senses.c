// What the senses find, beside a search through every pair.
#if !defined GRID && !defined PLANE
#define PLANE 23, 17, EVO_WRAPPED
#endif
#define PARAMS(PARAM, FIXED)                          \
    FIXED(int, founders, 150, 0, 1e6, "Of each kind") \
    PARAM(float, reach, 3, 0, 1000, "Of every sense")
#define KINDS(KIND) \
    KIND(red, c->params.founders, 0, 0xff0000) KIND(blue, c->params.founders, 0, 0xff)
#define FIELDS(FIELD)                                           \
    FIELD(int, near, 0, 0, 1e9, "How many are within reach")    \
    FIELD(int, beside, 0, 0, 1e9, "How many share its cell")    \
    FIELD(int, nearest, 0, 0, 1e9, "The nearest blue's id")     \
    FIELD(int, third, 0, 0, 1e9, "The third nearest's id")      \
    FIELD(float, centre, 0, -999, 999, "The crowd's, leftward") \
    FIELD(float, bearing, 0, -4, 4, "Of the nearest blue")      \
    FIELD(float, eye, 0, 0, 1, "The sector to its left")        \
    FIELD(float, ray, 0, 0, 999, "The ground on the ray to its left")
#define LAYERS(LAYER) LAYER(int, ground, 0, 999, 0x808080, "Its y, plus 1")
#include <evosim/rules.h>

static void lay(evo_ctx *c, cell *here)
{
    (void)c;
    here->ground = here->y + 1;
}

static void wander(evo_ctx *c, agent *me)
{
    (void)me;
    evo_turn(c, 1);
    evo_forward(c, 2);
}

static void look(evo_ctx *c, agent *me)
{
    me->near = me->beside = 0;
    EVO_NEAR (c, other, c->params.reach)
        me->near++;
    EVO_IN_CELL (c, other, evo_here(c))
        me->beside++;
    agent nearest = evo_nearest(c, blue, c->params.reach), few[3];
    me->nearest = (int)nearest.id;
    me->bearing = evo_bearing(&nearest);
    me->third = evo_nearest_few(c, EVO_ANY, c->params.reach, few, 3) == 3 ? (int)few[2].id : 0;
    me->centre = evo_crowd_around(c, EVO_ANY, c->params.reach).left;
    float eyes[5], rays[3];
    evo_sectors(c, EVO_ANY, c->params.reach, eyes);
    evo_rays(c, ground, 1, EVO_PI, rays);
    me->eye = eyes[1];
    me->ray = rays[0];
}

EVO_WORLD(stage, "Agents look around, move, and look again")
{
    EVO_LAY(lay);
    EVO_EACH(look);
    EVO_EACH(wander);
    EVO_EACH(look);
}

#include "stage.h"

#include <stdlib.h>

typedef struct scene {
    size_t count;
    double width, height, reach;
    const double *x, *y, *kind, *id, *hx, *hy;
} scene;

static double gap(double from, double to, double side)
{
    double way = (float)((float)to - (float)from);
    return EVOI_WRAPS && 2 * fabs(way) > side ? way - copysign(side, way) : way;
}

static scene scene_of(const evo_world *made)
{
    scene s = {evo_world_population(made),
               (double)evo_world_grid(made, "cells").width,
               (double)evo_world_grid(made, "cells").height,
               strtod(evo_world_get(made, "reach"), NULL),
               column_of(made, NULL, "x"),
               column_of(made, NULL, "y"),
               column_of(made, NULL, "kind"),
               .id = column_of(made, NULL, "id")};
#ifdef GRID
    static double hx[40000], hy[40000];
    const double *heading = column_of(made, NULL, "heading");
    for (size_t i = 0; i < s.count; i++) {
        hx[i] = (heading[i] == 1) - (heading[i] == 3);
        hy[i] = (heading[i] == 2) - (heading[i] == 0);
    }
    s.hx = hx, s.hy = hy;
#else
    s.hx = column_of(made, NULL, "heading_x"), s.hy = column_of(made, NULL, "heading_y");
#endif
    return s;
}

enum { NEAR, BESIDE, NEAREST, THIRD, CENTRE, BEARING, EYE, RAY, FINDINGS };

static void search(const scene *s, size_t me, double *found)
{
    double best = INFINITY, three[3][2] = {{INFINITY, 0}, {INFINITY, 0}, {INFINITY, 0}};
    for (size_t i = 0; i < s->count; i++) {
        float dx = (float)gap(s->x[me], s->x[i], s->width),
              dy = (float)gap(s->y[me], s->y[i], s->height);
        found[BESIDE] += i != me && (int)s->x[i] == (int)s->x[me] && (int)s->y[i] == (int)s->y[me];
        if (i == me || dx * dx + dy * dy > (float)s->reach * (float)s->reach)
            continue;
        double distance = sqrtf(dx * dx + dy * dy), left = dx * s->hy[me] - dy * s->hx[me];
        double bearing = atan2(left + 0.0, dx * s->hx[me] + dy * s->hy[me] + 0.0);
        found[CENTRE] += (left - found[CENTRE]) / ++found[NEAR];
        if (s->kind[i] == blue && distance < best)
            best = distance, found[NEAREST] = s->id[i], found[BEARING] = bearing;
        if (fabs(bearing - 0.4 * EVO_PI) < 0.2 * EVO_PI)
            found[EYE] = fmax(found[EYE], 1 - distance / s->reach);
        for (size_t k = 3; k-- > 0 && distance < three[k][0];) {
            if (k < 2)
                memcpy(three[k + 1], three[k], sizeof *three);
            three[k][0] = distance, three[k][1] = s->id[i];
        }
    }
    found[THIRD] = three[2][1];
    double x = s->x[me] + s->hy[me], y = s->y[me] - s->hx[me];
    bool inside = x >= 0 && x < s->width && y >= 0 && y < s->height;
    found[RAY] = inside || EVOI_WRAPS ? floor(fmod(y + s->height, s->height)) + 1 : 0;
}

static void assert_senses_agree(const char *settings, size_t stride)
{
    static const char *const names[] = {"near",   "beside",  "nearest", "third",
                                        "centre", "bearing", "eye",     "ray"};
    const evo_world *made = stage(settings, 2);
    scene s = scene_of(made);
    const double *sensed[FINDINGS];
    for (size_t i = 0; i < FINDINGS; i++)
        sensed[i] = column_of(made, NULL, names[i]);
    for (size_t me = 0; me < s.count; me += stride) {
        double found[FINDINGS] = {0};
        search(&s, me, found);
        for (size_t i = 0; i < FINDINGS; i++)
            assert_quietly(fabs(sensed[i][me] - found[i]) < 1e-4, "%s: row %zu has %s %g, not %g",
                           settings, me, names[i], sensed[i][me], found[i]);
    }
}

START_TEST(senses_find_what_a_search_of_every_pair_does)
{
    assert_senses_agree("reach=3", 1);
    ck_assert(mean_of(stage("reach=3", 1), "near") > 10);
    assert_senses_agree("reach=0.5", 1);
    assert_senses_agree("reach=11", 1);
    assert_senses_agree("reach=1000", 1);
    assert_senses_agree("founders=1", 1);
    assert_senses_agree("founders=20 width=1 height=2", 1);
    assert_senses_agree("founders=20 width=3000 height=1 reach=200", 1);
}
END_TEST

START_TEST(rows_that_are_sorted_by_place_find_the_same)
{
    assert_senses_agree("founders=9000 width=300 height=200 reach=2", 97);
}
END_TEST

START_TEST(senses_do_not_depend_on_the_order_of_neighbours)
{
    assert_ok(check_stage("founders=200", 5));
}
END_TEST

TESTS(senses_find_what_a_search_of_every_pair_does, rows_that_are_sorted_by_place_find_the_same,
      senses_do_not_depend_on_the_order_of_neighbours)
