/// @file
/// A variant of another world of rules, made from that world's source.
///
/// The file includes this header, says what it adds and replaces, includes the other world's C
/// files, defines its own rules, and ends with #EVO_VARIANT.
///
/// - `MORE_PARAMS`, `MORE_INPUTS`, `MORE_FIELDS`, `MORE_GENES`, `MORE_WEIGHTS`, `MORE_LAYERS`,
///   `MORE_SENSES`, `MORE_ACTIONS`, `MORE_CAUSES`, `MORE_ENCOUNTERS`, `MORE_LEDGERS` and
///   `MORE_STATE` are written as the lists of rules.h are, and add to the world's own.
/// - `#define INSTEAD_OF_feed EVO_USE(gorge)` runs `gorge` wherever a phase or a setting names the
///   rule `feed`. Declare it before the world's files, and define it after them, where it can call
///   `feed` itself.
#ifndef EVOSIM_RULES_VARIANT_H
#define EVOSIM_RULES_VARIANT_H

typedef struct evo_ctx evo_ctx;
typedef struct agent agent;
typedef struct cell cell;
typedef struct senses senses;
typedef struct actions actions;

/// The value of a macro `INSTEAD_OF_name`: the function that takes that rule's place.
#define EVO_USE(function) ~, function

/// What #EVO_ENTRY is to a world, which the other world's source has already defined.
#ifndef EVO_VARIANT_ENTRY
#define EVO_VARIANT_ENTRY evo_plugin_v1
#endif

/// Ends the file as #EVO_WORLD does. The phases of its body follow those of the other world, and
/// its settings, such as #EVO_DENSE or #EVO_CAP, replace that world's.
#define EVO_VARIANT(name, help)                    \
    static inline void evoi_list_more(evo_ctx *c); \
    EVOI_WORLD(EVO_VARIANT_ENTRY, #name, help)     \
    {                                              \
        evoi_list_inherited(c);                    \
        evoi_list_more(c);                         \
    }                                              \
    static inline void evoi_list_more(evo_ctx *c)

#endif
