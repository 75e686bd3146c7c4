#include "viewer.h"

#include <stdarg.h>
#include <string.h>

#define READING_SECONDS 2.0
#define LINGERING_SECONDS 8.0

void announce(news *news, const char *format, ...)
{
    if (news->count == MOST_NEWS)
        return;
    va_list args;
    va_start(args, format);
    vsnprintf(news->waiting[news->count++], NEWS_LENGTH, format, args);
    va_end(args);
}

void answer(news *news, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(news->shown, NEWS_LENGTH, format, args);
    va_end(args);
    news->since = clock_seconds();
}

bool turn_news(news *news)
{
    double age = clock_seconds() - news->since;
    if (news->count > 0 && (!news->shown[0] || age >= READING_SECONDS)) {
        answer(news, "%s", news->waiting[0]);
        memmove(news->waiting, news->waiting + 1, --news->count * NEWS_LENGTH);
        return true;
    }
    if (!news->shown[0] || age < LINGERING_SECONDS)
        return false;
    news->shown[0] = '\0';
    return true;
}
