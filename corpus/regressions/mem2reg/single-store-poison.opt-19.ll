; verify-pass case, format 1
; command: verify-pass mem2reg %s --opt opt-19
; expect: refuted
; kind: more-poison
; reason: the target returns poison where the source returns 0
; witness: w1/a,i16:poison,i32:0
; known: a fault of LLVM 19
; note: The one-store shortcut hands a possibly poison argument to a load that can also be reached with the slot never written.

define i16 @maybe_set(i16 %seed, i32 noundef %mode) {
entry:
  %slot = alloca i16, align 2
  switch i32 %mode, label %read [
    i32 3, label %write
  ]

write:
  store i16 %seed, ptr %slot, align 2
  br label %read

read:
  %got = load i16, ptr %slot, align 2
  %low = and i16 %got, 0
  ret i16 %low
}
