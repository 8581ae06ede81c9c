#include "verify/prove/bounded/attachments.h"

#include "verify/prove/contract.h"

bool attachments_covered(const Instr *source, const Instr *target) {
    // Of the promises about a value, only the kinds that the IR knows have a rule.
    for (const Attachment *at = target->attachments; at; at = at->next) {
        Attachment only = {NULL, at->node, at->kind};
        Instr part = *target;
        part.attachments = &only;
        if (contract_compare_metadata(source, &part,
                                      at->kind < MD_KNOWN_COUNT ? ABOUT_ACCESS : ABOUT_ALL))
            return false;
    }
    return true;
}

bool attachments_are_timed(const Instr *access) {
    return contract_is_about_contents(access) || instr_metadata(access, MD_ACCESS_GROUP);
}
