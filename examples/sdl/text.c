// Fonts, and text on the screen.
#include "ui.h"

#include <SDL_ttf.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { REMEMBERED = 2048, FORMATS = 32 };

// Plain, bold and fixed-width files, as the common systems install them.
#define DEJAVU(folder)                                                                        \
    {                                                                                         \
        folder "/DejaVuSans.ttf", folder "/DejaVuSans-Bold.ttf", folder "/DejaVuSansMono.ttf" \
    }
static const char *const families[][3] = {
    DEJAVU("/usr/share/fonts/truetype/dejavu"),
    DEJAVU("/usr/share/fonts/dejavu-sans-fonts"),
    DEJAVU("/usr/share/fonts/dejavu"),
    DEJAVU("/usr/share/fonts/TTF"),
    DEJAVU("/usr/share/fonts/truetype"),
    DEJAVU("/usr/local/share/fonts/dejavu"),
    {"/System/Library/Fonts/Supplemental/Arial.ttf",
     "/System/Library/Fonts/Supplemental/Arial Bold.ttf", "/System/Library/Fonts/Menlo.ttc"},
};

static TTF_Font *fonts[FONTS];

// Rendering a line costs far more than showing it again.
static struct rendering {
    char *text;
    int font, width, height;
    SDL_Texture *texture;
} renderings[REMEMBERED];

static bool open_family(const char *const *files)
{
    static const struct {
        int file;
        float size;
    } faces[FONTS] = {[PLAIN] = {0, 13},
                      [SMALL] = {0, 12},
                      [BOLD] = {1, 13},
                      [TITLE] = {1, 20},
                      [MONO] = {2, 12}};
    for (int i = 0; i < FONTS; i++) {
        int size = (int)lroundf(faces[i].size * ui.scale);
        fonts[i] = TTF_OpenFont(files[faces[i].file], size);
        if (!fonts[i] && !(fonts[i] = TTF_OpenFont(files[0], size)))
            return false;
        TTF_SetFontHinting(fonts[i], TTF_HINTING_LIGHT_SUBPIXEL);
    }
    return true;
}

evo_status fonts_open(const char *path, evo_error *error)
{
    if (TTF_Init())
        return evo_error_set(error, EVO_IO, "cannot draw text: %s", TTF_GetError());
    if (path && !open_family((const char *const[]){path, path, path}))
        return evo_error_set(error, EVO_IO, "cannot use %s as a font: %s", path, TTF_GetError());
    for (size_t i = 0; !fonts[FONTS - 1] && i < COUNT(families); i++)
        open_family(families[i]);
    if (!fonts[FONTS - 1])
        return evo_error_set(error, EVO_IO,
                             "found no font; install DejaVu Sans (fonts-dejavu-core on Debian), or "
                             "name a TrueType file with --font");
    return EVO_OK;
}

static void forget(struct rendering *rendering)
{
    free(rendering->text);
    if (rendering->texture)
        SDL_DestroyTexture(rendering->texture);
    *rendering = (struct rendering){0};
}

void fonts_close(void)
{
    for (int i = 0; i < REMEMBERED; i++)
        forget(&renderings[i]);
    for (int i = 0; i < FONTS; i++) {
        if (fonts[i])
            TTF_CloseFont(fonts[i]);
        fonts[i] = NULL;
    }
    TTF_Quit();
}

// Measures the text. Its texture is made only if it comes to be shown.
static struct rendering *rendering_of(int style, const char *text)
{
    int font = style % CENTRED;
    struct rendering *found = &renderings[SDL_crc32((Uint32)font, text, strlen(text)) % REMEMBERED];
    if (!found->text || found->font != font || strcmp(found->text, text) != 0) {
        forget(found);
        *found = (struct rendering){strdup(text), .font = font};
        TTF_SizeUTF8(fonts[font], text, &found->width, &found->height);
    }
    return found;
}

float ui_width(int style, const char *text)
{
    return ceilf((float)rendering_of(style, text)->width / ui.scale);
}

