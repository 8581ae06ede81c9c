; verify-pass case, format 1
; command: verify-pass mem2reg %s
; expect: proved
; note: LLVM 19 miscompiles this. The one-store shortcut hands a possibly poison argument to a load that can also be reached with the slot never written.

define i16 @maybe_set(i16 %seed, i32 noundef %mode) {
entry:
  %slot = alloca i16
  switch i32 %mode, label %read [ i32 3, label %write ]
write:
  store i16 %seed, ptr %slot
  br label %read
read:
  %got = load i16, ptr %slot
  %low = and i16 %got, 0
  ret i16 %low
}
