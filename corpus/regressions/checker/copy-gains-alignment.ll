; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: undefined-behaviour
; reason: the target has undefined behaviour (misaligned load at &object1) where the source returns 0
; witness: w1/a,i64:0x800000002@1/o,,0x800000002,4,0,0
; known: the pair is wrong
; note: A byte-aligned copy becomes an aligned load.

declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #0

define i32 @src(ptr noundef %p) {
  %slot = alloca i32, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %slot, ptr align 1 %p, i64 4, i1 false)
  %v = load i32, ptr %slot, align 4
  ret i32 %v
}

define i32 @tgt(ptr noundef %p) {
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
