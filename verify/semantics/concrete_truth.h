// The truth values of the instances of rules.h whose conditions are known. No include guard.

RULE bool SEM(truth)(SEM_TYPE(Context) * context, bool value) {
    (void)context;
    return value;
}
RULE bool SEM(both)(SEM_TYPE(Context) * context, bool a, bool b) {
    (void)context;
    return a & b;
}
RULE bool SEM(either)(SEM_TYPE(Context) * context, bool a, bool b) {
    (void)context;
    return a | b;
}
RULE bool SEM(negate)(SEM_TYPE(Context) * context, bool a) {
    (void)context;
    return !a;
}
RULE bool SEM(never)(bool a) {
    return !a;
}
