/// @file
/// A host's own source of memory, for evo_config_set_allocator().
#ifndef EVOSIM_ALLOCATOR_H
#define EVOSIM_ALLOCATOR_H

#include <evosim/status.h>

/// Gives a world all that it holds: itself, its parameters, tables, genomes, brains, texts, working
/// memory, events, lineage and the record of what was done to it.
///
/// The system still gives the rest: a world's threads; its registry and configuration; what is
/// handed to the caller, such as buffers, family trees and copies of genomes; and memory that a
/// call other than evo_world_step() frees again before it returns.
///
/// One world makes one call at a time, from the thread that uses it, or from one of its own if a
/// parallel phase copies genomes. Neither function may call the library.
typedef struct evo_allocator {
    size_t size; ///< `sizeof(evo_allocator)`
    /// Returns NULL to refuse, which becomes EVO_NO_MEMORY. Any alignment and contents will do.
    void *(*allocate)(size_t bytes, void *user);
    /// Takes back what `allocate` gave for that many bytes.
    void (*release)(void *block, size_t bytes, void *user);
    void *user; ///< For both functions.
} evo_allocator;

#endif
