// What a plug-in includes. It is a shared object, loaded with --load, that lists its passes:
//
//   static const Pass my_pass = {.name = "my-pass", .summary = "...", .run = run};
//   VERIFY_PASS_PLUGIN(&my_pass);
#pragma once

#include "core/ir/builder.h"
#include "core/passes/pass.h"

// Changes whenever a release breaks built plug-ins.
enum { PLUGIN_INTERFACE = 1 };

typedef struct {
    uint32_t interface;
    const Pass *const *passes; // ends with NULL
} Plugin;

extern const Plugin verify_pass_plugin;

#define VERIFY_PASS_PLUGIN(...) \
    const Plugin verify_pass_plugin = {PLUGIN_INTERFACE, (const Pass *const[]){__VA_ARGS__, NULL}}
