// The subjects that are other programs. subject.h is the public interface.
#pragma once

#include "verify/subject/subject.h"

bool external_init_exec(Arena *arena, const Subject *subject, Buffer *error);
bool external_init_opt(Arena *arena, Subject *subject, Buffer *error);
void external_apply(Arena *arena, const Subject *subject, uint32_t step,
                    const Function *const *sources, uint32_t count, Transformed *results);
