// The window, boxes on it, and flat shapes.
#include "ui.h"

#include <math.h>

enum { DISC_SIDE = 32, SKETCHES = 4 };

struct ui ui;

static const char *font_path;
static SDL_Texture *disc; // whose quarters are rounded corners
static canvas sketches[SKETCHES], *sketching;

static evo_status blame_sdl(const char *what, evo_error *error)
{
    return evo_error_set(error, EVO_IO, "cannot %s: %s", what, SDL_GetError());
}

static SDL_Texture *make_disc(void)
{
    uint32_t pixels[DISC_SIDE][DISC_SIDE];
    const double radius = DISC_SIDE / 2.0;
    for (int y = 0; y < DISC_SIDE; y++) {
        for (int x = 0; x < DISC_SIDE; x++) {
            double depth = radius - hypot(x + 0.5 - radius, y + 0.5 - radius);
            pixels[y][x] = (uint32_t)(255 * SDL_clamp(0.5 + depth / 2, 0, 1)) << 24 | 0xffffff;
        }
    }
    SDL_Texture *texture = SDL_CreateTexture(ui.renderer, SDL_PIXELFORMAT_ARGB8888,
                                             SDL_TEXTUREACCESS_STATIC, DISC_SIDE, DISC_SIDE);
    SDL_UpdateTexture(texture, NULL, pixels, sizeof *pixels);
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
    return texture;
}

// With no display, SDL falls back on a driver whose windows nobody can see.
static evo_status open_display(evo_error *error)
{
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", "1");
    const char *driver = SDL_Init(SDL_INIT_VIDEO) ? NULL : SDL_GetCurrentVideoDriver();
    bool unseen = driver && (!strcmp(driver, "offscreen") || !strcmp(driver, "dummy"));
    if (!driver || (unseen && !SDL_getenv("SDL_VIDEODRIVER")))
        return evo_error_set(error, EVO_IO,
                             "there is no display to open a window on; `evosim watch` shows a "
                             "world in the terminal");
    return EVO_OK;
}

evo_status ui_open(int width, int height, const char *font, evo_error *error)
{
    font_path = font;
    if (open_display(error))
        return EVO_IO;
    // X11 counts a window in pixels however dense they are, and only tells their density.
    float dpi;
    if (ui.forced_scale == 0 && strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0
        && SDL_GetDisplayDPI(0, &dpi, NULL, NULL) == 0 && dpi >= 180)
        ui.forced_scale = 2;
    float size = ui.forced_scale > 0 ? ui.forced_scale : 1;
    ui.window = SDL_CreateWindow("evosim", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                 (int)((float)width * size), (int)((float)height * size),
                                 SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!ui.window || !(ui.renderer = SDL_CreateRenderer(ui.window, -1, 0)))
        return blame_sdl("open a window", error);
    SDL_SetWindowMinimumSize(ui.window, (int)(LEAST_WIDTH * size), (int)(LEAST_HEIGHT * size));
    SDL_SetRenderDrawBlendMode(ui.renderer, SDL_BLENDMODE_BLEND);
    ui.x = ui.y = -1;
    return (disc = make_disc()) ? EVO_OK : blame_sdl("make a texture", error);
}

void ui_close(void)
{
    for (int i = 0; i < SKETCHES; i++)
        canvas_free(&sketches[i]);
    fonts_close();
    evo_buffer_free(&ui.transcript);
    if (ui.renderer)
        SDL_DestroyRenderer(ui.renderer);
    if (ui.window)
        SDL_DestroyWindow(ui.window);
    SDL_Quit();
}

evo_status ui_begin(evo_error *error)
{
    int width, height, counted;
    SDL_GetRendererOutputSize(ui.renderer, &width, &height);
    SDL_GetWindowSize(ui.window, &counted, NULL);
    float density = roundf(4 * (float)width / (float)SDL_max(counted, 1)) / 4;
    float scale = SDL_max(density, 1) * (ui.forced_scale > 0 ? ui.forced_scale : 1);
    if (scale != ui.scale) {
        ui.scale = scale;
        fonts_close();
        if (fonts_open(font_path, error))
            return EVO_IO;
    }
    ui.screen = (box){0, 0, floorf((float)width / scale), floorf((float)height / scale)};
    ui.transcript.size = 0;
    ui_clip(ui.screen);
    SDL_SetRenderDrawColor(ui.renderer, BACKDROP >> 16, BACKDROP >> 8 & 255, BACKDROP & 255, 255);
    SDL_RenderClear(ui.renderer);
    widgets_begin();
    return EVO_OK;
}

void ui_end(void)
{
    widgets_end();
    SDL_RenderPresent(ui.renderer);
}

box cut_top(box *from, float height, float gap)
{
    box strip = {from->x, from->y, from->width, height};
    from->y += height + gap;
    from->height -= height + gap;
    return strip;
}

box cut_bottom(box *from, float height, float gap)
{
    box strip = {from->x, from->y + from->height - height, from->width, height};
    from->height -= height + gap;
    return strip;
}

box cut_left(box *from, float width, float gap)
{
    box strip = {from->x, from->y, width, from->height};
    from->x += width + gap;
    from->width -= width + gap;
    return strip;
}

