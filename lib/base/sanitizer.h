// Lets AddressSanitizer see the edges of blocks that the library hands out from larger ones.
#ifndef EVOI_SANITIZER_H
#define EVOI_SANITIZER_H

#if defined(__SANITIZE_ADDRESS__)
#define EVOI_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define EVOI_ADDRESS_SANITIZER 1
#endif
#endif

#ifdef EVOI_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define EVOI_POISON(start, size) ASAN_POISON_MEMORY_REGION(start, size)
#define EVOI_UNPOISON(start, size) ASAN_UNPOISON_MEMORY_REGION(start, size)
#else
#define EVOI_ADDRESS_SANITIZER 0
#define EVOI_POISON(start, size) ((void)(start), (void)(size))
#define EVOI_UNPOISON(start, size) ((void)(start), (void)(size))
#endif

#endif
