; verify-pass case, format 1
; command: verify-pass mem2reg %s
; expect: proved
; note: LLVM 15 miscompiles this. A !nonnull load without !noundef becomes llvm.assume, turning poison into UB (wrong under today's rules; older LangRefs made the load itself UB).

define ptr @pick(ptr noundef %cand, ptr noundef %fallback, i1 noundef %trust) {
entry:
  %home = alloca ptr
  store ptr %cand, ptr %home
  %back = load ptr, ptr %home, !nonnull !0
  %res = select i1 %trust, ptr %back, ptr %fallback
  ret ptr %res
}
!0 = !{}
