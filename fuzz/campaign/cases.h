// Where a campaign's cases come from: the generator, or mutations of seeds. All the cases of a
// batch fit one module, and each is the same function whether or not it has that module to itself.
#pragma once

#include "fuzz/campaign/campaign.h"

typedef struct {
    GenOptions generator;
    uint64_t seed;
    Arena arena;
    VEC(Module *) modules;
    FunctionList functions; // the definitions in all seeds, those of one module together
} Cases;

// Reads the seeds. A file that is not IR is skipped, unless no other is left.
bool cases_open(Cases *cases, const CampaignOptions *options, Buffer *error);
void cases_close(Cases *cases);

// An empty module for the cases of the batch that holds case `number`.
Module *cases_new_module(const Cases *cases, Arena *scratch, uint64_t number);
Function *cases_add(const Cases *cases, Arena *scratch, Module *module, uint64_t number);
