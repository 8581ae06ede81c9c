#include "verify/subject/external.h"

#include "core/ir/clone.h"
#include "core/text/print.h"
#include "verify/subject/plugin.h"

#include <dlfcn.h>

static bool load_plugin(Arena *arena, PassRegistry *registry, const char *path, Buffer *error) {
    // Without a slash, dlopen would search the system's folders and not this one.
    void *library = dlopen(strchr(path, '/') ? path : arena_format(arena, "./%s", path), RTLD_NOW);
    if (!library) {
        buffer_printf(error, "cannot load the plug-in: %s", dlerror());
        return false;
    }
    const Plugin *plugin = dlsym(library, "verify_pass_plugin");
    if (!plugin || plugin->interface != PLUGIN_INTERFACE) {
        buffer_printf(error, "%s: %s", path,
                      plugin ? "built for another release; build it again"
                             : "not a plug-in: it lacks VERIFY_PASS_PLUGIN(...)");
        return false;
    }
    for (const Pass *const *pass = plugin->passes; *pass; pass++)
        VEC_PUSH(arena, registry, *pass);
    return true;
}

bool subject_registry(Arena *arena, const SubjectSettings *settings, PassRegistry *registry,
                      Buffer *error) {
    *registry = registry_builtin(arena);
    for (uint32_t i = 0; i < settings->plugins.count; i++)
        if (!load_plugin(arena, registry, settings->plugins.items[i], error))
            return false;
    return true;
}

bool subject_init(Arena *arena, Subject *subject, const SubjectSettings *settings, Buffer *error) {
    *subject = (Subject){.settings = *settings, .llvm_version = LLVM_NEWEST};
    if (!!settings->opt + !!settings->exec + !!settings->plugins.count > 1) {
        buffer_puts(error, "--opt, --exec and --load exclude one another");
        return false;
    }
    if (settings->opt_arguments.count && !settings->opt) {
        buffer_puts(error, "options for opt need --opt PROGRAM");
        return false;
    }
    if (settings->exec) {
        VEC_PUSH(arena, &subject->steps, (Step){settings->passes, settings->passes, "", NULL});
        return external_init_exec(arena, subject, error);
    }
    if (!pipeline_parse(arena, settings->passes, &subject->steps, error))
        return false;
    if (settings->opt)
        return external_init_opt(arena, subject, error);
    PassRegistry registry;
    return subject_registry(arena, settings, &registry, error) &&
           pipeline_resolve(&subject->steps, &registry, error);
}

void subject_apply(Arena *arena, const Subject *subject, uint32_t step,
                   const Function *const *sources, uint32_t count, Stats *stats,
                   Transformed *results) {
    if (subject_is_external(subject)) {
        external_apply(arena, subject, step, sources, count, results);
        return;
    }
    Arena scratch = {0};
    for (uint32_t i = 0; i < count; i++) {
        Function *target = function_clone(sources[i]);
        step_run(&subject->steps.items[step], target, &scratch, stats);
        results[i] = (Transformed){.target = target};
    }
    arena_free(&scratch);
}

double subject_module_timeout(const Subject *subject, const Module *module) {
    uint32_t definitions = 0;
    for (uint32_t i = 0; i < module->functions.count; i++)
        definitions += module->functions.items[i]->first != NULL;
    return subject->settings.timeout * MAX(definitions, 1);
}

static void print_option(Buffer *out, const char *name, const char *value) {
    if (!value)
        return;
    buffer_printf(out, " --%s ", name);
    buffer_shell_word(out, value);
}

void subject_print_options(Buffer *out, const Subject *subject) {
    const SubjectSettings *settings = &subject->settings;
    print_option(out, "opt", settings->opt);
    for (uint32_t i = 0; i < settings->opt_arguments.count; i++)
        print_option(out, "opt-arg", settings->opt_arguments.items[i]);
    print_option(out, "exec", settings->exec);
    for (uint32_t i = 0; i < settings->plugins.count; i++)
        print_option(out, "load", settings->plugins.items[i]);
}
