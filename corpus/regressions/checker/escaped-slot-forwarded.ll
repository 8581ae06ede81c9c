; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: wrong-value
; reason: the target returns 7 where the source returns 0
; witness: w1/c,0,0,0.1073741824.0.1=i8:0
; known: the pair is wrong
; note: A store is forwarded over a call that can reach the slot through a global.

@cell = global ptr null

declare void @step()

define i32 @src() {
  %slot = alloca i32, align 4
  store ptr %slot, ptr @cell, align 8
  store i32 7, ptr %slot, align 4
  call void @step()
  %v = load i32, ptr %slot, align 4
  store ptr null, ptr @cell, align 8
  ret i32 %v
}

define i32 @tgt() {
  %slot = alloca i32, align 4
  store ptr %slot, ptr @cell, align 8
  store i32 7, ptr %slot, align 4
  call void @step()
  store ptr null, ptr @cell, align 8
  ret i32 7
}
