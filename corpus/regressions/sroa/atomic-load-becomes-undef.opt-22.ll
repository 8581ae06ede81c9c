; verify-pass case, format 1
; command: verify-pass sroa %s --opt opt-22
; expect: refuted
; kind: more-undef
; reason: the target returns undef where the source returns 0
; witness: w1
; known: a fault of LLVM 15, 16, 19 and 22
; note: An atomic load that spans several partitions of a slot is replaced by undef.

define i8 @f() {
entry:
  %slot = alloca i32, align 4
  call void @llvm.memset.p0.i32(ptr %slot, i8 0, i32 4, i1 false)
  %load = load atomic i32, ptr %slot unordered, align 4
  br i1 false, label %block, label %exit

block:
  br label %exit

exit:
  %phi = phi ptr [ %slot, %entry ], [ %slot, %block ]
  store i32 %load, ptr %slot, align 4
  %gep = getelementptr i8, ptr %phi, i64 1
  %load1 = load i8, ptr %gep, align 1
  ret i8 %load1
}

declare void @llvm.memset.p0.i32(ptr writeonly captures(none), i8, i32, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
