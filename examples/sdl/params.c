// The control for one parameter or argument, made from its declaration.
#include "ui.h"

#include <math.h>
#include <stdlib.h>

enum { VALUE_WIDTH = 88, MOST_TIMES_DEFAULT = 50 };

// A declared range is what is safe, and may be a million times what is useful. So a slider is
// finest near the default and stops at some multiple of it. The field takes the whole range.
typedef struct scale {
    double min, unit, length;
} scale;

static scale scale_of(const evo_param *param)
{
    double range = param->max - param->min, usual = param->initial - param->min;
    if (!(usual > 0))
        usual = range > 100 ? 20 : range;
    if (usual >= range / 5)
        return (scale){param->min, 0, range};
    double reach = range <= 1 ? range : fmin(range, MOST_TIMES_DEFAULT * usual);
    return (scale){param->min, usual / 4, log1p(4 * reach / usual)};
}

static const char *slide(box area, const evo_param *param, const char *value)
{
    char *end;
    double number = strtod(value, &end);
    scale s = scale_of(param);
    double share = (s.unit > 0 ? log1p((number - s.min) / s.unit) : number - s.min) / s.length;
    share = end == value ? NAN : share;
    if (!ui_slider(param, area, &share))
        return NULL;
    double slid = s.min + (s.unit > 0 ? s.unit * expm1(share * s.length) : share * s.length);
    slid = strtod(format("%.3g", slid), NULL);
    slid = param->type == EVO_INTEGER ? round(slid) : slid;
    slid = SDL_clamp(slid, param->min, param->max);
    return end == value || slid != number ? format("%.15g", slid) : NULL;
}

static const char *choose(box area, const evo_param *param, const char *value)
{
    static const char *const flags[] = {"false", "true", NULL};
    const char *const *choices = param->type == EVO_FLAG ? flags : param->choices;
    int picked = ui_menu_button(param, area, value, listed_name, choices);
    return picked < 0 ? NULL : choices[picked];
}

const char *ui_param(box area, const evo_param *param, const char *value)
{
    bool is_number = param->type == EVO_INTEGER || param->type == EVO_REAL;
    const char *help = param->help ? param->help : "";
    if (ui_over(area) || ui.held == param)
        SDL_utf8strlcpy(ui.hint,
                        is_number ? format("%s (%s to %s)", help, number_text(param->min),
                                           number_text(param->max))
                                  : help,
                        sizeof ui.hint);
    box top = is_number ? cut_top(&area, 22, 0) : middle_of(area, area.width, 24);
    box control = cut_right(&top, is_number ? VALUE_WIDTH : floorf(area.width / 2), GAP);
    ui_text(top, PLAIN, BRIGHT, spoken(param->name));
    if (param->type == EVO_FLAG || param->type == EVO_CHOICE)
        return choose(control, param, value);

    char *end;
    double number = strtod(value, &end);
    bool is_set = is_number && end != value;
    const char *shown = is_set && strlen(value) > 10 ? format("%.6g", number) : value;
    const char *typed = ui_field(&param->help, control, shown, PLAIN | RIGHT,
                                 is_set && number != param->initial ? ACCENT : DIM);
    const char *slid =
        is_number && param->max > param->min ? slide(cut_top(&area, 16, 0), param, value) : NULL;
    return typed && strcmp(typed, shown) != 0 ? typed : slid;
}
