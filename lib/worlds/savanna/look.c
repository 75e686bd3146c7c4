// What users see of the savanna, and do to it.
#include "savanna.h"

static const evo_preset presets[] = {
    {"calm", "rival=0.25 quarrel=0.0015 strike=1.6 lunge=0.2",
     "Steadier numbers and herds, for a run that is left alone"},
    {"large", "width=896 height=512 founders=28800 max_animals=256000",
     "Sixteen times the land, with about 30,000 animals"},
};

void evoi_savanna_show(evo_model_def *def)
{
    def->presets = (evo_array)EVO_ARRAY(presets);
    def->pace = 240;
}