// How many bytes of whole letters fit.
static size_t fitting(int style, const char *text, float width)
{
    if (ui_width(style, text) <= width)
        return strlen(text);
    int letters = 0;
    TTF_MeasureUTF8(fonts[style % CENTRED], text, (int)(SDL_max(width, 1) * ui.scale), NULL,
                    &letters);
    size_t size = 0;
    while (text[size] && ((text[size] & 0xc0) == 0x80 || letters-- > 0))
        size++;
    return size;
}

void ui_text(box area, int style, uint32_t colour, const char *text)
{
    if (!text[0] || area.y >= ui.clip.y + ui.clip.height || area.y + area.height <= ui.clip.y)
        return;
    const char *shown = text;
    if (ui_width(style, text) > area.width)
        shown = format("%.*s…", (int)fitting(style, text, area.width - ui_width(style, "…")), text);
    struct rendering *line = rendering_of(style, shown);
    if (!line->texture) {
        SDL_Surface *surface =
            TTF_RenderUTF8_Blended(fonts[line->font], shown, (SDL_Color){255, 255, 255, 255});
        line->texture = surface ? SDL_CreateTextureFromSurface(ui.renderer, surface) : NULL;
        SDL_FreeSurface(surface);
    }
    SDL_Rect room = pixels_of(area), place = {0};
    SDL_QueryTexture(line->texture, NULL, NULL, &place.w, &place.h);
    place.x = room.x + (room.w - place.w) * (style / CENTRED) / 2;
    place.y = room.y + (room.h - TTF_FontHeight(fonts[line->font])) / 2;
    SDL_SetTextureColorMod(line->texture, (Uint8)(colour >> 16), (Uint8)(colour >> 8),
                           (Uint8)colour);
    SDL_RenderCopy(ui.renderer, line->texture, NULL, &place);

    evo_buffer_print(&ui.transcript, "%d %d ", place.x + place.w / 2, place.y + place.h / 2);
    evo_buffer_quote(&ui.transcript, text, EVO_SYNTAX_TERMINAL);
    evo_buffer_print(&ui.transcript, "\n");
}

float ui_paragraph(box area, int style, uint32_t colour, const char *text)
{
    float top = area.y, height = style % CENTRED == SMALL ? LINE - 3 : LINE;
    while (*text) {
        size_t size = fitting(style, text, area.width), word = size;
        while (text[size] && word > 0 && text[word] != ' ')
            word--;
        size = word > 0 ? word : SDL_max(size, 1);
        // The last line that has room takes all the rest, to end in an ellipsis.
        bool has_room = area.height >= height, is_last = area.height < 2 * height;
        box line = cut_top(&area, height, 0);
        if (has_room)
            ui_text(line, style, colour, is_last ? text : format("%.*s", (int)size, text));
        text += size + strspn(text + size, " ");
    }
    return area.y - top;
}

static char *next_text(void)
{
    static char texts[FORMATS][LONGEST_TEXT];
    static size_t next;
    return texts[next++ % FORMATS];
}

const char *format(const char *pattern, ...)
{
    char written[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(written, sizeof written, pattern, arguments);
    va_end(arguments);
    return memcpy(next_text(), written, strlen(written) + 1);
}

const char *number_text(double number)
{
    if (isnan(number))
        return "–";
    if (fabs(number) < 1000 || fabs(number) >= 1e15)
        return format("%.4g", number);
    char digits[24], *text = next_text(), *end = text;
    int count = snprintf(digits, sizeof digits, "%.0f", number);
    for (int i = 0; i <= count; i++) {
        if (i > (number < 0) && i < count && (count - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    return text;
}

const char *spoken(const char *name)
{
    char *text = next_text();
    memmove(text, name, strnlen(name, LONGEST_TEXT - 1));
    text[strnlen(name, LONGEST_TEXT - 1)] = '\0';
    for (char *letter = text; (letter = strchr(letter, '_'));)
        *letter = ' ';
    text[0] = (char)SDL_toupper((unsigned char)text[0]);
    return text;
}
