// A species' folder. The input is base.json, then after a zero byte modify.json, then current.json.
// It is laid out under the current folder.
#include "fuzz.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const paths[] = {"animal/subject/base.json", "animal/subject/modify.json",
                                        "animal/subject/current.json"};
    mkdir("animal", 0777);
    mkdir("animal/subject", 0777);
    size_t at = 0, files = 0;
    for (size_t i = 0; i < 3; i++) {
        remove(paths[i]);
        FILE *file = at < size ? fopen(paths[i], "w") : NULL;
        if (!file)
            continue;
        at += fwrite(data + at, 1, strnlen((const char *)data + at, size - at), file) + 1;
        fclose(file);
        files++;
    }
    evo_config *config;
    if (!evo_config_open(fuzz_registry(), "animal", files == 3 ? "current" : NULL, &config, NULL))
        evo_config_set(config, "founders", "20", NULL);
    fuzz_config(config);
    return 0;
}
