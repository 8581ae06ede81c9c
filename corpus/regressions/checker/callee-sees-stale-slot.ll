; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: wrong-value
; reason: the target returns 1 where the source returns 0
; witness: w1/a,i32:1/f,read,0,1,i1:0,i32:1,1.0.0.1=i8:0
; known: the pair is wrong
; note: A store to a slot is dropped although the callee reads it.

declare i32 @read(ptr captures(none)) #0

define i32 @src(i32 noundef %x) {
  %slot = alloca i32, align 4
  store i32 0, ptr %slot, align 4
  store i32 %x, ptr %slot, align 4
  %v = call i32 @read(ptr %slot)
  ret i32 %v
}

define i32 @tgt(i32 noundef %x) {
  %slot = alloca i32, align 4
  store i32 0, ptr %slot, align 4
  %v = call i32 @read(ptr %slot)
  ret i32 %v
}

attributes #0 = { memory(argmem: read) }
