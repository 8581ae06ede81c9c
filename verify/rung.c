#include "verify/rung.h"

const char *const verdict_names[VERDICT_COUNT] = {
#define X(id, name) name,
    VERDICTS(X)
#undef X
};

const char *const relaxation_names[RELAXATION_COUNT] = {NULL,
#define X(id, name, rule) name,
                                                        RELAXATIONS(X)
#undef X
};
