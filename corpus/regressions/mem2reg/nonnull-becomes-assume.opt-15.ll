; verify-pass case, format 1
; command: verify-pass mem2reg %s --opt opt-15
; expect: refuted
; kind: undefined-behaviour
; reason: the target has undefined behaviour (llvm.assume of false) where the source returns null
; witness: w1/a,i64:0,i64:0,i1:0
; known: a fault of LLVM 15
; note: A !nonnull load without !noundef becomes llvm.assume, turning poison into UB (wrong under today's rules; older LangRefs made the load itself UB).

define ptr @pick(ptr noundef %cand, ptr noundef %fallback, i1 noundef %trust) {
entry:
  %home = alloca ptr, align 8
  store ptr %cand, ptr %home, align 8
  %back = load ptr, ptr %home, align 8, !nonnull !0
  %res = select i1 %trust, ptr %back, ptr %fallback
  ret ptr %res
}

!0 = !{}