box cut_right(box *from, float width, float gap)
{
    box strip = {from->x + from->width - width, from->y, width, from->height};
    from->width -= width + gap;
    return strip;
}

box inset(box area, float across, float down)
{
    return (box){area.x + across, area.y + down, area.width - 2 * across, area.height - 2 * down};
}

box middle_of(box area, float width, float height)
{
    return (box){area.x + floorf((area.width - width) / 2),
                 area.y + floorf((area.height - height) / 2), width, height};
}

SDL_Rect pixels_of(box area)
{
    return (SDL_Rect){(int)lroundf(area.x * ui.scale), (int)lroundf(area.y * ui.scale),
                      (int)lroundf(SDL_max(area.width, 0) * ui.scale),
                      (int)lroundf(SDL_max(area.height, 0) * ui.scale)};
}

static void set_colour(uint32_t colour)
{
    Uint8 red = (Uint8)(colour >> 16), green = (Uint8)(colour >> 8), blue = (Uint8)colour;
    Uint8 opacity = (Uint8)(255 - (colour >> 24));
    SDL_SetRenderDrawColor(ui.renderer, red, green, blue, opacity);
    SDL_SetTextureColorMod(disc, red, green, blue);
    SDL_SetTextureAlphaMod(disc, opacity);
}

void ui_fill(box area, uint32_t colour)
{
    ui_round(area, 0, colour);
}

void ui_round(box area, float radius, uint32_t colour)
{
    SDL_Rect all = pixels_of(area);
    int r = SDL_min((int)lroundf(radius * ui.scale), SDL_min(all.w, all.h) / 2);
    const SDL_Rect bands[] = {{all.x, all.y + r, all.w, all.h - 2 * r},
                              {all.x + r, all.y, all.w - 2 * r, r},
                              {all.x + r, all.y + all.h - r, all.w - 2 * r, r}};
    set_colour(colour);
    for (size_t i = 0; i < COUNT(bands); i++)
        if (!SDL_RectEmpty(&bands[i]))
            SDL_RenderFillRect(ui.renderer, &bands[i]);
    for (int corner = 0; r > 0 && corner < 4; corner++) {
        int right = corner & 1, low = corner >> 1, half = DISC_SIDE / 2;
        SDL_RenderCopy(ui.renderer, disc, &(SDL_Rect){right * half, low * half, half, half},
                       &(SDL_Rect){all.x + right * (all.w - r), all.y + low * (all.h - r), r, r});
    }
}

void ui_clip(box area)
{
    SDL_Rect pixels = pixels_of(area);
    ui.clip = area;
    SDL_RenderSetClipRect(ui.renderer, &pixels);
}

uint32_t mix(uint32_t from, uint32_t to, double share)
{
    uint32_t colour = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        double first = from >> shift & 255, last = to >> shift & 255;
        colour |= (uint32_t)lround(first + share * (last - first)) << shift;
    }
    return colour;
}

bool canvas_fit(canvas *canvas, box area)
{
    SDL_Rect size = pixels_of(area);
    if (canvas->texture && canvas->width == size.w && canvas->height == size.h)
        return true;
    canvas_free(canvas);
    if (evo_renderer_create_image((size_t)size.w, (size_t)size.h, &canvas->image, NULL))
        return false;
    canvas->width = size.w;
    canvas->height = size.h;
    canvas->texture = SDL_CreateTexture(ui.renderer, SDL_PIXELFORMAT_RGB24,
                                        SDL_TEXTUREACCESS_STREAMING, size.w, size.h);
    return canvas->texture != NULL;
}

void canvas_upload(const canvas *canvas)
{
    SDL_UpdateTexture(canvas->texture, NULL, evo_renderer_pixels(canvas->image), 3 * canvas->width);
}

void canvas_show(const canvas *canvas, box area)
{
    SDL_Rect place = pixels_of(area);
    SDL_RenderCopy(ui.renderer, canvas->texture, NULL, &place);
}

void canvas_free(canvas *canvas)
{
    evo_renderer_destroy(canvas->image);
    if (canvas->texture)
        SDL_DestroyTexture(canvas->texture);
    *canvas = (struct canvas){0};
}

bool sketch_begin(box area, uint32_t background)
{
    static size_t oldest;
    SDL_Rect size = pixels_of(area);
    sketching = NULL;
    for (int i = 0; i < SKETCHES; i++)
        if (sketches[i].width == size.w && sketches[i].height == size.h)
            sketching = &sketches[i];
    sketching = sketching ? sketching : &sketches[oldest++ % SKETCHES];
    evo_view view = {area.x + area.width / 2, area.y + area.height / 2, ui.scale};
    evo_frame frame = {area.x - 1, area.y - 1, area.width + 2, area.height + 2, background};
    return canvas_fit(sketching, area) && !evo_renderer_set_view(sketching->image, &view, NULL)
           && !evo_renderer_begin(sketching->image, &frame, NULL, NULL);
}

void sketch(evo_shape_type type, evo_shape shape)
{
    evo_renderer_paint(sketching->image, type, &shape, 1, NULL);
}

void sketch_end(box area)
{
    canvas_upload(sketching);
    canvas_show(sketching, area);
}
