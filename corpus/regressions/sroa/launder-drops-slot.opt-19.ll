; verify-pass case, format 1
; command: verify-pass sroa %s --opt opt-19
; expect: refuted
; kind: undefined-behaviour
; reason: the target has undefined behaviour (store through undef) where the source returns
; witness: w1/a,i64:0x800000000@1,i64:0x1000000000@2/o,,0x800000000,12,0,0/o,,0x1000000000,12,0,0
; known: a fault of LLVM 19
; note: A launder.invariant.group call on the alloca is deleted while a memcpy still writes through its result.

define void @bounce(ptr noundef %to, ptr noundef %from) {
entry:
  %buf = alloca [3 x i32], align 4
  %fresh = call ptr @llvm.launder.invariant.group.p0(ptr %buf)
  call void @llvm.memcpy.p0.p0.i64(ptr %fresh, ptr %from, i64 12, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %buf, i64 12, i1 false)
  ret void
}

declare ptr @llvm.launder.invariant.group.p0(ptr) #0

declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #1

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
